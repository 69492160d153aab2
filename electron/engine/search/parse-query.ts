import { UserError } from '../../../shared/errors.ts'
import { EXTENSIONS } from '../../../shared/file-types.ts'
import { TAG_FILTERS, type Range, type TagFilter, type Term } from '../catalog/index.ts'
import { pairsOf, partsOf, typedWords, wordsOf } from '../lib/words.ts'
import { isWithinLimits, MAX_FILTER_CHARS, MAX_TERMS, MAX_TYPES, TYPE, type Query } from './query.ts'

/** Of a pasted name or address, which has no spaces. */
const MAX_WORDS_UNSPACED = 24

/** `from` is applied by the asker, and is never sent. */
export type TypedQuery = Query & { readonly from: string | null }

const TOKEN =
  /(-?)(?:(type|size|site|topic|year|from|artist|album|genre|author):)?(?:["“”„]([^"“”]*)["“”]?|([^\s"“”„]*))/giu
const SPACED_INITIAL = /(?<=(?<![\p{L}\p{N}'’])\p{L})\. (?=\p{L}\.)/gu
/** As in `artist: coltrane`, unless another filter follows. */
const SPACED_FILTER =
  /(?<=(?:^|\s)-?(?:artist|album|genre|author|from):)\s+(?=[^\s:]+(?:\s|$))|(?<=(?:^|\s)year:)\s+(?=\d)/giu
const YEARS = /^([<>]=?)?(\d{0,4})((?<=\d0)['’]?s)?(?:(\.\.?|[-–])(\d{0,4}))?$/
const MAX_YEAR = 9999
const AMOUNT = /^(\d+(?:\.\d+)?)\s*(?:([kmgt])(i?))?b?$/
const OTHER_NAMES: Record<string, string> = {
  music: 'audio',
  image: 'picture',
  photo: 'picture',
  web: 'page',
}
const TYPE_NAMES = ['file', 'folder', 'page', ...Object.keys(EXTENSIONS), ...Object.keys(OTHER_NAMES)]

function bytesOf(amount: string): number {
  const [, number, unit, binary] = AMOUNT.exec(amount.trim()) ?? []
  if (number === undefined)
    throw new UserError(`"${amount}" is not a size. Write size:>10mb, size:<2gb or size:1mb..5mb.`)
  const power = unit ? 'kmgt'.indexOf(unit) + 1 : 0
  return Math.min(Number.MAX_SAFE_INTEGER - 1, Math.round(Number(number) * (binary ? 1024 : 1000) ** power))
}

function rangeOf(value: string): Range {
  const [, sign, orEqual, rest = ''] = /^([<>]?)(=?)(.*)$/s.exec(value.toLowerCase())!
  const any = Number.MAX_SAFE_INTEGER
  if (rest === '') return [0, any]
  if (sign === '>') return [bytesOf(rest) + (orEqual ? 0 : 1), any]
  if (sign === '<') return [0, bytesOf(rest) - (orEqual ? 0 : 1)]
  const [from = '', to] = rest.split('..')
  // Nobody knows a size to the byte, so one alone means about that much.
  if (to === undefined)
    return [Math.floor(0.9 * bytesOf(from)), Math.min(any, Math.ceil(1.1 * bytesOf(from)))]
  return [from ? bytesOf(from) : 0, to ? bytesOf(to) : any]
}

/** Digits that are not typed yet may be any: `195` is the fifties. */
function yearsOf(value: string): Range {
  const [, sign = '', from = '', decade, dash, to = ''] = YEARS.exec(value) ?? []
  if (!YEARS.test(value))
    throw new UserError(`"${value}" is not a year. Write year:1959, year:1950..1959 or year:>2020.`)
  const start = decade ? `${from.length === 2 ? (from < '30' ? '20' : '19') : ''}${from.slice(0, -1)}` : from
  const [least, most] = [Number(start.padEnd(4, '0')), Number((dash ? to : start).padEnd(4, '9'))]
  const step = Number(sign.length === 1 && start.length > 2)
  if (sign.startsWith('>')) return [step ? most + 1 : least, MAX_YEAR]
  return sign.startsWith('<') ? [0, step ? least - 1 : most] : [least, most]
}

function overlap([least, most]: Range, other: Range | null): Range {
  return other ? [Math.max(least, other[0]), Math.min(most, other[1])] : [least, most]
}

function typeOf(value: string): string {
  const given = value.toLowerCase().replace(/^\*?\.|\.$/g, '')
  const name = TYPE_NAMES.find((known) => given === known || given === `${known}s`)
  if (name) return OTHER_NAMES[name] ?? name
  if (TYPE.test(given)) return given
  throw new UserError(`"${value}" is not a type. Try type:audio, type:folder, type:page or type:pdf.`)
}

function hostOf(value: string): string {
  const host = URL.parse(value.includes('://') ? value : `http://${value.replace(/^\*?\./, '')}`)?.host
  if (!host) throw new UserError(`"${value}" is not a site. Write site:example.org.`)
  return host
}

/** Others may write the same apart or as one: `Don't` is also `don t`, and `Spider-Man` also `spiderman`. */
function spellingsOf(text: string): string[][] {
  const pairs = pairsOf(text).split(' ')
  const typed = typedWords(text).filter((word) => wordsOf(word) !== '')
  return typed.slice(0, MAX_WORDS_UNSPACED).map((word, at) => {
    const neighbours = [`${typed[at - 1] ?? ''}${word}`, `${word}${typed[at + 1] ?? ''}`].map(wordsOf)
    const spellings = [wordsOf(word), partsOf(word), ...neighbours.filter((pair) => pairs.includes(pair))]
    return [...new Set(spellings)].filter(Boolean)
  })
}

/** A word or a quoted phrase, as it was typed. */
interface Typed {
  readonly text: string
  readonly isExact: boolean
  readonly tag?: TagFilter
}

function termOf({ text, isExact, tag }: Typed): Term {
  return { words: wordsOf(text), isExact, ...(tag && { tag }) }
}

/** Each clause is a choice of words, joined by OR. */
function groupsOfClauses(clauses: Typed[][], spellings: number): Term[][] {
  const all = clauses.flatMap((choices) => {
    const [only] = choices as [Typed]
    if (choices.length > 1 || only.isExact) return [choices.map(termOf)]
    return spellingsOf(only.text).map((group) =>
      group.slice(0, spellings).map((text) => termOf({ ...only, text })),
    )
  })
  return [...new Map(all.map((group) => [JSON.stringify(group), group])).values()]
}

/** Whatever is half typed, such as an open quote or a filter with no value, is no error. */
export function parseQuery(text: string): TypedQuery {
  const clauses: Typed[][] = []
  const excluded: Term[] = []
  const types = new Set<string>()
  const filters: Record<'size' | 'years', Range | null> & Record<'site' | 'topic' | 'from', string | null> = {
    size: null,
    years: null,
    site: null,
    topic: null,
    from: null,
  }
  let joins = false
  const tidied = text.replace(SPACED_INITIAL, '.').replace(SPACED_FILTER, '')
  for (const [token, minus, field, quoted, bare] of tidied.matchAll(TOKEN)) {
    const value = (quoted ?? bare ?? '').trim()
    if (value === '') continue
    const tag = TAG_FILTERS.find((name) => name === field?.toLowerCase())
    const filter = tag ? undefined : field?.toLowerCase()
    if (filter && minus) throw new UserError(`Only words can be left out with a minus, not ${filter}:.`)
    if (filter && value.length > MAX_FILTER_CHARS) throw new UserError(`The value of ${filter}: is too long.`)
    const typed = { text: value, isExact: quoted !== undefined, tag }
    if (filter === 'type') for (const one of value.split(',').filter(Boolean)) types.add(typeOf(one))
    else if (filter === 'size') filters.size = overlap(rangeOf(value), filters.size)
    else if (filter === 'year') filters.years = overlap(yearsOf(value), filters.years)
    else if (filter === 'site') filters.site = hostOf(value)
    else if (filter === 'topic' || filter === 'from') filters[filter] = value
    else if (wordsOf(value) === '' || (token === 'OR' && clauses.length > 0)) {
      joins ||= token === 'OR'
      continue
    } else if (minus) excluded.push(termOf({ ...typed, isExact: true }))
    else if (joins) clauses.at(-1)!.push(typed)
    else clauses.push([typed])
    joins = false
  }
  // In a long query, other spellings give way to what was typed.
  const query = [Infinity, 1]
    .map((spellings) => ({
      groups: groupsOfClauses(clauses, spellings),
      excluded,
      types: [...types],
      ...filters,
    }))
    .find(isWithinLimits)
  if (!query)
    throw new UserError(`A search can have up to ${MAX_TERMS} words or phrases, and ${MAX_TYPES} types.`)
  return query
}
