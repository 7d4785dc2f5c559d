import { invalidField } from '../../../base/validation.js'
import { FORMATS, type Format } from '../../../contract/common.js'
import { anthropic } from './anthropic.js'
import type { Dialect } from './dialect.js'
import { gemini } from './gemini.js'
import { chatCompletions, responses } from './openai.js'

const DIALECTS: { [F in Format]: Dialect<F> } = {
  openai: chatCompletions,
  'openai-responses': responses,
  anthropic,
  gemini
}

export function dialectOf<F extends Format>(format: F): Dialect<F> {
  if (FORMATS.includes(format)) return DIALECTS[format]
  throw invalidField('/format', `must be one of ${JSON.stringify(FORMATS)}`)
}
