import type { Taking, Upload } from '../../../../shared/api/uploads.ts'
import { itemKey, type Item } from '../../../../shared/items.ts'
import type { CircleParts } from '../parts.ts'
import { Meter } from '../rates.ts'

const ACTIVE_MS = 3000
const LISTED_MS = 600_000
const MAX_FILES_LISTED = 50

class Tally {
  readonly #meter = new Meter()
  #bytes = 0
  #activeAt = 0

  add(bytes: number): void {
    this.#meter.add(bytes)
    this.#bytes += bytes
    this.#activeAt = Date.now()
  }

  get figures(): Taking {
    const isActive = Date.now() - this.#activeAt < ACTIVE_MS
    const bytesPerSecond = isActive ? Math.round(this.#meter.perSecond()) : 0
    return { bytes: this.#bytes, bytesPerSecond, isActive, activeAt: this.#activeAt }
  }
}

/** A stretch of a reply. A range that was refused has no file. */
export interface Sent {
  readonly file: Item | undefined
  readonly bytes: number
}

interface Taker {
  readonly tally: Tally
  /** In the order in which they were begun. */
  readonly files: Map<string, { file: Item; tally: Tally }>
  name: string
}

function isOld({ figures }: Tally): boolean {
  return Date.now() - figures.activeAt > LISTED_MS
}

/** Who has taken what in the last minutes. */
export class UploadList {
  readonly #parts: CircleParts
  readonly #takers = new Map<string, Taker>()
  readonly #noteQuiet: () => void

  constructor(parts: CircleParts) {
    const { circle, core } = parts
    this.#parts = parts
    circle.lifetime.every(LISTED_MS, 'tidying uploads', () => {
      for (const [peerId, { tally, files }] of this.#takers) {
        for (const [key, file] of files) if (isOld(file.tally)) files.delete(key)
        if (isOld(tally)) this.#takers.delete(peerId)
      }
    })
    this.#noteQuiet = circle.lifetime.coalesced(ACTIVE_MS, 'noting that uploads ended', () => {
      core.changes.notify('uploads')
      if (this.#takers.values().some(({ tally }) => tally.figures.isActive)) this.#noteQuiet()
    })
  }

  has(peerId: string): boolean {
    return this.#takers.has(peerId)
  }

  add(peerId: string, stretches: Sent[]): void {
    const taker: Taker = this.#takers.get(peerId) ?? { tally: new Tally(), files: new Map(), name: '' }
    const { files } = taker
    this.#takers.set(peerId, taker)
    taker.tally.add(stretches.reduce((sum, { bytes }) => sum + bytes, 0))
    for (const { file, bytes } of stretches) {
      if (!file) continue
      const key = itemKey(file)
      const taken = files.get(key) ?? { file, tally: new Tally() }
      taken.tally.add(bytes)
      taker.name = file.name
      if (files.set(key, taken).size > MAX_FILES_LISTED) files.delete(files.keys().next().value!)
    }
    this.#parts.core.changes.notify('uploads')
    this.#noteQuiet()
  }

  all(): Upload[] {
    const { members } = this.#parts.circle
    return [...this.#takers]
      .filter(([, { name }]) => name !== '')
      .map(([peerId, { tally, name, files }]) => ({
        peerId,
        peerName: members.nameOf(peerId),
        name,
        ...tally.figures,
        files: [...files.values()]
          .toReversed()
          .map(({ file: { id, size, name: fileName }, tally: { figures } }) => ({
            id,
            size,
            name: fileName,
            ...figures,
            // Each range is sent with a byte that says so.
            bytes: Math.min(size, figures.bytes),
          })),
      }))
      .toSorted((a, b) => Number(b.isActive) - Number(a.isActive) || a.peerName.localeCompare(b.peerName))
  }
}
