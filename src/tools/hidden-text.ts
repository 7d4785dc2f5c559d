const HIDDEN = /[\p{Cc}\p{Cs}\p{Default_Ignorable_Code_Point}\u2028\u2029\uFFF9-\uFFFB]/gu
const PLAIN = /^[ -~]*$/
const LINE_BREAK_OR_TAB = /[\n\r\t\u2028\u2029]/
/** One joiner inside an emoji or a word of a script that shapes with them, or one selector after an emoji or a Han character. */
const NEEDED =
  /(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}\uFE0F])\u200D(?=\p{Extended_Pictographic})|(?<=[\p{Lo}\p{Mn}\p{Mc}])(?<!\p{Default_Ignorable_Code_Point})[\u200C\u200D]|(?<=\p{Extended_Pictographic})[\uFE0E\uFE0F]|\uFE0F(?=\u20E3)|(?<=\p{Script=Han})\p{Variation_Selector}/uy

function replaceHidden(text: string, replace: (character: string) => string): string {
  if (PLAIN.test(text)) return text
  return text.replace(HIDDEN, (character, offset: number) => {
    NEEDED.lastIndex = offset
    return NEEDED.test(text) ? character : replace(character)
  })
}

/** For a model: invisible characters could carry instructions that no reviewer sees. */
export const stripHidden = (text: string): string =>
  replaceHidden(text, (character) => {
    if (LINE_BREAK_OR_TAB.test(character)) return character
    return /\p{Cs}/u.test(character) ? '\uFFFD' : ''
  })

/** For a person about to confirm: what could hide, reorder or forge a line is spelled out. */
export const revealHidden = (text: string): string =>
  replaceHidden(text, (character) => `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟩`)
