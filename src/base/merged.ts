/**
 * As `{ ...first, ...second }`, for objects that every call builds. On Node.js 20, a spread that is followed by a new
 * field takes ten times as long as this.
 */
export const merged = <First extends object, Second extends object | undefined>(
  first: First,
  second: Second
): First & Second => Object.assign({}, first, second)
