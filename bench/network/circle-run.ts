import { setTimeout as sleep } from 'node:timers/promises'
import { Publications } from '../../electron/engine/exchange/topics/publications.ts'
import { randomFrom, shuffle } from '../../electron/engine/filter/learn/random.ts'
import { mean } from '../../electron/engine/filter/learn/sparse.ts'
import { keepPages } from '../../electron/engine/search/testing/pages.ts'
import { dealOut, type Story } from './corpus.ts'
import { Crowd, inParallel, pick, type Member } from './crowd.ts'
import {
  findByName,
  isFoundByLink,
  Queries,
  shareRareFile,
  withoutHints,
  type Holding,
  type RareFile,
} from './trials.ts'

/** An engine gets through so many in about three minutes. Here they are run back to back. */
const TRADING_ROUNDS = 5
const GONE = 0.3

export interface Options {
  readonly seed: number
  readonly queries: number
  readonly files: number
  readonly idle: number
}

/** Publishes without training a filter, which plays no part in being found. */
async function stock({ member: { engine, circle }, stories }: Holding): Promise<void> {
  for (const [name, pages] of Map.groupBy(stories, ({ topic }) => topic)) {
    const { id } = await engine.api.topics.create({ name })
    keepPages(engine.parts, id, pages)
    const publication = { name, category: null, keywords: '', words: [], examples: [] }
    new Publications(engine.parts.core).publish(circle.number, id, publication)
  }
}

async function stateOf(members: Member[]): Promise<Record<string, string>> {
  const average = async (of: (member: Member) => number | Promise<number>): Promise<string> =>
    mean(await Promise.all(members.map(async (member) => of(member)))).toFixed(0)
  return {
    connections: await average(({ circle }) => circle.node.getConnections().length),
    'members remembered': await average(({ circle }) => circle.members.count()),
    'DHT contacts': await average(async ({ circle }) => (await circle.dht.size()).contacts),
    'DHT records kept for others': await average(async ({ circle }) => (await circle.dht.size()).records),
    'summaries held': await average(({ overlay }) => overlay.held.all().length),
    'KB of summaries': await average(({ overlay }) =>
      overlay.held.all().reduce((sum, { summary }) => sum + summary.signed.body.length / 1000, 0),
    ),
  }
}

/** Builds a circle of so many peers and measures it. It yields a note after each step, and returns the figures. */
export async function* measureCircle(
  stories: Story[],
  peers: number,
  options: Options,
): AsyncGenerator<string, Record<string, string>> {
  const random = randomFrom(options.seed + peers)
  const crowd = new Crowd()
  const figures: Record<string, string> = {}
  const record = (found: Record<string, string>, suffix = ''): string => {
    for (const [name, value] of Object.entries(found)) figures[name + suffix] = value
    return `measured${suffix} ${JSON.stringify(found)}`
  }
  const bytes = (): number =>
    mean(crowd.up.map(({ circle }) => circle.traffic().sent + circle.traffic().received))
  const stranger = ({ holder }: RareFile): Member => {
    const others = crowd.up.filter((member) => member !== holder)
    const far = others.filter(({ circle }) => !circle.isConnected(holder.circle.peerId))
    return pick(far.length > 0 ? far : others, random)
  }

  async function* everyone(note: string, work: (member: Member) => Promise<unknown>): AsyncGenerator<string> {
    for (const waiting = crowd.up; waiting.length > 0; yield note)
      await inParallel(waiting.splice(0, 12), work)
  }

  async function* trials(holdings: Holding[], files: RareFile[], suffix: string): AsyncGenerator<string> {
    const queries = new Queries(holdings)
    for (let asked = 0; asked < options.queries; asked++, yield 'searching') await queries.ask(random)
    yield record(queries.figures(), suffix)

    const held = files.filter(({ holder }) => holder.isUp)
    const counts = { 'at once': 0, further: 0, not: 0, link: 0, bare: 0, moved: 0 }
    for (const file of held) {
      counts[await findByName(stranger(file), file.entry)]++
      counts.link += Number(await isFoundByLink(stranger(file), file.entry.link))
      counts.bare += Number(await isFoundByLink(stranger(file), withoutHints(file.entry.link)))
      await file.holder.move()
      while (file.holder.circle.onlinePeers().length === 0) await sleep(100)
      await file.holder.circle.dht.settled()
      counts.moved += Number(await isFoundByLink(stranger(file), file.entry.link))
      yield 'finding rare files'
    }
    const of = (count: number): string => `${count} of ${held.length}`
    yield record(
      {
        'rare file by name, at once': of(counts['at once']),
        '  with "search further"': of(counts['at once'] + counts.further),
        'rare file by link': of(counts.link),
        '  that names no holder': of(counts.bare),
        '  after its holder moved': of(counts.moved),
      },
      suffix,
    )
  }

  try {
    const holdings: Holding[] = []
    for (const hand of dealOut(stories, peers, random)) {
      holdings.push({ member: await crowd.add(random), stories: hand })
      await stock(holdings.at(-1)!)
      yield 'joining'
    }
    // Half serve the whole circle and half the thinned one, whose holders have then not moved yet.
    const files: RareFile[] = []
    for (const holder of shuffle(crowd.up, random).slice(0, 2 * options.files)) {
      files.push(await shareRareFile(holder, random))
      yield 'sharing'
    }
    const large = (work: (member: Member) => Promise<unknown>) => async (member: Member) =>
      member.overlay.isLarge && work(member)
    yield* everyone(
      'summarising',
      large(({ overlay }) => overlay.own.refresh({ now: true })),
    )
    for (let round = 0; round < TRADING_ROUNDS; round++)
      yield* everyone(
        'trading',
        large(({ overlay }) => overlay.round()),
      )
    yield* everyone('announcing', ({ circle }) => circle.dht.settled())
    yield record({ 'KB to join and settle': (bytes() / 1000).toFixed(0), ...(await stateOf(crowd.up)) })

    const later = files.splice(Math.ceil(files.length / 2))
    yield* trials(holdings, files, '')

    if (options.idle > 0) {
      const [before, start] = [bytes(), performance.now()]
      while (performance.now() - start < 1000 * options.idle) yield await sleep(1000, 'idling')
      yield record({ 'idle KB/s, in and out': ((bytes() - before) / (performance.now() - start)).toFixed(2) })
    }

    const expendable = crowd.up.filter((member) => !later.some(({ holder }) => holder === member))
    await Promise.all(
      shuffle(expendable, random)
        .slice(0, Math.round(GONE * peers))
        .map((member) => member.stop()),
    )
    yield* trials(holdings, later, ', 30% gone')
    return figures
  } finally {
    await crowd.close()
  }
}
