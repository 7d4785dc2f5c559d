import { endingPattern } from '../languages/index.js';
import { Cue, Word } from '../languages/language.js';
import type { Scan } from '../text/scan.js';
import type { Phrase } from '../text/tokens.js';
import { continues, growLeft, growRight, isHouse, isName, isUnit } from './address-parts.js';

/** The first and last token of the part that proves an address. */
type Core = [first: number, last: number] | undefined;

const COMPOUND_STREET = new RegExp(`..${endingPattern('street').source}`);
const CERTAIN_UNIT = /^(?:apt|suite|кв|квартира|postbox|psc|apo|fpo|dpo)$/;
const PREPOSITION = /^(?:at|to|on|is|in|from|of)$/;

const startsHouse = (scan: Scan, i: number): boolean => continues(scan, i) && (isHouse(scan, i) || isUnit(scan, i));

/** "27 Thornbury Road", "Eino Leinon katu 12". */
function typeAfterName(scan: Scan, type: number): Core {
  const certain = (scan.at(type).word & Word.street) !== 0;
  let first = type;
  let capitals = true;
  while (first > type - 4 && continues(scan, first) && !scan.gap(first).includes(',')) {
    const isOddName = scan.at(first - 1).capital && isHouse(scan, first - 2) && certain;
    if (!isName(scan, first - 1, true) && !isOddName) break;
    first--;
    capitals &&= scan.at(first).capital || scan.at(first).numeric;
  }
  const named = first < type;
  if (isHouse(scan, first - 1) && continues(scan, first)) {
    const introduced = PREPOSITION.test(scan.word(first - 2));
    if (named ? certain || (capitals && scan.at(type).capital) || introduced : certain && scan.at(type).capital) return [first - 1, type];
  }
  if (!named || !startsHouse(scan, type + 1)) return undefined;
  const abbreviated = scan.gap(type + 1).startsWith('.') || !scan.at(type).capital;
  return certain || (scan.at(type - 1).capital && abbreviated) ? [type - 1, type + 1] : undefined;
}

/** "ул. Ленина, д. 5", "31 rue de la Paix". */
function typeBeforeName(scan: Scan, type: number): Core {
  const anyCase = scan.word(type) !== 'via';
  let named = false;
  let i = type + 1;
  for (; i <= type + 6 && continues(scan, i); i++) {
    // "ул. 8 Марта" and "ул. 1905 года" are named after dates.
    if (i === type + 1 && scan.at(i).numeric && !scan.at(i + 1).numeric && startsHouse(scan, i + 2)) return [type, i + 2];
    if (named && startsHouse(scan, i)) return anyCase || scan.at(type).capital ? [type, i] : undefined;
    if (scan.gap(i).includes(',')) break;
    if (isName(scan, i, anyCase)) named = true;
    else if (!(scan.at(i).word & Word.particle)) break;
  }
  return named && anyCase && isHouse(scan, type - 1) && continues(scan, type) ? [type - 1, i - 1] : undefined;
}

/** What a number shows about the words around it: "Satamakatu 19", "Apt. 4", "at 2232 El Camino Real". */
function aroundNumber(scan: Scan, i: number): Core {
  const previous = scan.at(i - 1);
  const length = previous.end - previous.start;
  const isCompound = length > 4 && length < 40 && !previous.cue && COMPOUND_STREET.test(scan.word(i - 1));
  if (isCompound && /^\.? ?$/.test(scan.gap(i)) && isHouse(scan, i)) return [i - 1, i];
  if (previous.word & Word.unit && isUnit(scan, i - 1)) {
    const isPostBox = /^(?:o|po)$/.test(scan.word(i - 2)) || scan.word(i - 1) === 'pl';
    const afterHouse = isHouse(scan, i - 2) && continues(scan, i - 1) && isName(scan, i - 3, true);
    if (afterHouse && !/^(?:к|room|box|floor|as)$/.test(scan.word(i - 1))) return [i - 3, i];
    if (CERTAIN_UNIT.test(scan.word(i - 1)) || isPostBox) return [i - 1, i];
  }
  const isLong = scan.at(i).end - scan.at(i).start >= 3;
  if (isLong && scan.word(i - 1) === 'at' && scan.gap(i + 1) === ' ' && isName(scan, i + 1) && isName(scan, i + 2) && isHouse(scan, i)) return [i, i + 1];
  return undefined;
}

/** After "my address is", any name with a house number will do. */
function afterCue(scan: Scan, { cue, first: cueStart, last: cueEnd }: Phrase): Core {
  const certain = (cue & Cue.address) !== 0;
  let first = cueEnd + 1;
  while (certain && first < cueEnd + 8 && scan.at(first).word & (Word.common | Word.link) && !/[.!]/.test(scan.gap(first))) first++;
  if (/[.!]|",/.test(scan.gap(first))) return undefined;
  const anyCase = (certain && first <= cueEnd + 2) || (scan.text.length < 2000 && isHouse(scan, first) && scan.word(first).length > 2 && scan.text === scan.lower);
  let named = false;
  let numbered = false;
  for (let i = first; i < first + 7 && (i === first || continues(scan, i)); i++) {
    const isLetter = scan.at(i).end - scan.at(i).start === 1;
    if (isHouse(scan, i)) numbered = true;
    else if (isName(scan, i, anyCase && (numbered || i < first + 2))) named ||= !isLetter;
    else if (!(scan.at(i).word & (Word.particle | Word.streetBefore))) break;
    if (!named || !numbered) continue;
    // "Change it to 2 Desk Lamps" counts things.
    if (!certain && isHouse(scan, first) && scan.word(first).length < 2) break;
    return [scan.word(cueStart) === 'corner' ? cueStart : first, i];
  }
  return undefined;
}

export function detectAddresses(scan: Scan): void {
  let covered = -1;
  const mark = (core: Core): void => {
    if (!core) return;
    covered = growRight(scan, core[1]);
    // A corner has two streets.
    const atCorner = scan.word(core[0]) === 'corner';
    const and = scan.word(covered + 1) === 'and' && /^\.? $/.test(scan.gap(covered + 1));
    if (and && atCorner && (isName(scan, covered + 2, true) || isHouse(scan, covered + 2))) covered = growRight(scan, covered + 2);
    scan.markTokens('ADDRESS', growLeft(scan, core[0]), covered);
  };
  for (const phrase of scan.phrases) {
    if (phrase.cue & (Cue.address | Cue.place) && phrase.last > covered) mark(afterCue(scan, phrase));
  }
  covered = -1;
  scan.tokens.forEach(({ word, numeric }, i) => {
    if (i <= covered) return;
    if (numeric) mark(aroundNumber(scan, i));
    if (word & (Word.street | Word.maybeStreet)) mark(typeAfterName(scan, i));
    if (word & Word.streetBefore) mark(typeBeforeName(scan, i));
  });
}
