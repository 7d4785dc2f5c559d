// A page may scroll or grow while a finger is on its way, and bring another button under it. This remembers where the
// buttons of every card on the page have just been.

/** Longer than a double click, and than it takes to notice that something has moved. */
export const REACTION_MS = 600

let sightings: { button: Element; box: DOMRect; at: number }[] = []

const recent = (): typeof sightings => sightings.filter(({ at }) => at > performance.now() - REACTION_MS)

export function noteButtons(buttons: Iterable<Element>): void {
  const at = performance.now()
  sightings = [...recent(), ...[...buttons].map((button) => ({ button, box: button.getBoundingClientRect(), at }))]
}

/** Whether another button was at the point of this click a moment ago. A press of a key has no point. */
export const wasMeantForAnother = ({ currentTarget, detail, x, y }: MouseEvent): boolean =>
  detail > 0 &&
  recent().some(
    ({ button, box }) => button !== currentTarget && box.left < x && x < box.right && box.top < y && y < box.bottom
  )
