import { mkdtemp, rename, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Api } from '../../shared/api/contract.ts'
import { createEngine, type Engine } from '../engine/index.ts'
import { WorkerPool, workerUrl } from '../engine/store/index.ts'
import { CIRCLE_NAME, FIRST_MEMBERS, LATER_MEMBERS, VISITOR, type SampleMember } from './members.ts'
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
  /** Settles once the later members, the photos, the topics and the crawl are there too. The demo opens before that. */
  readonly filled: Promise<unknown>
  /** Stops every peer and deletes all that the demo wrote. */
  readonly stop: () => Promise<void>
}

interface Member {
  readonly sample: SampleMember
  readonly engine: Engine
  readonly profileDir: string
  /** Generates a top folder of the samples, unless that has begun already, and shares it. */
  readonly share: (circle: string, folder: string) => Promise<void>
  readonly addLater: () => Promise<unknown>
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

async function download(api: Api, link: string): Promise<void> {
  const { number } = await api.downloads.add({ link })
  await api.downloads.finished({ number }, { signal: AbortSignal.timeout(DOWNLOAD_DEADLINE_MS) })
}

/** Nothing is written straight to a database: the histories come from real downloads. `links` gains what they share. */
async function shareAndTake(members: Member[], circle: string, links: Map<string, string>): Promise<void> {
  await allOf(
    members.map(async ({ engine, sample, share }) => {
      await allOf(sample.shares.map((folder) => share(circle, folder)))
      for (const [path, link] of await linksOn(engine.api)) links.set(path, link)
    }),
  )
  await allOf(
    members.map(async ({ engine: { api }, sample }) => {
      await allOf(sample.takes.map((path) => download(api, links.get(path) ?? '')))
      await api.recommend.refresh({})
    }),
  )
}

export async function startDemo(): Promise<Demo> {
  const root = await mkdtemp(join(tmpdir(), 'shelfmate-demo-'))
  const running: (Engine | Site)[] = []
  let starting: Promise<Member[]> | undefined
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
    const { adds = [] } = sample
    const aside = (path: string): string => join(home, basename(path))
    const share = async (circle: string, folder: string): Promise<void> => {
      await (written.get(folder) ?? write(folder))
      for (const later of adds.filter((one) => one.startsWith(`${folder}/`)))
        await rename(join(home, later), aside(later))
      const path = join(home, folder)
      await engine.api.shelf.share({ circle, path })
      await engine.api.shelf.indexed({ circle, path })
    }
    return {
      sample,
      engine,
      profileDir,
      share,
      addLater: () => allOf(adds.map((path) => rename(aside(path), join(home, path)))),
    }
  }
  const stop = async (): Promise<void> => {
    try {
      await Promise.allSettled([samples.close(), starting])
      await allOf(running.splice(0).map((part) => part.stop()))
    } finally {
      await rm(root, { recursive: true, force: true })
    }
  }

  try {
    const first = await allOf([VISITOR, ...FIRST_MEMBERS].map(startMember))
    const [visitor, ...others] = first as [Member, ...Member[]]
    const { api } = visitor.engine
    const { id: circle } = await api.circles.create({ name: CIRCLE_NAME })
    const links = new Map<string, string>()
    const admit = async (members: Member[]): Promise<void> => {
      for (const { engine } of members) await engine.api.circles.join(await api.circles.invite({ circle }))
    }
    await admit(others)
    await shareAndTake(first, circle, links)
    await api.recommend.refresh({})
    const site = await serveSite()
    running.push(site)

    const addTheRest = async (): Promise<void> => {
      const later = await (starting = allOf(LATER_MEMBERS.map(startMember)))
      await admit(later)
      await allOf([
        shareAndTake(later, circle, links),
        ...[...later, ...first].flatMap(({ sample, share }) =>
          sample.photos ? [share(circle, sample.photos)] : [],
        ),
      ])
      await allOf(first.map(({ addLater }) => addLater()))
      await samples.close()
      await api.recommend.refresh({ circle })
    }
    const cook = others.find(({ sample }) => sample.shares.includes('Recipes'))!
    const filled = allOf([addTheRest(), teachAndCrawl(api, site), publishTopic(cook.engine.api)])
    // It fails when the visitor leaves early or deletes the topic, and the engine logs any other cause.
    filled.catch(() => {})
    return { engine: visitor.engine, profileDir: visitor.profileDir, filled, stop }
  } catch (error) {
    await stop()
    throw error
  }
}
