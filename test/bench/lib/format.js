import { arch, availableParallelism, cpus, totalmem, type } from 'node:os'

export const number = (value, digits = 0) =>
  Number.isNaN(value)
    ? 'n/a'
    : value.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits })

export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`

/** A Markdown table that also lines up in a terminal: text in the first column, figures in the rest. */
export function table(head, rows) {
  const widths = head.map((_, i) => Math.max(3, ...[head, ...rows].map((row) => row[i].length)))
  const line = (row) =>
    `| ${row.map((cell, i) => (i ? cell.padStart(widths[i]) : cell.padEnd(widths[i]))).join(' | ')} |`
  const rule = widths.map((width, i) => (i ? ':'.padStart(width, '-') : '-'.repeat(width)))
  return [head, rule, ...rows].map(line).join('\n')
}

export const hardware = () =>
  `${plural(availableParallelism(), 'core')} (${cpus()[0].model}), ${number(totalmem() / 2 ** 30)} GiB, ` +
  `${type()} ${arch()}, Node.js ${process.versions.node}`
