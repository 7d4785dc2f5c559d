/** `{ ...base, ...more }`. On Node.js 20 a spread that goes on to add fields is some twenty times slower than this. */
export const merge = <A extends object, B extends object>(base: A, more: B): A & B => Object.assign({}, base, more)
