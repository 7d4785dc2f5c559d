// Where a file seems to keep a field that was not found. It is only ever suggested: a guess stores nothing.
import { isRecord } from '../../base/checks.js'
import { fault, toSnakeCase } from './fields.js'
import { isUnknownPart, REASONING, TOOL } from './parts.js'

type Hinted = 'session_id' | 'role' | 'text' | 'ts'

const NAMES: Record<Hinted, RegExp> = {
  session_id: /(?:^|_)(?:session|conversation|convo?|chat|thread|dialog|ticket|room|case)(?:_(?:id|uuid|key|number))?$/,
  role: /(?:^|_)(?:role|speaker|sender|author|from|who|direction|actor)(?:_(?:type|kind))?$/,
  text: /(?:^|_)(?:text|txt|content|message|msg|body|utterance|caption|transcript|answer|reply|response|question|query)(?:_(?:value|plain|html|body|text))?$/,
  ts: /(?:^|_)(?:ts|timestamp|time|date|datetime|when|created|sent|posted)(?:_(?:at|on|utc|ms))?$/
}
/** What is under these is not the message's own. */
const ASIDE = /^(?:attachments?|files?|sources?|params|meta|metadata|conversation|reply_to.*)$/
/** Other keys may be data, such as a mail address, and a hint is printed. */
const PLAIN_KEY = /^(?:[a-z_]\w{0,39}|\d{1,3})$/
const MAX_DEPTH = 4

/** The values in an object with their paths, the nearest first. Of a list, only the first item. */
function* valuesIn(object: object): Generator<[path: string, value: unknown]> {
  let level: [string, unknown][] = [['', object]]
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    level = level.flatMap(([path, holder]) => {
      if (typeof holder !== 'object' || !holder) return []
      return Object.entries(Array.isArray(holder) ? holder.slice(0, 1) : holder).flatMap(
        ([key, value]): [string, unknown][] => {
          const name = toSnakeCase(key)
          const isAside = TOOL.test(name) || REASONING.test(name) || ASIDE.test(name)
          return isAside || !PLAIN_KEY.test(name) ? [] : [[path ? `${path}.${name}` : name, value]]
        }
      )
    })
    yield* level
  }
}

/** A path at which `object` has a value that is named like this field. */
export function findLikely(object: object, field: Hinted): string | undefined {
  for (const [path, value] of valuesIn(object)) {
    const fits = typeof value === 'string' ? value.trim() !== '' : typeof value === 'number' && field !== 'text'
    if (fits && NAMES[field].test(path.replace(/\.\d+/g, '').replaceAll('.', '_'))) return path
  }
  return undefined
}

/** A path at which `object` has a list of what look like messages. */
export function findLikelyList(object: object): string | undefined {
  for (const [path, value] of valuesIn(object)) {
    if (Array.isArray(value) && value.some((item) => isRecord(item) && findLikely(item, 'text'))) return path
  }
  return undefined
}

/** A field with several words in it, whatever its name. */
function findProse(object: object): string | undefined {
  for (const [path, value] of valuesIn(object)) {
    if (!path.includes('.') && typeof value === 'string' && /\p{L} +\p{L}/u.test(value)) return path
  }
  return undefined
}

/** Of a text that gave no words, the parts that were not understood, each at its place. */
function notUnderstood(text: unknown): unknown {
  if (Array.isArray(text)) return Object.fromEntries([...text.entries()].filter(([, part]) => isUnknownPart(part)))
  return isRecord(text) && !text.parts && isUnknownPart(text) ? text : undefined
}

/** Where a message has words after all, although its `text` is absent or gave none. */
export function findUnread(given: object, text: unknown): string | undefined {
  const rest = Object.fromEntries(
    Object.entries(given).map(([name, value]) => [name, value === text ? notUnderstood(text) : value])
  )
  return findLikely(rest, 'text') ?? (text === undefined ? findProse(rest) : undefined)
}

/** Names the first field that is missing, and a map for them all. */
export function assertHas(given: object, has: Record<Hinted, boolean>): void {
  const missing = (Object.keys(has) as Hinted[]).filter((name) => !has[name])
  if (missing.length === 0) return
  const pathOf = (name: Hinted): string | undefined =>
    name === 'text' ? findUnread(given, undefined) : findLikely(given, name)
  const pairs = missing.map((name) => `${name}=${pathOf(name) ?? '<name>'}`)
  throw fault(`${missing[0]} is required. If the file has another name for it, give --fields ${pairs.join()}`)
}
