const digitAt = (digits: string, index: number): number => digits.charCodeAt(index) - 48

const weighted = (digits: string, weights: number[]): number =>
  weights.reduce((sum, weight, index) => sum + weight * digitAt(digits, index), 0)

export function passesLuhn(digits: string): boolean {
  let sum = 0
  for (let i = 0; i < digits.length; i++) {
    const value = digitAt(digits, digits.length - 1 - i) * (i % 2 ? 2 : 1)
    sum += value > 9 ? value - 9 : value
  }
  return sum % 10 === 0
}

export const isEan13 = (digits: string): boolean =>
  digits.length === 13 && weighted(digits, [1, 3, 1, 3, 1, 3, 1, 3, 1, 3, 1, 3, 1]) % 10 === 0

export function isSnils(digits: string): boolean {
  return digits.length === 11 && (weighted(digits, [9, 8, 7, 6, 5, 4, 3, 2, 1]) % 101) % 100 === Number(digits.slice(9))
}

/** The twelve-digit Russian taxpayer number of a person. */
export function isPersonalInn(digits: string): boolean {
  const weights = [3, 7, 2, 4, 10, 3, 5, 9, 4, 6, 8]
  const holds = (some: number[]): boolean => (weighted(digits, some) % 11) % 10 === digitAt(digits, some.length)
  return digits.length === 12 && holds(weights.slice(1)) && holds(weights)
}

export function isHetu(nineDigits: string, check: string): boolean {
  return '0123456789abcdefhjklmnprstuvwxy'.charAt(Number(nineDigits) % 31) === check
}
