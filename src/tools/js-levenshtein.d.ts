declare module 'js-levenshtein' {
  export default function levenshtein(one: string, other: string): number
}
