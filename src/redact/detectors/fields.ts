import { keyOfParts } from '../text/dates.js'
import type { Scan } from '../text/scan.js'
import type { Range } from '../types.js'
import { type Container, close, type Meaning, meaningOf, open, readValue } from './field-values.js'

/**
 * A bracket, a key or a value. The text is read piece by piece and not parsed, because logs hold JSON that is cut
 * short, set in prose, printed by Python or nested in a string.
 */
const PIECE =
  /[{}[\]]|"(?![{}[\],])([^"\n]*)"( ?:)?|(?<=[{[,:] ?)'([^'\n]*)'( ?:)?|(?=\d)(?<=[:,[]\s{0,40})\d+(?=\s*[,}\]])/g
const HAS_KEY = /["'] ?:/
const MAX_DEPTH = 100
/** Of a date that is given in its parts. */
const MAX_DATE_LENGTH = 120
const ELEMENT = /<(?:[\w.-]{1,30}:)?([\w.-]{1,60})(?: [^<>]{0,200})?>([^<>]{1,200})(?=<\/)/g
/** A Markdown table: its head, the rule below that, and its rows. */
const TABLE = /^(\|.*\n)\|[ :|-]+\n(?:\|.*\n?)+/gm
/** A column of phones, medicines or tokens is as likely to list goods. */
const NOT_BY_COLUMN: Meaning[] = ['PHONE', 'HEALTH', 'SECRET']

function detectInJson(scan: Scan): void {
  if (!HAS_KEY.test(scan.text)) return
  const outer: Container[] = []
  let container = open('none', false)
  let openedAt = 0
  let pending: Meaning | undefined
  scan.each(PIECE, scan.text, ([piece, double, afterDouble, single, afterSingle], start, end) => {
    const quoted = double ?? single
    const meaning = pending ?? (container.isArray ? container.meaning : 'none')
    pending = undefined
    if (quoted !== undefined && (afterDouble ?? afterSingle)) {
      const own = meaningOf(quoted)
      container.siblings.add(own)
      container.keys++
      // A key with null or a fraction must not lend its meaning to the next value.
      if (/^\s*["'{[\d]/.test(scan.text.slice(end, end + 12))) pending = own
    } else if (piece === '{' || piece === '[') {
      if (outer.length < MAX_DEPTH) outer.push(container)
      container = open(meaning, piece === '[')
      openedAt = start
    } else if (piece === '}' || piece === ']') {
      const isShort = container.meaning === 'BIRTH_DATE' && end - openedAt <= MAX_DATE_LENGTH
      if (isShort && keyOfParts(scan.text.slice(openedAt, end))) scan.mark('BIRTH_DATE', openedAt, end)
      close(scan, container)
      container = outer.pop() ?? open('none', false)
    } else {
      const quote = quoted === undefined ? 0 : 1
      readValue(scan, { start: start + quote, end: end - quote }, meaning, container)
    }
  })
  for (const unclosed of [container, ...outer]) close(scan, unclosed)
}

function detectInXml(scan: Scan): void {
  if (!scan.text.includes('</')) return
  const container = open('none', false)
  scan.each(ELEMENT, scan.text, ([, name = '', value = ''], _, end) =>
    readValue(scan, { start: end - value.length, end }, meaningOf(name), container)
  )
}

/** A row's cells, each without the spaces and the emphasis around it. */
function cellsOf(row: string, offset: number): Range[] {
  let at = offset
  return row.split('|').map((cell) => {
    const text = cell.replaceAll('*', ' ')
    const start = at + text.length - text.trimStart().length
    at += cell.length + 1
    return { start, end: start + text.trim().length }
  })
}

function detectInTables(scan: Scan): void {
  if (!scan.text.includes('\n|')) return
  scan.each(TABLE, scan.text, ([table, head = ''], start) => {
    const columns = cellsOf(head, start).map((cell) => meaningOf(scan.text.slice(cell.start, cell.end)))
    const siblings = new Set(columns)
    for (const { 0: row, index } of [...table.matchAll(/.+/g)].slice(2)) {
      const container: Container = { ...open('none', false), siblings }
      for (const [column, cell] of cellsOf(row, start + index).entries()) {
        const meaning = columns[column] ?? 'none'
        if (!NOT_BY_COLUMN.includes(meaning)) readValue(scan, cell, meaning, container)
      }
      close(scan, container)
    }
  })
}

/** Finds personal fields by their names: the keys of JSON, the elements of XML and the columns of a table. */
export function detectFields(scan: Scan): void {
  detectInJson(scan)
  detectInXml(scan)
  detectInTables(scan)
}
