// The words in a message's text, which may be a list of parts or one part.
import { isRecord } from '../../base/checks.js'
import { toSnakeCase } from './fields.js'

/** Every provider has one of these words in the type or the key of a call and of a result. */
export const TOOL = /(?:^|_)(?:tool|function)(?:_|$)/
export const REASONING = /^(?:redacted_)?(?:reasoning|thinking|thoughts?)(?:_|$)/
/** Formatting cuts a text into such fragments, even inside a word or a number. */
const INLINE =
  /^(?:plain|bold|italic|underline|strikethrough|spoiler|code|pre|blockquote|(?:text_)?link|mention(?:_name)?|hashtag|cashtag|bot_command|email|phone|bank_card|custom_emoji)$/
const ATTACHMENT =
  /(?:^|_)(?:image|audio|video|file|document|media|resource|source|search_result|inline_data|step)(?:_|$)/

const snakeCased = (name: unknown): string => (typeof name === 'string' ? toSnakeCase(name) : '')
export const typeOf = ({ type }: Record<string, unknown>): string => snakeCased(type)

/** Gemini's parts have no type, and are known by their keys. */
const isOfKind = (part: Record<string, unknown>, kind: RegExp): boolean =>
  kind.test(snakeCased(part.type ?? part.content_type)) ||
  (part.type === undefined && Object.entries(part).some(([key, value]) => value && kind.test(toSnakeCase(key))))

export const isReasoning = (part: unknown): boolean =>
  isRecord(part) && (part.thought === true || REASONING.test(snakeCased(part.type ?? part.content_type)))

function wordsOf(part: unknown): string | undefined {
  if (!isRecord(part)) return typeof part === 'string' ? part : undefined
  if (isReasoning(part)) return undefined
  const { text, refusal, transcript, content } = part
  const places = [isRecord(text) ? text.value : text, refusal, transcript, typeOf(part) === 'text' && content]
  return places.find((words) => typeof words === 'string')
}

const isInline = (part: unknown): boolean => isRecord(part) && INLINE.test(typeOf(part)) && 'text' in part
/** Anthropic cuts a sentence where a citation begins and ends. */
const isCited = (part: unknown): boolean => isRecord(part) && Array.isArray(part.citations) && part.citations.length > 0

export function partsOf(text: unknown): unknown[] {
  if (Array.isArray(text)) return text
  return isRecord(text) && Array.isArray(text.parts) ? text.parts : [text]
}

/** Without pictures, calls and a model's reasoning. Each part gets a line of its own, but fragments of one text do not. */
export function joinWords(parts: unknown[]): string {
  const worded = parts.filter((part) => wordsOf(part) !== undefined)
  const areFragments = worded.some(isInline)
  const goesOn = (index: number): boolean =>
    index === 0 || areFragments || isCited(worded[index - 1]) || isCited(worded[index])
  return worded.map((part, index) => `${goesOn(index) ? '' : '\n'}${wordsOf(part)}`).join('')
}

/** It is neither words nor anything that is known to hold none, so it may hold words that were not read. */
export function isUnknownPart(part: unknown): boolean {
  if (part === null || wordsOf(part) !== undefined) return false
  return !isRecord(part) || ![TOOL, REASONING, ATTACHMENT].some((kind) => isOfKind(part, kind))
}

/** The types of a text's unknown parts. */
export const unknownParts = (text: unknown): string[] =>
  (typeof text === 'object' ? partsOf(text) : [])
    .filter(isUnknownPart)
    .map((part) => (isRecord(part) && typeOf(part)) || 'part')
