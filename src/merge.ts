/** `{ ...base, ...more }`. On Node.js 20 a spread that adds fields, or copies a copy, is many times slower. */
export const merge = <A extends object, B extends object>(base: A, more: B): A & B => Object.assign({}, base, more)
