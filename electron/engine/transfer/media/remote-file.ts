import { LRUCache } from 'lru-cache'
import { UserError } from '../../../../shared/errors.ts'
import type { Item } from '../../../../shared/items.ts'
import type { Wanted } from '../../catalog/index.ts'
import { fromHex } from '../../lib/hex.ts'
import { areLeavesOf, leavesIn, leavesOf, PIECE_BYTES } from '../../lib/merkle.ts'
import { unlessAborted } from '../../lib/waiting.ts'
import { leavesProtocol } from '../messages.ts'
import type { CircleParts } from '../parts.ts'
import { contentKey } from '../swarm/fetch.ts'

const DIAL_DEADLINE_MS = 3000
const LEAVES_DEADLINE_MS = 8000
const PIECES_REMEMBERED = 16

export type Refusal = 'missing' | 'silent' | 'wrong'

const REFUSALS: Record<Refusal, string> = {
  missing: 'no longer has it',
  silent: 'is not answering',
  wrong: 'sent data that does not match it',
}

/**
 * A file that is read from members without being downloaded. It is asked of one of them at a time, so that as few as
 * possible learn what the user looks at.
 */
export class RemoteFile {
  readonly id: Uint8Array
  readonly size: number
  readonly content: string
  /** Blocks that are on their way. */
  readonly asked = new Set<number>()
  holder: string | undefined
  readonly #parts: CircleParts
  #wanted: Wanted
  readonly #refusals = new Map<string, Refusal>()
  readonly #reported = new Set<string>()
  /** By holder and piece. */
  readonly #leaves = new LRUCache<string, Promise<Uint8Array | Refusal>>({ max: PIECES_REMEMBERED })

  constructor(parts: CircleParts, item: Item) {
    this.#parts = parts
    this.#wanted = { item, hints: [], isPrivate: true }
    this.id = fromHex(item.id)
    this.size = item.size
    this.content = contentKey(this.id, this.size)
  }

  /** Takes the holders of a link that it is opened by. One that has gone since the last time is not presumed. */
  hint(hints: string[]): void {
    if (hints.length > 0) this.#wanted = { ...this.#wanted, hints }
    if (this.holder !== undefined && !this.#parts.circle.isOnline(this.holder)) this.holder = undefined
    this.forgetRefusals()
  }

  forgetRefusals(): void {
    if (this.#refusals.size > 0) this.#leaves.clear()
    this.#refusals.clear()
  }

  /** Sets `holder` to a member who has the piece at `offset`, or fails with why there is none. */
  async findHolder(offset: number, signal: AbortSignal): Promise<void> {
    if (await this.#askInTurn(offset, signal)) return
    const deadline = AbortSignal.any([signal, AbortSignal.timeout(DIAL_DEADLINE_MS)])
    await unlessAborted(this.#parts.holders.connect(this.#wanted), deadline, undefined)
    if (!(await this.#askInTurn(offset, signal))) throw this.#giveUp()
  }

  /** The leaf hashes of the piece at `offset`, checked against the file's id. */
  leavesAt(peerId: string, offset: number): Promise<Uint8Array | Refusal> {
    const piece = Math.floor(offset / PIECE_BYTES)
    const key = `${peerId} ${piece}`
    const leaves = this.#leaves.get(key) ?? this.#askForLeaves(peerId, piece)
    this.#leaves.set(key, leaves)
    return leaves
  }

  /** Nothing, if the block is right. */
  async faultOf(peerId: string, offset: number, data: Uint8Array): Promise<Refusal | undefined> {
    const leaves = await this.leavesAt(peerId, offset)
    if (typeof leaves === 'string') return leaves
    return leavesOf(data).equals(leavesIn(leaves, offset % PIECE_BYTES, data.length)) ? undefined : 'wrong'
  }

  refusedBy(peerId: string, refusal: Refusal): void {
    if (this.holder === peerId) this.holder = undefined
    if (!this.#refusals.has(peerId)) this.#refusals.set(peerId, refusal)
    if (refusal !== 'wrong' || this.#reported.has(peerId)) return
    this.#reported.add(peerId)
    this.#parts.swarm.reportWrongBytes(peerId, this)
  }

  async #askInTurn(offset: number, signal: AbortSignal): Promise<boolean> {
    const { listed, swarm } = this.#parts
    for await (const group of listed.askingOrder(this.#wanted)) {
      for (const peerId of group()) {
        if (this.#refusals.has(peerId) || swarm.isDropped(peerId)) continue
        const leaves = await unlessAborted(this.leavesAt(peerId, offset), signal, undefined)
        signal.throwIfAborted()
        if (typeof leaves === 'string') this.refusedBy(peerId, leaves)
        else this.holder ??= peerId
        if (this.holder !== undefined) return true
      }
    }
    signal.throwIfAborted()
    return false
  }

  async #askForLeaves(peerId: string, piece: number): Promise<Uint8Array | Refusal> {
    const { id, size } = this
    const reply = await this.#parts.circle
      .ask(peerId, leavesProtocol, { id, size, piece }, AbortSignal.timeout(LEAVES_DEADLINE_MS))
      .catch(() => undefined)
    if (!reply) return reply === null ? 'missing' : 'silent'
    return areLeavesOf({ id, size, piece }, reply) ? reply.leaves : 'wrong'
  }

  /** The next reader asks everyone afresh. */
  #giveUp(): UserError {
    const { circle } = this.#parts
    const { item, hints } = this.#wanted
    const asked = [...this.#refusals].filter(
      ([peerId, refusal]) => refusal !== 'missing' || hints.includes(peerId),
    )
    const peerId = asked[0]?.[0] ?? hints.find((hint) => hint !== circle.peerId)
    const refusal = asked[0]?.[1]
    this.forgetRefusals()
    const cannot = `Cannot open "${item.name}".`
    if (peerId === undefined) return new UserError(`${cannot} Nobody who is online has it.`)
    const isThere = refusal !== undefined && circle.isOnline(peerId)
    return new UserError(
      `${cannot} ${isThere ? `${circle.members.nameOf(peerId)} ${REFUSALS[refusal]}.` : circle.absenceOf(peerId)}`,
    )
  }
}
