// What a field's name says of its value, and of the values beside it.
import { LruMap } from 'toad-cache'
import { ADDRESS_KEY, NAME_KEY, PERSON_KEY, POSTCODE_KEY, snakeCase, THING_KEY, typeOfKey } from '../keys.js'
import type { Cue } from '../languages/language.js'
import { isNamePart } from '../names/parts.js'
import { isCompany } from '../names/titles.js'
import { isListedName, isOnlyAName, isOrdinary } from '../names/words.js'
import { Tags } from '../tags.js'
import { indexes, type Scan } from '../text/scan.js'
import { UNSPACED } from '../text/tokens.js'
import { type Range, REDACTION_TYPES, type RedactionType } from '../types.js'

export type Meaning =
  RedactionType | 'person' | 'name' | 'thing' | 'address' | 'postcode' | 'email' | 'userId' | 'expiry' | 'card' | 'none'

/** An object or an array, with the meaning of the key that holds it. */
export interface Container {
  meaning: Meaning
  isArray: boolean
  /** Values that are a name or a card's expiry only if the fields beside them say so. */
  names: Range[]
  expiries: Range[]
  /** The first value, if its key says nothing. A record of somebody tends to open with their name. */
  opening?: Range
  siblings: Set<Meaning>
  keys: number
}

const NAME_SHAPE = /^\p{L}[\p{L} ,.'/^-]{0,80}$/u
const NO_VALUE =
  /^(?:[^\p{L}\d]*|n\/a|none|null|unknown|true|false|yes|no|set|required|missing|verified|approved|ok|failed|success|locked|active|pending)$/u
const OF_A_PERSON: Meaning[] = ['BIRTH_DATE', 'NATIONAL_ID', 'PASSPORT', 'PERSON', 'USERNAME', 'email']
const THING = new Tags<Cue>(['thing'])
const MAX_KEY = 60
const meanings = new LruMap<Meaning>(1000)

function readKey(key: string): Meaning {
  const snake = snakeCase(key)
  if (/(?:^|_)(?:e_?mail|mail|ip|mac|web|wallet)(?:_address)?$/.test(snake)) return 'email'
  if (/(?:page|next|max|input|output)_token$/.test(snake)) return 'none'
  if (/^(?:login|handle)$/.test(snake)) return 'USERNAME'
  if (/^user_?id$/.test(snake)) return 'userId'
  if (/^(?:card_)?(?:exp|expiry|expires|expiration)(?:_(?:date|month|year))?$/.test(snake)) return 'expiry'
  if (/(?:^|_)(?:card|cards|pan|last_?(?:4|four)|card_number)$/.test(snake) && !snake.includes('gift')) return 'card'
  const type = typeOfKey(key)
  if (type) return type
  if (ADDRESS_KEY.test(snake)) return 'address'
  if (POSTCODE_KEY.test(snake)) return 'postcode'
  if (THING_KEY.test(snake)) return 'thing'
  if (PERSON_KEY.test(snake)) return 'person'
  return NAME_KEY.test(snake) ? 'name' : 'none'
}

export function meaningOf(key: string): Meaning {
  if (key.length > MAX_KEY) return 'none'
  const meaning = meanings.get(key) ?? readKey(key)
  meanings.set(key, meaning)
  return meaning
}

const tokensOf = (scan: Scan, { start, end }: Range): number[] => indexes(scan.indexAt(start), scan.indexAt(end) - 1)

/** "Warsame, Hodan" is a name. "system", "Gold" and "Front Desk" are not. */
function looksLikeName(scan: Scan, value: Range): boolean {
  if (!NAME_SHAPE.test(scan.text.slice(value.start, value.end))) return false
  if (UNSPACED.test(scan.text.slice(value.start, value.end))) return true
  const parts = tokensOf(scan, value)
  if (parts.length > 6 || parts.some((i) => scan.isCue(i, 'thing'))) return false
  const isCapitalName = (i: number): boolean => !isOrdinary(scan, i) || scan.isListed(i, 'given', 'family')
  return parts.some((i) => (scan.at(i).capital ? isCapitalName(i) : isOnlyAName(scan, i)))
}

function isFullName(scan: Scan, value: Range): boolean {
  if (!looksLikeName(scan, value)) return false
  const parts = tokensOf(scan, value)
  const isPart = (i: number): boolean =>
    isNamePart(scan, i) && !isCompany(scan, i) && (!isOrdinary(scan, i) || isListedName(scan, i))
  return parts.length > 1 && parts.every(isPart)
}

/** The name rules pass over a token that has a cue. */
function markThing(scan: Scan, value: Range): void {
  for (const i of tokensOf(scan, value)) if (scan.at(i).cue.isEmpty) scan.at(i).cue = THING
}

/** The placeholder for a value that its key alone shows to be personal. */
function typeOfValue(scan: Scan, value: Range, meaning: Meaning, container: Container): string | undefined {
  if (meaning === 'userId') return 'USER_ID'
  if (meaning === 'person') return looksLikeName(scan, value) ? 'PERSON' : undefined
  if (meaning === 'postcode') return scan.inChat ? 'ADDRESS' : undefined
  if (meaning !== 'address') return REDACTION_TYPES.find((type) => type === meaning)
  // A line of an address may be a house's name alone.
  const isLine = !container.isArray && (container.meaning === 'address' || container.meaning === 'ADDRESS')
  const text = scan.lower.slice(value.start, value.end)
  return isLine || (/[\d,]/.test(text) && /\p{L} /u.test(text)) ? 'ADDRESS' : undefined
}

export function readValue(scan: Scan, value: Range, meaning: Meaning, container: Container): void {
  if (meaning === 'none' && container.keys === 1) container.opening = value
  if (meaning === 'none' || NO_VALUE.test(scan.lower.slice(value.start, value.end))) return
  if (meaning === 'name') container.names.push(value)
  if (meaning === 'expiry') container.expiries.push(value)
  if (meaning === 'thing') markThing(scan, value)
  const type = typeOfValue(scan, value, meaning, container)
  if (type) scan.mark(type, value.start, value.end)
}

export function close(scan: Scan, { meaning, names, expiries, opening, siblings }: Container): void {
  const isPerson = meaning === 'person' || OF_A_PERSON.some((sibling) => siblings.has(sibling))
  for (const name of names) {
    if (meaning === 'thing') markThing(scan, name)
    else if (isPerson && looksLikeName(scan, name)) scan.mark('PERSON', name.start, name.end)
  }
  const hasDetails = siblings.has('BIRTH_DATE') || siblings.has('PHONE') || siblings.has('email')
  if (opening && hasDetails && meaning !== 'thing' && isFullName(scan, opening))
    scan.mark('PERSON', opening.start, opening.end)
  if (meaning === 'card' || siblings.has('card')) for (const { start, end } of expiries) scan.mark('CARD', start, end)
}

export function open(meaning: Meaning, isArray: boolean): Container {
  return { meaning, isArray, names: [], expiries: [], siblings: new Set(), keys: 0 }
}
