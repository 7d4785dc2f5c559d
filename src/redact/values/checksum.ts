export const CHECKSUM_BASE = 1031
export const CHECKSUM_MODULUS = 1_000_003

/** The checksum of each beginning of a text, by its length. */
export function checksumsOf(text: string): number[] {
  const sums = [0]
  for (let i = 0; i < text.length; i++)
    sums.push(((sums[i] ?? 0) * CHECKSUM_BASE + text.charCodeAt(i)) % CHECKSUM_MODULUS)
  return sums
}
