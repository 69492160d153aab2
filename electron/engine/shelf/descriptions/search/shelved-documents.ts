import type { Db } from '../../../lib/databases.ts'
import { describerOf } from '../../../content/describable.ts'
import { openForReading } from '../../../store/in-worker.ts'
import { KeepBackRules, type KeptBack, type Placed } from '../../keep-back/rules.ts'
import { connect, type Files } from '../connection.ts'
import type { ContentId } from '../schema.ts'

/** One circle's shelf at one moment. */
export interface Scope {
  readonly circle: number
  readonly version: number
  readonly keptBack: KeptBack
}

export interface Sampled {
  readonly numbers: ReadonlySet<number>
  readonly oldest: number
  /** In all their texts. */
  readonly words: number
}

const MAX_REMEMBERED_CIRCLES = 8

/** On a worker: which documents a circle may learn of. It remembers its answers for as long as the scope is the same. */
export class ShelvedDocuments {
  readonly #key: string
  readonly #db: Db
  readonly #entryOf = new Map<number, number>()
  readonly #lookUp: (description: number) => number
  #sampled: (Sampled & { key: string }) | undefined

  static readonly #latest = new Map<number, ShelvedDocuments>()

  static in(files: Files, scope: Scope): ShelvedDocuments {
    const latest = ShelvedDocuments.#latest
    const [known, key] = [latest.get(scope.circle), JSON.stringify(scope)]
    if (known && known.#key === key) return known
    if (latest.size >= MAX_REMEMBERED_CIRCLES) latest.clear()
    return latest.set(scope.circle, new ShelvedDocuments(files, scope, key)).get(scope.circle)!
  }

  private constructor(files: Files, { circle, keptBack }: Scope, key: string) {
    this.#key = key
    this.#db = connect(files)
    const rules = new KeepBackRules(keptBack)
    const contentOf = this.#db.prepare<[number], ContentId>(
      'SELECT id, size FROM descriptions WHERE number = ?',
    )
    const copies = openForReading(files.profile).prepare<
      [Uint8Array, number, number],
      Placed & { number: number }
    >('SELECT number, path, disk_path FROM shelved WHERE id = +? AND +size = ? AND +circle = ?')
    this.#lookUp = (description) => {
      const content = contentOf.get(description)
      if (!content) return 0
      // Under a name that is no document's, its text would show that it is on another shelf too.
      for (const copy of copies.iterate(content.id, content.size, circle))
        if (describerOf(copy.path) === 'document' && !rules.hides(copy)) return copy.number
      return 0
    }
  }

  /** The number of one of its entries, or 0 if the circle may learn of none. */
  entryOf(description: number): number {
    let entry = this.#entryOf.get(description)
    if (entry === undefined) this.#entryOf.set(description, (entry = this.#lookUp(description)))
    return entry
  }

  /** The newest of them. */
  sample(size: number): Sampled {
    const key = JSON.stringify([size, this.#db.pragma('data_version', { simple: true })])
    if (this.#sampled?.key === key) return this.#sampled
    const sampled = { key, numbers: new Set<number>(), words: 0, oldest: 0 }
    const sql = 'SELECT number, words FROM descriptions WHERE words IS NOT NULL ORDER BY number DESC'
    for (const [number, words] of this.#db.prepare<[], [number, number]>(sql).raw().iterate()) {
      if (sampled.numbers.size === size) break
      if (this.entryOf(number) === 0) continue
      sampled.numbers.add(number)
      sampled.words += words
      sampled.oldest = number
    }
    return (this.#sampled = sampled)
  }
}
