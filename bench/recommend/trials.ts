import { hash } from 'node:crypto'
import { handleOf } from '../../electron/engine/recommend/card.ts'
import { drawOf, EVERYONE, TABLE_SIZE } from '../../electron/engine/recommend/card-set.ts'
import { cardsProtocol } from '../../electron/engine/recommend/messages.ts'
import type { SimulatedPeer } from '../../electron/engine/recommend/testing/simulation.ts'
import { RANKERS, type Ranker } from '../../shared/api/recommend.ts'
import { shuffled, type DataSet } from './data.ts'
import type { Lists } from './metrics.ts'
import type { Replay } from './replay.ts'

const SHILL_BAIT = 49
const SHILL_KEYS_TRIED = 50_000
const SHILL_ITEM = 'the item of the shill'
const MAX_REFRESHES = 20

export interface Served {
  readonly lists: Record<Ranker, Lists>
  /** By user, the bytes of all requests and replies. */
  readonly coldBytes: number[]
  readonly quietBytes: number[]
  /** By user, how many members the cold refresh asked. */
  readonly coldPeers: number[]
}

async function meteredRefresh(
  replay: Replay,
  peer: SimulatedPeer,
): Promise<{ bytes: number; peers: number }> {
  let bytes = 0
  const peers = new Set<string>()
  replay.circle.tap = (message) => {
    bytes += message.bytes.length
    if (message.from !== peer.id) peers.add(message.from)
  }
  await peer.recommender.refresh()
  replay.circle.tap = undefined
  return { bytes, peers: peers.size }
}

/** The first refresh that brings the peer no card. */
async function quietRefresh(replay: Replay, peer: SimulatedPeer): Promise<number> {
  const { cards } = peer.recommender.replica
  for (let count = 1; ; count++) {
    const { revision } = cards
    const { bytes } = await meteredRefresh(replay, peer)
    if (cards.revision === revision || count === MAX_REFRESHES) return bytes
  }
}

/** With everyone online: each ranker's lists after one cold refresh, and what refreshing costs. */
export async function serve(replay: Replay, { testUsers }: DataSet): Promise<Served> {
  const lists = Object.fromEntries(RANKERS.map((ranker) => [ranker, [] as Lists])) as Served['lists']
  const served: Served = { lists, coldBytes: [], quietBytes: [], coldPeers: [] }
  for (const user of testUsers) {
    await replay.visit(user, async (peer) => {
      const { chosenRanker } = peer
      const cold = await meteredRefresh(replay, peer)
      served.coldBytes.push(cold.bytes)
      served.coldPeers.push(cold.peers)
      for (const ranker of RANKERS) lists[ranker].push(await replay.listBy(peer, ranker))
      peer.chosenRanker = chosenRanker
      served.quietBytes.push(await quietRefresh(replay, peer))
    })
  }
  return served
}

/** Half of the members go away, with their tables and shelves, just before the test users come. */
export async function halfOffline(replay: Replay, { testUsers }: DataSet): Promise<Lists> {
  const away = shuffled(replay.members, replay.circle.random).slice(0, replay.members.length / 2)
  for (const peer of away) peer.isOnline = false
  const lists = await replay.lists(testUsers)
  for (const peer of away) peer.isOnline = true
  return lists
}

/** The key that gets into the most of these items' tables, out of many tried. */
function shillKey(replay: Replay, bait: string[]): string {
  const tables = [
    { tag: EVERYONE, cards: replay.members.length },
    ...bait.map((item) => ({ tag: replay.entryOf(item).tag, cards: replay.holdersOf(item).length })),
  ]
  let best = { key: '', tables: -1 }
  for (let attempt = 0; attempt < SHILL_KEYS_TRIED; attempt++) {
    const key = hash('sha256', `shill ${attempt}`)
    const entered = tables.filter(
      ({ tag, cards }) => drawOf(tag, handleOf(key)) * cards < TABLE_SIZE * 2 ** 30,
    )
    if (entered.length > best.tables) best = { key, tables: entered.length }
  }
  return best.key
}

/**
 * The share of users whose top 10 shows a shill's item. The shill picks its key, lists the most popular items with its
 * own, and hands its card to every member and to every test user. It stays in the circle, so this trial comes last.
 */
export async function shillReach(replay: Replay, { downloads, testUsers }: DataSet): Promise<number> {
  const takers = Map.groupBy(downloads, ([, item]) => item)
  const bait = [...takers.keys()]
    .toSorted((a, b) => takers.get(b)!.length - takers.get(a)!.length)
    .slice(0, SHILL_BAIT)
  const shill = replay.circle.add(shillKey(replay, bait))
  shill.neighbours = new Set(replay.members.map(({ id }) => id))
  for (const item of [...bait, SHILL_ITEM]) shill.receive(replay.entryOf(item))
  await shill.recommender.refresh()
  const lists = await replay.lists(testUsers, async (peer) => {
    peer.neighbours.add(shill.id)
    await replay.circle.deliver(shill, peer.id, cardsProtocol, {
      stamps: [],
      cards: [shill.recommender.replica.card!],
    })
  })
  return lists.filter((list) => list.slice(0, 10).includes(SHILL_ITEM)).length / lists.length
}
