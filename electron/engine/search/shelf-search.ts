import { scopeOf } from '../shelf/entries.ts'
import type { EntryRow } from '../shelf/schema.ts'
import { listedOf } from '../shelf/view.ts'
import type { Store } from '../store/store.ts'
import { indexedWords } from '../store/words.ts'
import { expressionOf, extensionsOf, wantsItems, without, type Query } from './query.ts'
import { scoreOf } from './ranking.ts'

export const MAX_HITS_PER_SHELF = 200

/** `online` is the user's own shelf, and `cached` the copies of other members'. */
type State = 'online' | 'cached'
/** Of a cached entry, `owner` is the member's id. */
type Match = EntryRow & { readonly owner: string }

const MATCHING = `SELECT entries.*, shares.path AS owner
  FROM entry_words CROSS JOIN entries ON entries.number = entry_words.rowid CROSS JOIN shares ON shares.number = share
  WHERE entry_words MATCH @match AND state = @state AND size BETWEEN @least AND @most
    AND (@types = '[]' OR entries.kind IN (SELECT value FROM json_each(@types))
      OR entries.kind = 'file' AND EXISTS (SELECT 1 FROM json_each(@extensions) WHERE entries.name LIKE '%.' || value))
  LIMIT ${2 * MAX_HITS_PER_SHELF}`

/** The best hits of one index. Ranking every match of a common word would be slow, so likelier kinds are tried first. */
export async function bestMatches(
  store: Store,
  circle: number,
  state: State,
  query: Query,
): Promise<Match[]> {
  const anyShare = 'SELECT 1 FROM shares WHERE origin IN (?, ?) AND circle = ? AND state = ? LIMIT 1'
  const origins = state === 'cached' ? ['cached', 'cached'] : ['shared', 'downloaded']
  if (!wantsItems(query) || !store.get(anyShare, ...origins, circle, state)) return []

  const { groups, excluded, types } = query
  const [least, most] = query.size ?? [0, Number.MAX_SAFE_INTEGER]
  const extensions = extensionsOf(query)
  const conditions = [`scope: ${scopeOf(circle, state === 'cached')}`]
  // An extension is a word of the name, so the index narrows the search before any row is read.
  if (extensions.length > 0 && !types.includes('file') && !types.includes('folder'))
    conditions.push(`name: (${extensions.map((ending) => `"${indexedWords(ending)}"`).join(' OR ')})`)
  const matching = (...more: string[]): Promise<Match[]> =>
    store.query<Match>(MATCHING, {
      match: without([...conditions, ...more].join(' AND '), excluded, '{name context}'),
      state,
      least,
      most,
      types: JSON.stringify(types),
      extensions: JSON.stringify(extensions),
    })

  const whole = expressionOf(groups, ({ words }) => [`"${words}"`])
  const starts = expressionOf(groups, ({ words, isExact }) => [`"${words}"${isExact ? '' : '*'}`])
  const rows = await (groups.length > 0 ? matching(`name: (${whole})`) : matching())
  if (groups.length > 0 && rows.length < MAX_HITS_PER_SHELF) {
    const wider = [`name: (${starts})`, `{name context}: (${starts})`].map((tier) => matching(tier))
    rows.push(...(await Promise.all(wider)).flat())
  }
  return [...new Map(rows.map((row) => [row.number, row])).values()]
    .map((row) => ({ row, score: scoreOf(listedOf(row), query) }))
    .toSorted((a, b) => b.score - a.score)
    .slice(0, MAX_HITS_PER_SHELF)
    .map(({ row }) => row)
}
