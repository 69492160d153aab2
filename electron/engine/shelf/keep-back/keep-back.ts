import { homedir } from 'node:os'
import { isAbsolute } from 'node:path'
import type { Circles } from '../../network/index.ts'
import type { Core, SettingsStore, Store } from '../../store/index.ts'
import { fs } from '../../lib/files/user-fs.ts'
import { KeepBackRules, type KeptBack, type Placed } from './rules.ts'
import { identityAt } from '../../lib/files/stamp.ts'

/** In place of a circle's id, for a Never share line. */
const EVERY_CIRCLE = ''

/** A file or folder that was kept back by its full path. Its identity keeps it back when it is moved or renamed. */
interface KeptPath {
  readonly circle: string
  /** For one circle, the path that was unshared. */
  readonly line: string
  /** Empty on a drive that gives none. */
  readonly identity: string
}

export interface Withheld {
  readonly reason: string
  /** The Never share line behind it, if there is one. */
  readonly line?: string
}

const UNSHARED: Withheld = { reason: 'you stopped sharing it. Share it to put it back' }

function byLine(line: string): Withheld {
  return { line, reason: `"${line}" is under Never share in Settings` }
}

/** As people type or paste a path: in quotes, with a tilde, or with the arrows of a folder trail. */
function pathOf(line: string): string {
  return line
    .replace(/^(["'“‘])(.+)["'”’]$/, '$2')
    .replace(/^~(?=[/\\])/, () => homedir())
    .replace(/^\.[/\\]/, '')
    .replace(/\s*[›>]\s*|\s+\/\s+/g, '/')
    .replace(/^Your shelf\//, '')
}

function spellingsOf(line: string, ...others: string[]): KeptBack['lines'] {
  return [...new Set([line, pathOf(line), ...others])].map((spelling) => [line, spelling])
}

/** What only the disk can tell of a line that is a full path: where its links lead, and what is there. */
async function lookUp(line: string): Promise<{ spellings: KeptBack['lines']; kept: KeptPath[] }> {
  const real = isAbsolute(pathOf(line)) ? await fs.promises.realpath(pathOf(line)).catch(() => line) : line
  const spellings = spellingsOf(line, real)
  const paths = spellings.map(([, spelling]) => spelling).filter(isAbsolute)
  const identities = await Promise.all(paths.map(identityAt))
  return { spellings, kept: identities.map((identity) => ({ circle: EVERY_CIRCLE, line, identity })) }
}

/** What the user keeps back: the Never share lines, and what was unshared inside a shared folder. */
export class KeepBack {
  /** The lines hold as typed from the moment they are saved. This settles once they have been looked up on the disk too. */
  whenInForce: Promise<void>
  readonly #store: Store
  readonly #settings: SettingsStore
  readonly #circles: Pick<Circles, 'idOf'>
  readonly #onChange: () => void
  #lines: KeptBack['lines'] = []
  #paths: KeptPath[] = []
  #byIdentity = new Map<string, KeptPath[]>()
  readonly #rules = new Map<number, KeepBackRules>()

  constructor({ store, settings, log }: Core, circles: Pick<Circles, 'idOf'>, onChange: () => void) {
    this.#onChange = onChange
    this.#store = store
    this.#circles = circles
    this.#settings = settings
    const readLines = (): Promise<void> =>
      this.#readLines().catch((err: unknown) => log.warn({ err }, 'recording what is kept back failed'))
    this.whenInForce = readLines()
    settings.on('changed', (keys) => {
      if (keys.includes('excluded')) this.whenInForce = readLines()
    })
  }

  in(circle: number): KeepBackRules {
    let rules = this.#rules.get(circle)
    if (!rules) {
      const id = this.#circles.idOf(circle)
      const unshared = [...new Set(this.#paths.filter((kept) => kept.circle === id).map(({ line }) => line))]
      this.#rules.set(circle, (rules = new KeepBackRules({ lines: this.#lines, unshared })))
    }
    return rules
  }

  unshare(circleId: string, path: string, identity: string): void {
    this.#store.durably(() => this.#write([{ circle: circleId, line: path, identity }]))
  }

  /** Returns whether it had been unshared. */
  reshare(circleId: string, path: string, identity: string): boolean {
    const kept = this.#paths.filter(
      (one) => one.circle === circleId && (one.line === path || (identity && one.identity === identity)),
    )
    if (kept.length > 0) this.#write([], kept)
    return kept.length > 0
  }

  /** For a scan. `identities` are the entry's own, and for the top of a share those of the folders above it too. */
  check(
    circle: { readonly id: string; readonly number: number },
    entry: Placed,
    identities: readonly string[],
  ): Withheld | undefined {
    const rules = this.in(circle.number)
    if (rules.isEmpty) return undefined
    const [identity = ''] = identities
    const lines = rules.linesFor(entry)
    // An editor saves a file as a new one under the old name.
    for (const [line, spelling] of lines.length > 0 ? this.#lines : [])
      if (spelling === entry.disk_path) this.#remember({ circle: EVERY_CIRCLE, line, identity })
    if (lines[0] !== undefined) return byLine(lines[0])

    const unshared = rules.unsharedAround(entry)
    if (unshared === entry.disk_path) this.#remember({ circle: circle.id, line: unshared, identity })
    if (unshared !== undefined) return UNSHARED

    const moved = identities.flatMap((one) => this.#byIdentity.get(one) ?? [])
    const forAll = moved.find((kept) => kept.circle === EVERY_CIRCLE)
    if (forAll) return byLine(forAll.line)
    return entry.path.includes('/') && moved.some((kept) => kept.circle === circle.id) ? UNSHARED : undefined
  }

  async #readLines(): Promise<void> {
    const { excluded } = this.#settings.current
    // The former spellings stay meanwhile, since only they say where links lead.
    this.#lines = [...this.#lines, ...excluded.flatMap((line) => spellingsOf(line))]
    this.#load()
    const found = await Promise.all(excluded.map(lookUp))
    if (excluded !== this.#settings.current.excluded) return
    // They hold from here on, even if a full disk then fails the write.
    this.#lines = found.flatMap(({ spellings }) => spellings)
    this.#forgetRules()
    const lines = new Set(excluded)
    const removed = this.#paths.filter(({ circle, line }) => circle === EVERY_CIRCLE && !lines.has(line))
    const added = found.flatMap(({ kept }) => kept).filter((kept) => this.#isNew(kept))
    this.#write(added, removed)
  }

  #isNew({ circle, line, identity }: KeptPath): boolean {
    const known = this.#byIdentity.get(identity) ?? []
    return identity !== '' && !known.some((kept) => kept.circle === circle && kept.line === line)
  }

  #remember(kept: KeptPath): void {
    if (this.#isNew(kept)) this.#write([kept])
  }

  #write(added: KeptPath[], removed: KeptPath[] = []): void {
    this.#store.transaction(() => {
      for (const { circle, line } of removed)
        this.#store.run('DELETE FROM kept_paths WHERE circle = ? AND line = ?', circle, line)
      for (const { circle, line, identity } of added)
        this.#store.run('REPLACE INTO kept_paths VALUES (?, ?, ?)', circle, line, identity)
    })
    this.#load()
  }

  #forgetRules(): void {
    this.#rules.clear()
    this.#onChange()
  }

  #load(): void {
    this.#paths = this.#store.all<KeptPath>('SELECT * FROM kept_paths')
    this.#byIdentity = Map.groupBy(this.#paths, ({ identity }) => identity)
    this.#byIdentity.delete('')
    this.#forgetRules()
  }
}
