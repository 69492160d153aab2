// Scripts written without spaces. Each character is indexed alone and a run is searched as a phrase, so any part
// of a name can be found without a dictionary.
const UNSPACED = String.raw`[[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]&&[\p{L}\p{N}\p{M}]]`
const APOSTROPHE = String.raw`['’‘\x60´ʼʻ׳״]`
const SPACED = String.raw`[[\p{L}\p{N}\p{M}]--${UNSPACED}--${APOSTROPHE}]`
const LETTER = String.raw`[${SPACED}--\p{N}]`
/** What a reader looks past: soft hyphens and other invisible signs, loose accents, and Hebrew and Arabic vowels. */
const SILENT = String.raw`[\p{DI}\u0640[[\u0591-\u074a\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff]&&\p{M}]]`

/** Between parts of one word. Each starts with its sign and only then looks back, which is many times faster. */
const JOINT = [
  String.raw`[${APOSTROPHE}\u200b\u200c](?<=${SPACED}.)(?=${LETTER})`,
  // As in Don_t, from a program that allows no apostrophe in a name.
  String.raw`_(?<=${LETTER}.)(?=(?:[stmd]|ll|re|ve)(?!${SPACED}))`,
  // Between initials.
  String.raw`\.(?<=(?<!${SPACED}${APOSTROPHE}?)${LETTER}.)(?:(?=${LETTER}(?!${SPACED}))| (?=${LETTER}\.))`,
].join('|')
const JOINTS = new RegExp(JOINT, 'gv')
const JOINED = '\u200c'
/** Two words, and no more, that many write as one: Spider-Man, AC/DC. */
const PAIRS = new RegExp(
  String.raw`[\-‐‑\/&](?<=(?<![${SPACED}\-\/])(${LETTER}{1,20}).)\n?(${LETTER}{1,20})(?![${SPACED}\-\/])`,
  'gv',
)
/** A word as it is written. */
const WRITTEN = new RegExp(`${UNSPACED}|${SPACED}(?:${SPACED}|${SILENT}|${JOINT})*`, 'gv')
const TERM = new RegExp(`${UNSPACED}+|${SPACED}(?:${SPACED}|${SILENT}|${JOINT})*`, 'gv')
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, 'v')
const IS_SILENT = new RegExp(SILENT, 'v')
const IS_SPACED = new RegExp(SPACED, 'v')
const MAX_TERMS = 24
/** A word with more parts is a code, such as a hash. */
const MAX_PARTS = 8

/** Letters that Unicode does not decompose, as people type them on other keyboards. */
const PLAIN: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  þ: 'th',
  ı: 'i',
  ς: 'σ',
}

/**
 * Lower case without accents. Marks that make a different letter, as in Japanese and Hindi, stay. Trained filters and
 * sort keys are stored in this form, so it must not change.
 */
export function fold(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.toLowerCase()
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f\ufe00-\ufe0f]/gu, '')
    .replace(/[ßæœøłđðþıς]/g, (letter) => PLAIN[letter] ?? letter)
    .normalize('NFC')
}

/** Whether a text starts in a script that the index splits into characters. */
export function isUnspaced(text: string): boolean {
  return STARTS_UNSPACED.test(fold(text.charAt(0)))
}

/** Arabic letters that writers and keyboards use for each other. */
const ALIKE: Record<string, string> = { ٱ: 'ا', ى: 'ي', ی: 'ي', ک: 'ك', ة: 'ه' }

const [UNSEEN, GAP, LOWER, UPPER, DIGIT, ALONE, SKIPPED, JOINING] = [0, 1, 2, 3, 4, 5, 6, 7]
const kinds = new Uint8Array(0x110000)
/** The one or two UTF-16 units that each character is indexed as, the first in the low half. */
const units = new Uint32Array(0x110000)

function learn(code: number): number {
  const character = String.fromCodePoint(code)
  const plain = fold(character.normalize('NFD').replace(new RegExp(SILENT, 'gv'), ''))
  const indexed = ALIKE[plain] ?? plain
  units[code] = indexed.charCodeAt(0) | (indexed.charCodeAt(1) << 16)
  if (character === JOINED) return JOINING
  if (indexed === '' || IS_SILENT.test(character)) return SKIPPED
  if (STARTS_UNSPACED.test(character)) return ALONE
  if (!IS_SPACED.test(character)) return GAP
  return /\p{N}/u.test(character) ? DIGIT : /\p{Lu}/u.test(character) ? UPPER : LOWER
}

const kindOf = (code: number): number => (kinds[code] === UNSEEN ? (kinds[code] = learn(code)) : kinds[code]!)
const shortOutput = Buffer.allocUnsafeSlow(1 << 14)
const shortUnits = new Uint16Array(shortOutput.buffer)

/** One pass with no string made for each word, since every name and every document goes through it. */
function scan(text: string): { words: string; parts: string } {
  // A character gives at most two units and a space.
  const isShort = 3 * text.length < shortUnits.length
  const output = isShort ? shortOutput : Buffer.allocUnsafeSlow(6 * text.length + 2)
  const out = isShort ? shortUnits : new Uint16Array(output.buffer)
  /** Where each word that has parts starts, is cut, and ends. */
  const compounds: number[][] = []
  let cuts: number[] | undefined
  let [length, start, last] = [0, 0, GAP]
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.codePointAt(at)! : 32
    if (code > 0xffff) at++
    const kind = kindOf(code)
    if (kind === SKIPPED) continue
    if (kind === JOINING) {
      if (last !== GAP && last !== ALONE) last = JOINING
      continue
    }
    if (last !== GAP && (kind === GAP || kind === ALONE || last === ALONE)) {
      if (cuts && cuts.length <= MAX_PARTS) compounds.push([...cuts, length])
      cuts = undefined
      out[length++] = 32
      start = length
    } else if (kind !== last && last !== GAP) {
      // In XMLReader the second part starts one letter back, but not in MPs.
      const isAfterCapital = kind === LOWER && last === UPPER
      if (!isAfterCapital) (cuts ??= [start]).push(length)
      else if (length - (cuts?.at(-1) ?? start) > 2 && kindOf(text.codePointAt(at + 1) ?? 32) === LOWER)
        (cuts ??= [start]).push(length - 1)
    }
    last = kind
    if (kind === GAP) continue
    const unit = units[code]!
    out[length++] = unit
    if (unit > 0xffff) out[length++] = unit >>> 16
  }
  const words = output.toString('utf16le', 0, 2 * Math.max(0, length - 1))
  let parts = ''
  for (const ends of compounds)
    for (let at = 1; at < ends.length; at++) parts += ` ${words.slice(ends[at - 1], ends[at])}`
  return { words, parts }
}

/** With compatibility forms resolved, and one sign between all parts of words. */
function prepared(text: string): string {
  const joined = text.replace(JOINTS, JOINED)
  return /[^\0-\x7f]/.test(text)
    ? joined.replace(/\u00ad\s*\n|[™℠№]/g, (sign) => (sign.length > 1 ? '' : ' ')).normalize('NFKC')
    : joined
}

/** The words in their order, folded and separated by spaces: `dont`, `rem`, `annualreport2024`. */
export function wordsOf(text: string): string {
  return scan(prepared(text)).words
}

/** The parts of those words that have any, in the same form: `don t`, `r e m`, `annual report 2024`. */
export function partsOf(text: string): string {
  return scan(prepared(text)).parts.slice(1)
}

/** Hyphenated pairs, each as one word: `spiderman`. */
export function pairsOf(text: string): string {
  let pairs = ''
  PAIRS.lastIndex = 0
  for (let pair = PAIRS.exec(text); pair; pair = PAIRS.exec(text)) pairs += ` ${pair[1]}${pair[2]}`
  return pairs && wordsOf(pairs)
}

/** Text as a full-text index with the `ascii` tokenizer stores it: its words, and then their parts and pairs. */
export function indexedWords(text: string): string {
  const { words, parts } = scan(prepared(text))
  const pairs = pairsOf(text)
  return pairs === '' ? words + parts : `${words}${parts} ${pairs}`
}

/** The words of a query as they were typed. A run of unspaced characters is one. */
export function typedWords(query: string): string[] {
  return prepared(query).match(TERM) ?? []
}

/** What a query asks for, each in the form of `wordsOf`. They hold nothing that FTS5 reads as syntax. */
export function termsOf(query: string): string[] {
  return [...new Set(typedWords(query).map(wordsOf).filter(Boolean))].slice(0, MAX_TERMS)
}

/** Where a short text has the terms, in order and apart. A word is marked whole, also for a part of it. */
export function marksIn(text: string, terms: string[]): [start: number, end: number][] {
  const tokens = [...text.matchAll(WRITTEN)].flatMap(({ 0: written, index }) => {
    const { words, parts } = scan(prepared(`${written}.`))
    return words.split(' ').map((word) => ({ word, parts, start: index, end: index + written.length }))
  })
  const phrases = terms.map((term) => term.split(' ')).toSorted((a, b) => b.length - a.length)
  const marks: [number, number][] = []
  for (const [at, { word, parts, start }] of tokens.entries()) {
    if (start < (marks.at(-1)?.[1] ?? 0)) continue
    const next = tokens[at + 1]
    const length =
      phrases.find((words) => words.every((one, offset) => tokens[at + offset]?.word === one))?.length ??
      (next && terms.includes(word + next.word) && pairsOf(text.slice(start, next.end)) ? 2 : undefined) ??
      Number(parts !== '' && terms.some((term) => `${parts} `.includes(` ${term} `)))
    if (length > 0) marks.push([start, tokens[at + length - 1]!.end])
  }
  return marks
}
