import { hash } from 'node:crypto'
import type { Ranker } from '../../../../shared/api/recommend.ts'
import type { Item } from '../../../../shared/items.ts'
import { decodeMessage, encodeMessage, type Protocol } from '../../network/rpc/messages.ts'
import { tagged, type Tag, type Tagged } from '../cards/card.ts'
import { DEFAULT_PREFERENCES } from '../preferences.ts'
import { Recommender } from '../recommender.ts'
import type { CardStore, Library, Keyring, Taken } from '../environment.ts'
import { Holders } from '../../catalog/holders/holders.ts'
import type { Transport } from '../../catalog/index.ts'

const NO_STORE: CardStore = { saveCards() {}, dropCards() {}, saveNames() {}, dropNames() {} }

/** From 0 up to 1, the same for the same seed (Mulberry32). */
export function seededRandom(seed: number): () => number {
  return () => {
    seed = (seed + 0x6d2b_79f5) | 0
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1)
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61)
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32
  }
}

/** The item that a real shelf makes of a short file with this content. */
export function fileOf(content: string, name = content): Tagged {
  return tagged({ kind: 'file', id: hash('sha256', content), size: Buffer.byteLength(content), name })
}

/** Its signatures have the real size, and all pass. */
function trustingKeyring(signer: string, random: () => number): Keyring {
  return {
    signer,
    sign: () => {
      const signature = new Uint8Array(64)
      for (let index = 0; index < 4; index++) signature[index] = random() * 256
      return signature
    },
    verified: (statements) => Promise.resolve(statements),
    peerIdOf: (key) => key,
  }
}

/** A peer that runs the product's recommender, with a shelf and a cart in memory. */
export class SimulatedPeer implements Library {
  readonly id: string
  readonly recommender: Recommender
  readonly handlers = new Map<string, (request: never, peerId: string) => unknown>()
  readonly blocked = new Set<string>()
  /** Those it keeps a connection to. It can dial any other. */
  neighbours = new Set<string>()
  isOnline = true
  isSharingHistory = true
  chosenRanker: Ranker = DEFAULT_PREFERENCES.ranker
  clockOffsetMs = 0
  /** Newest first. */
  cart: Taken[] = []
  readonly #shared: Tagged[] = []
  readonly #taken = new Set<Tag>()
  readonly #shelf = new Set<string>()

  constructor(circle: SimulatedCircle, keyring: Keyring) {
    this.id = keyring.peerIdOf(keyring.signer)
    const isUp = (peerId: string): boolean => circle.peers.get(peerId)?.isOnline === true
    const transport: Transport = {
      ask: (peerId, protocol, request) => circle.deliver(this, peerId, protocol, request),
      answer: (protocol, handler) => void this.handlers.set(protocol.id, handler),
      onlinePeers: () => [...this.neighbours].filter(isUp),
      isOnline: (peerId) => this.neighbours.has(peerId) && isUp(peerId),
      isBlocked: (peerId) => this.blocked.has(peerId),
      reach: async (peerId) => isUp(peerId),
      now: () => circle.now + this.clockOffsetMs,
      random: circle.random,
    }
    const holders = new Holders(transport, () => undefined)
    this.recommender = new Recommender({
      ...transport,
      holders,
      keyring,
      cardStore: NO_STORE,
      library: this,
      onChange() {},
      inBackground: (work) => void work(),
    })
  }

  share(entry: Tagged): void {
    this.#shared.unshift(entry)
    this.#shelf.add(entry.item.id)
  }

  /** Puts an item in the cart and on the shelf, and tells nobody. */
  receive({ tag, item }: Tagged, source?: SimulatedPeer): Taken {
    const taken = { tag, item, sources: source ? [source.id] : [] }
    this.cart.unshift(taken)
    this.#taken.add(tag)
    this.#shelf.add(item.id)
    return taken
  }

  download(entry: Tagged, source?: SimulatedPeer): Promise<void> {
    return this.recommender.took([this.receive(entry, source)])
  }

  withdraw({ tag }: Tagged): Promise<void> {
    this.cart = this.cart.filter((taken) => taken.tag !== tag)
    this.#taken.delete(tag)
    return this.recommender.replica.publish()
  }

  profile(): readonly Taken[] {
    return this.cart
  }

  shared(): readonly Tagged[] {
    return this.#shared
  }

  holds(item: Item): boolean {
    return this.#shelf.has(item.id)
  }

  offers({ id }: Pick<Item, 'id'>): boolean {
    return this.#shelf.has(id)
  }

  find(item: Item): Item | undefined {
    return this.holds(item) ? item : undefined
  }

  took(tag: Tag): boolean {
    return this.#taken.has(tag)
  }

  isDismissed(): boolean {
    return false
  }

  has(item: Item): boolean {
    return this.holds(item)
  }

  sharesHistory(): boolean {
    return this.isSharingHistory
  }

  ranker(): Ranker {
    return this.chosenRanker
  }
}

/** Peers joined by function calls. Each knows only what messages bring it. */
export class SimulatedCircle {
  readonly peers = new Map<string, SimulatedPeer>()
  readonly random: () => number
  now = Date.now()
  /** While set, every message is encoded, held to its limit, shown to this and decoded, as on a real stream. */
  tap: ((message: { protocol: string; from: string; bytes: Uint8Array }) => void) | undefined
  /** The chance that a request, or its reply, is lost. */
  loss = 0
  #joined = 0

  constructor(seed: number) {
    this.random = seededRandom(seed)
  }

  /** `identity` is a public key in hex, or a keyring that really signs. */
  add(identity: string | Keyring = hash('sha256', `peer ${this.#joined++}`)): SimulatedPeer {
    const peer = new SimulatedPeer(
      this,
      typeof identity === 'string' ? trustingKeyring(identity, this.random) : identity,
    )
    this.peers.set(peer.id, peer)
    return peer
  }

  pick<Entry>(entries: readonly Entry[]): Entry {
    return entries[Math.floor(this.random() * entries.length)]!
  }

  /** Gives each of `peers` connections to `count` others at random, or to all in a smaller circle. */
  connect(count: number, peers = [...this.peers.values()]): void {
    const ids = [...this.peers.keys()]
    for (const peer of peers) {
      peer.neighbours = new Set()
      while (peer.neighbours.size < Math.min(count, ids.length - 1)) {
        const other = this.pick(ids)
        if (other !== peer.id) peer.neighbours.add(other)
      }
    }
  }

  async deliver<Request, Reply>(
    sender: SimulatedPeer,
    peerId: string,
    protocol: Protocol<Request, Reply>,
    request: Request,
  ): Promise<Reply> {
    const receiver = this.peers.get(peerId)
    if (!sender.isOnline || !receiver?.isOnline) throw new Error('The member is offline')
    const asked = this.#carry(protocol.id, sender.id, protocol.request, protocol.maxRequestBytes, request)
    const reply = (await receiver.handlers.get(protocol.id)!(asked as never, sender.id)) as Reply
    return this.#carry(protocol.id, peerId, protocol.reply, protocol.maxReplyBytes, reply)
  }

  #carry<Message>(
    protocol: string,
    from: string,
    schema: Protocol<Message, Message>['request'],
    maxBytes: number,
    message: Message,
  ): Message {
    if (this.loss > 0 && this.random() < this.loss) throw new Error('The message was lost')
    if (!this.tap) return message
    const bytes = encodeMessage(schema, message)
    if (bytes.length > maxBytes) throw new Error(`A message on ${protocol} is over ${maxBytes} bytes`)
    this.tap({ protocol, from, bytes })
    return decodeMessage(schema, bytes)
  }
}
