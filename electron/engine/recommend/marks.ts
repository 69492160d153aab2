import type { NamedItem } from '../catalog/index.ts'
import type { Store } from '../store/index.ts'

/** The oldest plays are forgotten. */
const MAX_PLAYED = 500

interface Values {
  readonly dismissed: NamedItem
  /** By the tag of the download itself, whatever works it holds. */
  readonly forgotten: NamedItem
  /** `plays` counts its songs or episodes that were played to their end. */
  readonly played: NamedItem & { readonly plays: number; readonly at: number }
  readonly creator: { readonly name: string }
  readonly genre: { readonly name: string }
}
export type Mark = keyof Values

/** What the user has said of items, artists and genres in one circle, each oldest first. None of it is ever sent. */
export class Marks {
  /** Grows with every change. */
  revision = 0
  readonly #store: Store
  readonly #circle: number
  readonly #marks: { [Name in Mark]: Map<string, Values[Name]> } = {
    dismissed: new Map(),
    forgotten: new Map(),
    played: new Map(),
    creator: new Map(),
    genre: new Map(),
  }

  constructor(store: Store, circle: number) {
    this.#store = store
    this.#circle = circle
    const sql = 'SELECT mark, tag, item FROM item_marks WHERE circle = ? ORDER BY rowid'
    for (const { mark, tag, item } of store.all<{ mark: Mark; tag: string; item: string }>(sql, circle))
      this.#marks[mark].set(tag, JSON.parse(item) as never)
  }

  of<Name extends Mark>(mark: Name): ReadonlyMap<string, Values[Name]> {
    return this.#marks[mark]
  }

  /** With no value, it takes the mark away. */
  set<Name extends Mark>(mark: Name, tag: string, value: Values[Name] | undefined): void {
    const [store, key, marked] = [this.#store, [this.#circle, mark, tag] as const, this.#marks[mark]]
    store.durably(() =>
      value
        ? store.run('REPLACE INTO item_marks VALUES (?, ?, ?, ?)', ...key, JSON.stringify(value))
        : store.run('DELETE FROM item_marks WHERE circle = ? AND mark = ? AND tag = ?', ...key),
    )
    this.revision++
    marked.delete(tag)
    if (value) marked.set(tag, value)
    if (mark === 'played' && marked.size > MAX_PLAYED) this.set(mark, marked.keys().next().value!, undefined)
  }
}
