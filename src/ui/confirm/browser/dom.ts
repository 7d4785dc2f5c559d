export type Child = Node | string | false | undefined

/** Builds an element. Strings become text nodes, so nothing in the card is ever parsed as markup. */
export function h(tag: string, attributes: Record<string, string>, ...children: Child[]): HTMLElement {
  const element = document.createElement(tag)
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value)
  element.append(...children.filter((child): child is Node | string => Boolean(child)))
  return element
}

const HIDDEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu

const escaped = (character: string): string =>
  character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)

/** Text whose hidden characters are written out, and whose direction cannot reorder its neighbours. */
export const exactly = (text: string): HTMLElement => h('bdi', {}, text.replace(HIDDEN, escaped))
