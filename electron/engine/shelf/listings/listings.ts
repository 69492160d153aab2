import { join } from 'node:path'
import { decodeMessage, encodeMessage, signFor, type Circle } from '../../network/index.ts'
import type { ShelfParts } from '../parts.ts'
import type { Scanners } from '../scan/scanners.ts'
import type { ShareScanner } from '../scan/share-scanner.ts'
import type { PendingFile } from '../scan/unsettled.ts'
import type { Copy } from '../view.ts'
import {
  chunkBody,
  digestsIn,
  headBody,
  listingProtocol,
  partOf,
  UNNAMED,
  type ListingHead,
  type PartAsked,
  type SignedPart,
} from './format.ts'

/** A reply takes no further part once it holds this much. */
const REPLY_BYTES = 2 ** 16

interface KeptAt {
  readonly share: number | null
  readonly path: string | null
}

/** Serves the listings of own folders, signed on request, and the owners' listings of downloaded ones. */
export class Listings {
  readonly #parts: ShelfParts
  readonly #scanners: Scanners

  constructor(parts: ShelfParts, scanners: Scanners) {
    this.#parts = parts
    this.#scanners = scanners
  }

  attach(circle: Circle): void {
    circle.answer(listingProtocol, (asked) => this.read(circle, asked))
  }

  /** Answers the first of the parts asked for, all as of one moment at which no scan was part of the way through. */
  async read(circle: Circle, asked: PartAsked[]): Promise<(SignedPart | null)[]> {
    const first = asked[0] && this.#newest(circle.number, asked[0][0])
    if (first?.nonce && first.scan !== 'first') await this.#parts.chunks.prepare(first)
    const scanner = first && this.#scannerAround(first)
    if (scanner && !(await scanner.whenWhole())) return []
    const reply: (SignedPart | null)[] = []
    let bytes = 0
    for (const [id, part] of asked) {
      // One folder can be in two shares, and only the first has been waited for.
      const folder = this.#newest(circle.number, id, first?.share)
      // A large folder may take long, so it waits to be the first of a request.
      if (
        folder?.nonce &&
        folder.number !== first?.number &&
        reply.length > 0 &&
        this.#parts.chunks.isLarge(folder)
      )
        break
      const signed = folder && (folder.nonce ? this.#signed(circle, folder, part) : this.#kept(folder, part))
      reply.push(signed ?? null)
      if ((bytes += signed?.body.length ?? 0) >= REPLY_BYTES) break
    }
    return reply
  }

  /** The version that would be served. While a change is being scanned it is one more, so that no older copy passes for it. */
  versionOf(circle: number, id: Uint8Array): number | undefined {
    const folder = this.#newest(circle, id)
    return folder && folder.version + Number(this.#scannerAround(folder)?.isWhole === false)
  }

  /** The same for a follower. Until it has been looked through, a share may be as a restored profile remembers it. */
  async checkedVersionOf(circle: number, id: Uint8Array): Promise<number | undefined> {
    const folder = this.#newest(circle, id)
    const scanner = folder && this.#scannerAround(folder)
    return !scanner || (await scanner.whenChecked()) ? this.versionOf(circle, id) : undefined
  }

  /** Stores an owner's listing for the download saved at `path`. One subfolder's newer listing would not fit the rest. */
  keepHead(at: KeptAt, id: Uint8Array, head: ListingHead, { body, signature }: SignedPart): void {
    const { store, shares } = this.#parts
    if (shares.get(at.share)?.path !== at.path) return
    const outdated =
      'DELETE FROM listings WHERE share = ? AND id = ? AND part NOT IN (SELECT value FROM json_each(?))'
    store.run(outdated, at.share, id, JSON.stringify(digestsIn(head).map(partOf)))
    store.run('INSERT INTO listings VALUES (?, ?, 0, ?, ?, ?)', at.share, id, head.version, body, signature)
  }

  keepChunk(at: KeptAt, id: Uint8Array, part: number, { body }: SignedPart): void {
    const { store, shares } = this.#parts
    if (shares.get(at.share)?.path === at.path)
      store.run(`REPLACE INTO listings VALUES (?, ?, ?, 0, ?, x'')`, at.share, id, part, body)
  }

  forget(share: number | null, id: Uint8Array): void {
    this.#parts.store.run('DELETE FROM listings WHERE share = ? AND id = ?', share, id)
  }

  #scannerAround({ origin, scan, share }: Copy): ShareScanner | undefined {
    return origin === 'shared' && scan !== 'first' ? this.#scanners.get(share) : undefined
  }

  #newest(circle: number, id: Uint8Array, preferredShare?: number): Copy | undefined {
    const copies = this.#parts.view
      .shelved(circle, id, null)
      .flatMap((copy) => {
        const version = copy.nonce ? Math.max(copy.version, copy.least_version) : this.#keptVersion(copy)
        return version === undefined ? [] : [{ ...copy, version }]
      })
      .toArray()
    const rank = (copy: Copy): number =>
      copy.share === preferredShare ? Infinity : copy.scan === 'first' ? -1 : copy.version
    return copies.reduce<Copy | undefined>(
      (best, copy) => (best && rank(best) >= rank(copy) ? best : copy),
      undefined,
    )
  }

  /** The owner's listing names every file, so a copy with a part kept back has none to offer. */
  #keptVersion({ share, id, disk_path }: Copy): number | undefined {
    const { store } = this.#parts
    const keptBack = `SELECT 1 FROM left_out INDEXED BY left_out_kept_back
                      WHERE share = ? AND line IS NOT NULL AND instr(disk_path, ?) = 1 LIMIT 1`
    if (store.count(keptBack, share, join(disk_path, '/')) > 0) return undefined
    return store.get<Copy>('SELECT version FROM listings WHERE share = ? AND id = ? AND part = 0', share, id)
      ?.version
  }

  #kept(folder: Copy, part: number): SignedPart | undefined {
    const sql = 'SELECT body, signature FROM listings WHERE share = ? AND id = ? AND part = ?'
    const signed = this.#parts.store.get<SignedPart>(sql, folder.share, folder.id, part)
    if (!signed || this.#parts.keepBack.in(folder.circle).isEmpty) return signed
    const { entries, pending = [] }: Pick<ListingHead, 'entries' | 'pending'> = decodeMessage(
      part === 0 ? headBody : chunkBody,
      signed.body,
    )
    const names = [...entries.map(([, , , name]) => name), ...pending.map(([name]) => name)]
    return names.some((name) => this.#isKeptBack(folder, name)) ? undefined : signed
  }

  #isKeptBack({ circle, disk_path, path }: Copy, name: string): boolean {
    return this.#parts.keepBack
      .in(circle)
      .hides({ disk_path: join(disk_path, name), path: `${path}/${name}` })
  }

  // Until its first scan is over, nearly all of a share is pending.
  #signed(circle: Circle, folder: Copy, part: number): SignedPart | undefined {
    const { chunks } = this.#parts
    if (folder.scan === 'first') return undefined
    if (part > 0) {
      const body = chunks.bodyOf(folder, part)
      return body && { body, signature: new Uint8Array() }
    }
    const body = encodeMessage(headBody, {
      owner: circle.privateKey.publicKey.raw,
      version: folder.version,
      name: folder.name,
      ...chunks.contentsOf(folder),
      ...this.#pending(circle, folder),
    })
    return { body, signature: signFor(circle, 'listing', body) }
  }

  #pending(circle: Circle, folder: Copy): Pick<ListingHead, 'pending' | 'isPartial'> {
    const files = this.#scanners.get(folder.share)?.pendingIn(folder.number) ?? []
    const shared = files.filter(([name]) => !this.#isKeptBack(folder, name))
    // Until it is hashed, a file cannot be told from a copy of a private download, so such a name is not given.
    const pending = shared.map(([name, isChanging]): PendingFile => [
      this.#parts.records.isWithheldName(name, circle.id) ? UNNAMED : name,
      isChanging,
    ])
    const isPartial = folder.scan === 'stopped'
    return { ...(pending.length > 0 && { pending }), ...(isPartial && { isPartial }) }
  }
}
