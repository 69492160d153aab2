import { UserError } from '../../../shared/errors.ts'
import { EXTENSIONS } from '../../../shared/file-types.ts'
import { pairsOf, partsOf, typedWords, wordsOf } from '../lib/words.ts'

export const MAX_TERMS = 32
export const MAX_TERM_CHARS = 2000
const MAX_TYPES = 16
/** Of a pasted name or address, which has no spaces. */
const MAX_WORDS_UNSPACED = 24
export const MAX_FILTER_CHARS = 255
export const TYPE = /^[a-z0-9]{1,16}(\.[a-z0-9]{1,16})?$/

export interface Term {
  /** In the form of `wordsOf`. Several must stand side by side. */
  readonly words: string
  /** It was quoted, so neither longer words nor plurals will do. */
  readonly isExact: boolean
}

export interface Query {
  /** A match has a term of each. */
  readonly groups: Term[][]
  readonly excluded: Term[]
  /** Any of these: `file`, `folder`, `page`, a key of EXTENSIONS, or an extension. */
  readonly types: string[]
  readonly size: [least: number, most: number] | null
  readonly site: string | null
  readonly topic: string | null
}

const TOKEN = /(-?)(?:(type|size|site|topic):)?(?:["“”„]([^"“”]*)["“”]?|([^\s"“”„]*))/giu
const SPACED_INITIAL = /(?<=(?<![\p{L}\p{N}'’])\p{L})\. (?=\p{L}\.)/gu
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

function rangeOf(value: string): [number, number] {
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
function groupsOf(text: string): Term[][] {
  const pairs = pairsOf(text).split(' ')
  const typed = typedWords(text).filter((word) => wordsOf(word) !== '')
  return typed.slice(0, MAX_WORDS_UNSPACED).map((word, at) => {
    const neighbours = [`${typed[at - 1] ?? ''}${word}`, `${word}${typed[at + 1] ?? ''}`].map(wordsOf)
    const spellings = [wordsOf(word), partsOf(word), ...neighbours.filter((pair) => pairs.includes(pair))]
    return [...new Set(spellings)].filter(Boolean).map((words) => ({ words, isExact: false }))
  })
}

/** Whatever is half typed, such as an open quote or a filter with no value, is no error. */
export function parseQuery(text: string): Query {
  const clauses: { text: string; isExact: boolean }[][] = []
  const excluded: Term[] = []
  const types = new Set<string>()
  let size = null as Query['size']
  let site: string | null = null
  let topic: string | null = null
  let joins = false
  for (const [token, minus, field, quoted, bare] of text.replace(SPACED_INITIAL, '.').matchAll(TOKEN)) {
    const value = (quoted ?? bare ?? '').trim()
    if (value === '') continue
    const filter = field?.toLowerCase()
    if (filter && minus) throw new UserError(`Only words can be left out with a minus, not ${filter}:.`)
    if (filter && value.length > MAX_FILTER_CHARS) throw new UserError(`The value of ${filter}: is too long.`)
    const words = wordsOf(value)
    if (filter === 'type') for (const one of value.split(',').filter(Boolean)) types.add(typeOf(one))
    else if (filter === 'size') {
      const [least, most] = rangeOf(value)
      size = [Math.max(least, size?.[0] ?? 0), Math.min(most, size?.[1] ?? most)]
    } else if (filter === 'site') site = hostOf(value)
    else if (filter === 'topic') topic = value
    else if (words === '' || (token === 'OR' && clauses.length > 0)) {
      joins ||= token === 'OR'
      continue
    } else if (minus) excluded.push({ words, isExact: true })
    else if (joins) clauses.at(-1)!.push({ text: value, isExact: quoted !== undefined })
    else clauses.push([{ text: value, isExact: quoted !== undefined }])
    joins = false
  }
  const queryOf = (spellings: number): Query => {
    const all = clauses.flatMap((choices): Term[][] =>
      choices.length > 1 || choices[0]!.isExact
        ? [choices.map((choice) => ({ words: wordsOf(choice.text), isExact: choice.isExact }))]
        : groupsOf(choices[0]!.text).map((group) => group.slice(0, spellings)),
    )
    const groups = [...new Map(all.map((group) => [JSON.stringify(group), group])).values()]
    return { groups, excluded, types: [...types], size, site, topic }
  }
  // In a long query, other spellings give way to what was typed.
  const query = [Infinity, 1].map(queryOf).find(isWithinLimits)
  if (!query)
    throw new UserError(`A search can have up to ${MAX_TERMS} words or phrases, and ${MAX_TYPES} types.`)
  return query
}

export function isWithinLimits({ groups, excluded, types }: Query): boolean {
  const terms = [...groups.flat(), ...excluded]
  const chars = terms.reduce((sum, { words }) => sum + words.length, 0)
  return terms.length <= MAX_TERMS && chars <= MAX_TERM_CHARS && types.length <= MAX_TYPES
}

export function wantsItems({ groups, types, size, site, topic }: Query): boolean {
  if (site !== null || topic !== null) return false
  return types.length > 0 ? types.some((type) => type !== 'page') : groups.length > 0 || size !== null
}

export function wantsPages({ groups, types, size, site, topic }: Query): boolean {
  if (size !== null) return false
  return types.length > 0 ? types.includes('page') : groups.length > 0 || site !== null || topic !== null
}

/** Why nothing can match the query, if that is so. It is no error, since it may be half typed. */
export function problemOf(query: Query): string | null {
  const { excluded, types, size, site } = query
  if (size !== null && size[0] > size[1]) return 'No size is within that range.'
  if (wantsItems(query) || wantsPages(query)) return null
  if (size !== null) return 'Pages have no size, so size: does not go with site:, topic: or type:page.'
  if (types.length > 0)
    return `Only pages are found by ${site === null ? 'topic' : 'site'}:, so leave out type:.`
  if (excluded.length > 0) return 'A minus only leaves things out. Add a word to look for.'
  return 'Add a word to look for. Signs and punctuation are not searched.'
}

/** The extensions that the query's types allow. */
export function extensionsOf({ types }: Query): string[] {
  return types
    .filter((type) => !['file', 'folder', 'page'].includes(type))
    .flatMap((type) =>
      Object.hasOwn(EXTENSIONS, type) ? EXTENSIONS[type as keyof typeof EXTENSIONS].split(' ') : type,
    )
}

/** An FTS5 expression: a term of each group, each in any of its spellings. */
export function expressionOf(groups: Term[][], spellings: (term: Term) => string[]): string {
  return groups.map((group) => `(${group.flatMap(spellings).join(' OR ')})`).join(' AND ')
}

export function without(expression: string, excluded: Term[], columns: string): string {
  if (excluded.length === 0) return expression
  return `(${expression}) NOT ${columns}: (${excluded.map(({ words }) => `"${words}"`).join(' OR ')})`
}
