import { isRecord } from '../../base/checks.js'
import { fault, toSnakeCase } from './fields.js'
import type { Message } from './messages.js'
import { joinWords, partsOf, TOOL, typeOf } from './parts.js'

/** What a message holds. Tools' data is text, and mostly JSON. */
export interface Content {
  /** Not yet checked. */
  text: unknown
  /** What tools were given. */
  calls: string[]
  /** What tools gave, apart from the text of a message that is itself a tool's. */
  results: string[]
  /** It is a call or a result, and has no place for words. */
  isForTools?: true
}

type ToolData = [kind: 'calls' | 'results', value: unknown]

/** The items of the tools that OpenAI runs itself. */
const HOSTED_TOOL =
  /^(?:web_search|file_search|computer|code_interpreter|image_generation|(?:local_)?shell|apply_patch|mcp)_/
const INPUT = /^(?:tool_|function_)?(?:input|args|arguments|parameters)$/
const OUTPUT = /^(?:tool_|function_)?output$|^(?:result|response|content)$/
const MEDIA =
  /^(?:(?:input|output)_)?(?:text|image|audio|file|document|media|resource|search_result)(?:_(?:url|data))?$/
const OF_A_PART = /^(?:(?:media_|mime_)?type|source|data|url|title|content|citations|annotations|cache_control|_meta)$/
const MAX_DEPTH = 6

export const isToolItem = (item: Record<string, unknown>): boolean =>
  TOOL.test(typeOf(item)) || HOSTED_TOOL.test(typeOf(item))

function* toolData(value: unknown, inTool: boolean, depth = 0): Generator<ToolData> {
  if (depth > MAX_DEPTH) return
  if (Array.isArray(value)) for (const item of value) yield* toolData(item, inTool, depth + 1)
  if (!isRecord(value)) return
  const isTool = inTool || isToolItem(value)
  for (const [key, field] of Object.entries(value)) {
    if (field === null || (Array.isArray(field) && field.length === 0 && !isTool)) continue
    const name = toSnakeCase(key)
    const namesTool = TOOL.test(name)
    if ((isTool || namesTool) && INPUT.test(name)) yield ['calls', field]
    else if ((isTool || namesTool) && OUTPUT.test(name)) yield ['results', field]
    else if (name === 'parts') yield* toolData(field, false, depth + 1)
    else if (namesTool && (typeof field === 'object' || (typeof field === 'string' && /^[[{]/.test(field)))) {
      const inner = [...toolData(field, true, depth + 1)]
      // In a shape that is not known, it still has something to teach.
      yield* inner.length > 0 ? inner : [['calls', field] satisfies ToolData]
    }
  }
}

function toJson(value: unknown): string {
  try {
    return typeof value === 'string' ? value : JSON.stringify(value)
  } catch {
    throw fault('its tool data is nested too deeply')
  }
}

/** As opposed to a row of the tool's own data, which has fields of its own. */
function isPart(item: unknown): boolean {
  if (!isRecord(item)) return false
  const names = Object.keys(item).map(toSnakeCase)
  const type = typeOf(item) || (names.length === 1 && names[0]) || ''
  return MEDIA.test(type) && names.every((name) => MEDIA.test(name) || OF_A_PART.test(name))
}

/** Without the wrappers that the AI SDK and MCP put around it. */
function resultText(result: unknown): string {
  let value = result
  if (isRecord(value) && 'value' in value && /^(?:error_)?(?:json|text)$|^content$/.test(typeOf(value)))
    value = value.value
  const parts = isRecord(value) ? value.content : value
  const isWrapped = Array.isArray(parts) && parts.length > 0 && parts.every(isPart)
  return isWrapped ? joinWords(parts) : toJson(value)
}

/** `role` is undefined for an item that is only a call or a result, as in OpenAI's Responses. */
export function readContent({ given, fields: { text } }: Message, role: string | undefined): Content {
  const rest = role ? Object.fromEntries(Object.entries(given).filter(([, value]) => value !== text)) : given
  const inText = [...toolData(text, false)]
  const data = [...inText, ...toolData(rest, role === 'tool')]
  const all = (wanted: ToolData[0]): unknown[] => data.flatMap(([kind, value]) => (kind === wanted ? [value] : []))
  // The AI SDK gives a result both as a part and as an invocation.
  const calls = [...new Set(all('calls').map(toJson))]
  const results = [...new Set(all('results').map(resultText))].filter((result) => result.trim())

  if (!role && isToolItem(given)) return { text: '', calls, results, isForTools: true }
  // ChatGPT wraps every text alike, and writes a call as a message to the tool.
  if (isRecord(text) && text.content_type && typeof given.recipient === 'string') {
    const words = joinWords(partsOf(text))
    if (role === 'assistant' && given.recipient !== 'all')
      return { text: '', calls: [words], results, isForTools: true }
    if (words || text.parts) return { text: words, calls, results }
  }
  if (role === 'tool' && text !== undefined && text !== '' && !inText.some(([kind]) => kind === 'results'))
    return { text: resultText(text), calls: [...calls, ...results], results: [] }
  if (typeof text === 'object') return { text: joinWords(partsOf(text)), calls, results }
  if (text === undefined && role && data.length > 0) return { text: '', calls, results }
  return { text: Number.isSafeInteger(text) ? JSON.stringify(text) : text, calls, results }
}
