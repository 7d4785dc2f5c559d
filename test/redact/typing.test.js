import fc from 'fast-check'
import { redact } from 'fastify-toolgate/redact'
import t from 'tap'
import { HOSTILE_FRAGMENTS } from './hostile-text.js'
import { sentences } from './sentences.js'

const check = (t, property, numRuns = 500) => t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns }))
const digits = (length) => fc.array(fc.nat(9), { minLength: length, maxLength: length })

function withLuhnDigit(body) {
  const sum = body
    .toReversed()
    .reduce((total, digit, i) => total + (i % 2 ? digit : ((digit * 2) % 10) + Math.floor(digit / 5)), 0)
  return [...body, (10 - (sum % 10)) % 10].join('')
}
const card = digits(14).map((rest) => withLuhnDigit([4, ...rest]))

t.test('a card is redacted however it is typed, and nothing around it changes', async (t) => {
  const separator = fc.constantFrom(
    '',
    ' ',
    '  ',
    '-',
    ' - ',
    '.',
    '\u00a0',
    '\u202f',
    '\u2013',
    '\t',
    '\n',
    '\r\n',
    '\u200b',
    '\u00ad',
    '\0',
    '\ud800'
  )
  const zero = fc.constantFrom(0x30, 0xff10, 0x660)
  const around = fc.constantFrom(
    ['', ''],
    ['😀 İ ﬁ use ', ' please'],
    ['верните на ', ', спасибо'],
    ['"x\\n', '\\n"'],
    ['(', ') e']
  )
  check(
    t,
    fc.property(card, separator, zero, around, (number, between, first, [before, after]) => {
      const typed = number
        .match(/.{4}/g)
        .join(between)
        .replace(/\d/g, (digit) => String.fromCharCode(first + Number(digit)))
      return redact(before + typed + after) === `${before}[REDACTED:CARD]${after}`
    })
  )
})

t.test('UUIDs, timestamps and order numbers that pass Luhn are untouched', async (t) => {
  const date = fc.date({ min: new Date('2001-09-10'), max: new Date('2033-01-01'), noInvalidDate: true })
  const label = fc.constantFrom('order ', 'Order number: ', 'заказ № ', 'viite ', '"orderId":')
  check(
    t,
    fc.property(fc.uuid(), date, label, card, (uuid, at, name, number) =>
      [uuid, `call about ${uuid}`, at.toISOString(), `at ${at.getTime()}`, name + number].every(
        (text) => redact(text) === text
      )
    )
  )
})

t.test('escaped and decomposed text is read as it was meant', async (t) => {
  t.equal(redact('pa\u0308ivi@example.fi'), '[REDACTED:EMAIL]')
  t.equal(redact('"\\u0440\\u0430\\u043a"'), '"[REDACTED:HEALTH]"')
  t.equal(redact('{"password":"a\\"bcdef"}'), '{"password":"[REDACTED:SECRET]"}')
  t.equal(redact('ａｎｎａ＠ｅｘａｍｐｌｅ．ｏｒｇ'), '[REDACTED:EMAIL]')
})

t.test('any mixture of fragments comes back as the same text with parts replaced', async (t) => {
  const words = sentences.flatMap(({ text }) => text.split(/(?<= )/))
  const piece = fc.oneof(
    fc.constantFrom(...HOSTILE_FRAGMENTS),
    fc.nat(words.length - 1).map((i) => words[i]),
    fc.string({ unit: 'binary', maxLength: 3 })
  )
  check(
    t,
    fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), fc.array(piece, { maxLength: 2 }), (pieces, known) => {
      const text = pieces.join('')
      let at = 0
      return redact(text, { known })
        .split(/\[REDACTED:[A-Z_]+\]/)
        .every((part) => {
          const found = text.indexOf(part, at)
          at = found + part.length
          return found >= 0
        })
    }),
    3000
  )
})

t.test('a card or a phone number is redacted however it is dictated', async (t) => {
  const WORDS = 'zero one two three four five six seven eight nine'.split(' ')
  const pause = fc.constantFrom(' ', ', ', '. ', ', um, ', '... ', ' - ', '&nbsp;')
  const manner = fc.array(fc.tuple(fc.boolean(), pause), { minLength: 16, maxLength: 16 })
  const phone = digits(7).map((rest) => `415${rest.join('')}`)
  check(
    t,
    fc.property(fc.oneof(card, phone), manner, (number, ways) => {
      const parts = number.split('').flatMap((digit, i) => [ways[i][0] ? WORDS[digit] : digit, ways[i][1]])
      return /^sure, \[REDACTED:\w+\]\. Thanks$/.test(redact(`sure, ${parts.slice(0, -1).join('')}. Thanks`))
    })
  )
})

t.test('a long decimal is no card', async (t) => {
  check(
    t,
    fc.property(fc.double({ min: 0.001, max: 99999, noNaN: true }), card, (value, number) =>
      [`score ${value}`, `0.${number}`, `${number[0]}.${number.slice(1)}`].every((text) => redact(text) === text)
    )
  )
})
