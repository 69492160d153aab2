import { execFileSync } from 'node:child_process'
import { cpSync, globSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { spread } from '../../electron/engine/lib/random.ts'
import { cpuSeconds, flushDisks, peakMegabytes, seconds, touchMemory } from '../transfer/measure.ts'
import { withNodes, type Node } from '../transfer/nodes.ts'
import { documentSet, type SampleWords } from './documents-set.ts'
import type { Figure } from './part.ts'

/** Recoll's work on stems and spelling is left out, and it does not lower its priority. It stores the text, as Shelfmate does. */
const RECOLL_SETTINGS =
  'noaspell = 1\nindexstemminglanguages =\nidxflushmb = 200\nidxniceprio = 0\nloglevel = 1'
/** The fastest counts: its own choice, and two others. */
const RECOLL_THREADS = [
  'thrQSizes = 0',
  'thrQSizes = 4 4 4\nthrTCounts = 2 2 1',
  'thrQSizes = 8 8 8\nthrTCounts = 4 2 1',
]

/** Its filters need the system's Python. */
const SYSTEM_ENV = { ...process.env, PATH: `/usr/bin:${process.env['PATH']}` }

const megabytesOf = (paths: string[]): string =>
  `${Math.round(paths.reduce((sum, path) => sum + statSync(path).size, 0) / 1e6)} MB`

/** Of this process's children that have ended, and theirs. */
function childrenCpuSeconds(): number {
  const [user, system] = readFileSync('/proc/self/stat', 'utf8').split(') ')[1]!.split(' ').slice(13, 15)
  return (Number(user) + Number(system)) / 100
}

async function recoll(folder: string, config: string, threads: string): Promise<number> {
  mkdirSync(config)
  writeFileSync(join(config, 'recoll.conf'), `topdirs = ${folder}\n${RECOLL_SETTINGS}\n${threads}\n`)
  flushDisks()
  return seconds(() => execFileSync('recollindex', ['-c', config], { stdio: 'ignore', env: SYSTEM_ENV }))
}

function recollFinds(config: string, { name, words }: SampleWords): boolean {
  const found = execFileSync('recollq', ['-c', config, '-b', ...words], { encoding: 'utf8', stdio: 'pipe' })
  return found.includes(`/${name}\n`)
}

async function shelfmateFinds({ api }: Node, { name, words }: SampleWords): Promise<boolean> {
  return (await api.search.complete({ query: words.join(' ') })).hits.some((hit) => hit.name === name)
}

/** From sharing a folder until all of it can be searched. */
export function shareAndRead({ api }: Node, path: string): Promise<number> {
  flushDisks()
  return seconds(async () => {
    await api.shelf.indexed(await api.shelf.share({ path }))
    await api.descriptions.finished()
  })
}

/** Both index the same files, each with every core. */
export async function documents(scale: number): Promise<Figure[]> {
  const set = await documentSet()
  const originals = spread(globSync(`${set.folder}/*/*`).toSorted(), 2000 * scale)
  const samples = set.samples.filter(({ name }) => originals.some((path) => basename(path) === name))
  return withNodes(async (serve) => {
    const node = await serve('reader')
    const work = dirname(node.profileDir)
    const folder = join(work, 'Documents')
    for (const path of originals)
      cpSync(path, join(folder, relative(set.folder, path)), { preserveTimestamps: true })

    touchMemory()
    const [times, childrenBefore] = [[] as number[], childrenCpuSeconds()]
    for (const [index, threads] of RECOLL_THREADS.entries())
      times.push(await recoll(folder, join(work, `recoll${index}`), threads))
    const recollCpu = (childrenCpuSeconds() - childrenBefore) / times.length
    touchMemory()
    const [cpuBefore, stopWatching] = [cpuSeconds(node.pid), node.watchLoop()]
    const time = await shareAndRead(node, folder)
    const [cpu, delay] = [cpuSeconds(node.pid) - cpuBefore, await stopWatching()]

    let found = 0
    for (const sample of samples) found += Number(await shelfmateFinds(node, sample))
    const foundByRecoll = samples.filter((sample) => recollFinds(join(work, 'recoll0'), sample)).length
    const { total: failed } = await node.api.descriptions.failures({})
    const best = Math.min(...times)
    const indexes = [
      join(node.profileDir, 'cache', 'descriptions.db'),
      join(work, 'recoll0', 'xapiandb', '*'),
    ]
    return [
      [
        `Sharing ${originals.length.toLocaleString('en')} documents (${megabytesOf([...originals])}) until all can be searched`,
        `${time.toFixed(1)} s`,
      ],
      [
        `Recoll, at the best of its settings (${times.map((one) => one.toFixed(1)).join(', ')} s)`,
        `${best.toFixed(1)} s`,
      ],
      ["Shelfmate's speed against Recoll's", `${(best / time).toFixed(2)}x`, '2x'],
      [
        `Of ${samples.length} documents, found by five of their words: Shelfmate, Recoll`,
        `${found}, ${foundByRecoll}`,
      ],
      ['Processor time: Shelfmate, Recoll', `${cpu.toFixed(1)}, ${recollCpu.toFixed(1)} s`],
      ['Documents that Shelfmate could not read', `${failed}`],
      ['The two indexes', indexes.map((pattern) => megabytesOf(globSync(pattern))).join(', ')],
      ["Shelfmate's event-loop delay at p99 and peak memory", `${delay} ms, ${peakMegabytes(node.pid)} MB`],
    ]
  })
}
