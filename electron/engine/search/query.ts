import { documentFormatOf } from '../../../shared/file-types.ts'
import { extensionsOf, type NameQuery, type Term } from '../catalog/index.ts'

export const MAX_TERMS = 32
export const MAX_TERM_CHARS = 2000
export const MAX_TYPES = 16
export const MAX_FILTER_CHARS = 255
export const TYPE = /^[a-z0-9]{1,16}(\.[a-z0-9]{1,16})?$/

export interface Query extends NameQuery {
  readonly site: string | null
  readonly topic: string | null
}

export function isWithinLimits({ groups, excluded, types }: Query): boolean {
  const terms = [...groups.flat(), ...excluded]
  const chars = terms.reduce((sum, { words }) => sum + words.length, 0)
  return terms.length <= MAX_TERMS && chars <= MAX_TERM_CHARS && types.length <= MAX_TYPES
}

const hasTag = (terms: Term[]): boolean => terms.some(({ tag }) => tag !== undefined)

/** Whether it asks for something that only files have. */
function isOfFiles({ groups, size, years }: Query): boolean {
  return size !== null || years !== null || groups.some(hasTag)
}

export function wantsItems(query: Query): boolean {
  const { groups, types, site, topic } = query
  if (site !== null || topic !== null) return false
  return types.length > 0 ? types.some((type) => type !== 'page') : groups.length > 0 || isOfFiles(query)
}

export function wantsPages(query: Query): boolean {
  const { groups, types, site, topic } = query
  if (isOfFiles(query)) return false
  return types.length > 0 ? types.includes('page') : groups.length > 0 || site !== null || topic !== null
}

/** The query with only the words that are looked for in a text. */
export function ofText(query: Query): Query {
  const { groups, excluded } = query
  return {
    ...query,
    groups: groups.filter((group) => !hasTag(group)),
    excluded: excluded.filter(({ tag }) => !tag),
  }
}

/** The query without those: what a document's entry must meet, whatever its text holds. */
export function ofEntry(query: Query): Query {
  return { ...query, groups: query.groups.filter(hasTag) }
}

export function wantsDocuments(query: Query): boolean {
  const { types } = query
  const mayBeDocument =
    types.length === 0 ||
    types.includes('file') ||
    extensionsOf(query).some((ending) => documentFormatOf(`a.${ending}`))
  return wantsItems(query) && mayBeDocument && ofText(query).groups.length > 0
}

/** Why nothing can match the query, if that is so. It is no error, since it may be half typed. */
export function problemOf(query: Query): string | null {
  const { excluded, types, size, years, site } = query
  if (size !== null && size[0] > size[1]) return 'No size is within that range.'
  if (years !== null && years[0] > years[1]) return 'No year is within that range.'
  if (wantsItems(query) || wantsPages(query)) return null
  if (isOfFiles(query)) {
    const filter = size ? 'size' : years ? 'year' : query.groups.flat().find(({ tag }) => tag)!.tag!
    return `Pages have no ${filter}, so ${filter}: does not go with site:, topic: or type:page.`
  }
  if (types.length > 0)
    return `Only pages are found by ${site === null ? 'topic' : 'site'}:, so leave out type:.`
  if (excluded.length > 0) return 'A minus only leaves things out. Add a word to look for.'
  return 'Add a word to look for. Signs and punctuation are not searched.'
}
