// A route's pattern, and values as the text of a path or a query.

/** In a route's pattern: an escaped colon; a parameter, with its regular expression and `?`; or the wildcard. */
const PLACEHOLDER = /::|:([^/\-.(?:]+)(?:\((?:\\.|\((?:\\.|[^()\\])*\)|[^()\\])*\))?(\?)?|\*/g

export const parametersOf = (pattern: string): { name: string; optional: boolean }[] =>
  [...pattern.matchAll(PLACEHOLDER)]
    .filter(([text]) => text !== '::')
    .map(([, name = '*', optional]) => ({ name, optional: optional !== undefined }))

/** A pattern as the router tells it apart, which is not by its parameters' names. */
export const shapeOf = (pattern: string): string =>
  pattern.replace(PLACEHOLDER, (text, name?: string) => (name ? text.replace(name, '') : text))

export const withoutExpressions = (pattern: string): string =>
  pattern.replace(PLACEHOLDER, (text, name?: string, optional: string = '') => (name ? `:${name}${optional}` : text))

/** Half a surrogate pair has no encoding. */
export const isScalar = (value: unknown): boolean =>
  ['string', 'number', 'boolean'].includes(typeof value) && !/\p{Cs}/u.test(String(value))

const encode = (value: unknown): string => encodeURIComponent(String(value))

export function toPath(pattern: string, params: Record<string, unknown>): string {
  const path = pattern.replace(PLACEHOLDER, (text, name: string = '*') =>
    text === '::' ? ':' : encode(params[name] ?? '')
  )
  // Only the last parameter can be optional, and its slash goes with it.
  return pattern.endsWith('?') ? path.replace(/(?<=.)\/$/, '') : path
}

/** A list repeats its name, which is how Fastify reads one. */
export function toQuery(fields: Record<string, unknown>): string {
  const pairs = Object.entries(fields).flatMap(([name, value]) =>
    [value].flat().map((item) => `${encode(name)}=${encode(item)}`)
  )
  return pairs.length > 0 ? `?${pairs.join('&')}` : ''
}
