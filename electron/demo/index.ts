import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Api } from '../../shared/api/contract.ts'
import { createEngine, type Engine } from '../engine/index.ts'
import { WorkerPool, workerUrl } from '../engine/store/index.ts'
import { CIRCLE_NAME, PEERS, VISITOR, type SampleMember } from './members.ts'
import type * as Samples from './samples.worker.ts'
import { serveSite, type Site } from './samples/site.ts'
import { publishTopic, teachAndCrawl } from './topics.ts'

const DOWNLOAD_DEADLINE_MS = 60_000
/** As far above this source as above its bundle. */
const CLIPS_DIR = '../../resources/demo'

/** A circle of sample peers in this process, reachable from this machine only. */
export interface Demo {
  /** The visitor's engine and profile. */
  readonly engine: Engine
  readonly profileDir: string
  /** Settles once the photos, the topics and the crawl are there too. The demo opens before that. */
  readonly filled: Promise<unknown>
  /** Stops every peer and deletes all that the demo wrote. */
  readonly stop: () => Promise<void>
}

interface Member {
  readonly sample: SampleMember
  readonly engine: Engine
  readonly profileDir: string
  /** Generates a top folder of the samples, unless that has begun already, and shares it. */
  readonly share: (folder: string) => Promise<void>
}

/** Unlike Promise.all, leaves nothing running when it fails, so that cleaning up cannot race with it. */
async function allOf<Result>(work: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(work)
  return Promise.all(work)
}

/** The path and link of every file and folder on the own shelf. */
async function linksOn(api: Api, folder?: string): Promise<[string, string][]> {
  const { rows } = await api.shelf.browse({ folder })
  const below = await allOf(rows.filter(({ kind }) => kind === 'folder').map(({ id }) => linksOn(api, id)))
  return [...rows.map(({ path, link }): [string, string] => [path, link]), ...below.flat()]
}

async function shareSamples({ engine, sample, share }: Member): Promise<[string, string][]> {
  await allOf(sample.shares.map(share))
  return linksOn(engine.api)
}

async function download(api: Api, link: string): Promise<void> {
  const { number } = await api.downloads.add({ link })
  await api.downloads.finished({ number }, { signal: AbortSignal.timeout(DOWNLOAD_DEADLINE_MS) })
}

/** Nothing is written straight to a database: the histories come from real downloads. */
async function playHistory(visitor: Member, peers: Member[]): Promise<void> {
  await visitor.engine.api.circles.create({ name: CIRCLE_NAME })
  for (const peer of peers) await peer.engine.api.circles.join(await visitor.engine.api.circles.invite({}))

  const links = new Map((await allOf([visitor, ...peers].map(shareSamples))).flat())
  const take = async ({ engine, sample }: Member): Promise<void> => {
    await allOf(sample.takes.map((path) => download(engine.api, links.get(path) ?? '')))
    await engine.api.recommend.refresh({})
  }
  await allOf(peers.map(take))
  await take(visitor)
}

export async function startDemo(): Promise<Demo> {
  const root = await mkdtemp(join(tmpdir(), 'shelfmate-demo-'))
  const running: (Engine | Site)[] = []
  const samples = new WorkerPool<typeof Samples>(workerUrl('samples', import.meta.url), 1)
  const clipsDir = join(dirname(fileURLToPath(import.meta.url)), CLIPS_DIR)

  const startMember = async (sample: SampleMember): Promise<Member> => {
    const home = join(root, sample.name.replace('Demo: ', ''))
    const profileDir = join(home, 'profile')
    const write = (folder: string): Promise<void> => samples.run('writeSamples', { home, folder, clipsDir })
    // They are generated while the engines start and join. A failure is reported when the folder is shared.
    const written = new Map(sample.shares.map((folder) => [folder, write(folder)]))
    void Promise.allSettled(written.values())
    const engine = await createEngine({
      profileDir,
      downloadsDir: join(home, 'Downloads'),
      port: 0,
      localOnly: true,
    })
    running.push(engine)
    await engine.api.settings.update({ name: sample.name })
    const share = async (folder: string): Promise<void> => {
      await (written.get(folder) ?? write(folder))
      await engine.api.shelf.indexed(await engine.api.shelf.share({ path: join(home, folder) }))
    }
    return { sample, engine, profileDir, share }
  }
  const stop = async (): Promise<void> => {
    try {
      await samples.close()
      await allOf(running.splice(0).map((part) => part.stop()))
    } finally {
      await rm(root, { recursive: true, force: true })
    }
  }

  try {
    const members = await allOf([VISITOR, ...PEERS].map(startMember))
    const [visitor, ...peers] = members as [Member, ...Member[]]
    await playHistory(visitor, peers)
    const site = await serveSite()
    running.push(site)
    const cook = peers.find(({ sample }) => sample.shares.includes('Recipes'))!
    const photos = allOf(
      members.flatMap(({ sample, share }) => (sample.photos ? [share(sample.photos)] : [])),
    )
    const filled = allOf<unknown>([
      photos.then(() => samples.close()),
      teachAndCrawl(visitor.engine.api, site),
      publishTopic(cook.engine.api),
    ])
    // It fails when the visitor leaves early or deletes the topic, and the engine logs any other cause.
    filled.catch(() => {})
    return { engine: visitor.engine, profileDir: visitor.profileDir, filled, stop }
  } catch (error) {
    await stop()
    throw error
  }
}
