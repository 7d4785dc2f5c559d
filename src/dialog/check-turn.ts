import { isRecord } from '../base/checks.js'
import { Refusal } from '../base/refusal.js'
import { invalidField } from '../base/validation.js'
import type { Turn } from '../contract/dialog.js'
import type { Fault } from '../contract/problem.js'
import { inputText } from '../tools/input.js'

const MAX_TEXT_BYTES = 256 * 1024
const MAX_PARAMS_BYTES = 8 * 1024

const AUDIO_FIELD = /^(?:(?:input_?)?audio|voice_?(?:message|note)|recording|wav|mp3)/i
const AUDIO_DATA = /data:(?:audio|video)\/[\w.+-]{1,60}(?:;[\w=.+-]{1,60}){0,4};base64,/i
const FILE_DATA = /data:[\w.+-]{1,60}\/[\w.+-]{1,80}(?:;[\w=.+-]{1,60}){0,4};base64,[\w+/]{64}/i
const DOCUMENT_FIELD = /^(?:documents?|docs|attachments?|files?|images?|chunks?|passages?|context)$/i
const BODY_FIELD = /body|content|text|chunk|snippet|passage|excerpt|html|markdown|data|^document$/i
const PROMPT_FIELD = /^(?:system|system_?(?:prompt|instruction)|instructions|prompt|messages|contents|input)$/i

const NO_AUDIO = 'holds audio, which the dialog log never stores. Send its transcript as `text`'
const NO_DOCUMENT =
  'holds a document body, which the dialog log never stores. Refer to the document in `sources` by its id and version'
const NO_PROMPT = 'holds a prompt, which the dialog log keeps only as a hash. Send `promptHash`, or a `system` turn'

const fieldsOf = (value: unknown): [string, unknown][] =>
  isRecord(value) ? Object.entries(value).filter(([, field]) => field !== undefined && field !== null) : []

/** Audio, documents and prompts in a turn that has not been validated, which would only call them unknown fields. */
export function findAttachment(turn: unknown): Fault | undefined {
  for (const [name, value] of fieldsOf(turn)) {
    if (AUDIO_FIELD.test(name)) return { path: `/${name.slice(0, 40)}`, message: NO_AUDIO }
    if (DOCUMENT_FIELD.test(name)) return { path: `/${name}`, message: NO_DOCUMENT }
    if (name === 'text' && typeof value === 'string') {
      if (AUDIO_DATA.test(value)) return { path: '/text', message: NO_AUDIO }
      if (FILE_DATA.test(value)) return { path: '/text', message: NO_DOCUMENT }
    }
    if (name === 'sources' && Array.isArray(value)) {
      for (const [index, source] of value.entries()) {
        const [body] = fieldsOf(source).find(([field]) => BODY_FIELD.test(field) && field !== 'metadata') ?? []
        if (body) return { path: `/sources/${index}/${body.slice(0, 40)}`, message: NO_DOCUMENT }
      }
    }
    // `audio` is a fair name here: it chooses a voice.
    for (const [param] of name === 'params' ? fieldsOf(value) : []) {
      if (PROMPT_FIELD.test(param)) return { path: `/params/${param}`, message: NO_PROMPT }
      if (DOCUMENT_FIELD.test(param)) return { path: `/params/${param}`, message: NO_DOCUMENT }
    }
  }
  return undefined
}

/** The limits that a schema cannot state. `path` leads to the turn. */
export function assertWithinLimits({ text, params }: Turn, path: string): void {
  if (Buffer.byteLength(text) > MAX_TEXT_BYTES)
    throw new Refusal('too_large', `${path}/text is larger than ${MAX_TEXT_BYTES / 1024} KiB.`)
  if (!params) return
  let json: string
  try {
    json = inputText(params)
  } catch (error) {
    const { code, message } = error as Refusal
    throw error instanceof Refusal ? new Refusal(code, `In ${path}/params: ${message}`) : error
  }
  if (AUDIO_DATA.test(json)) throw invalidField(`${path}/params`, NO_AUDIO)
  if (FILE_DATA.test(json)) throw invalidField(`${path}/params`, NO_DOCUMENT)
  if (Buffer.byteLength(json) > MAX_PARAMS_BYTES)
    throw new Refusal('too_large', `${path}/params is larger than ${MAX_PARAMS_BYTES / 1024} KiB.`)
}
