import { mkdtempSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { largeFile, smallFiles, type Input } from './inputs.ts'
import { flushDisks, median, seconds, verify } from './measure.ts'
import { circle, withNodes } from './nodes.ts'
import { kubo, libtorrent, webtorrent, type Contender } from './rivals.ts'

function shelfmate(cipher: 'tls' | 'noise'): Contender {
  return (source, work) => {
    process.env['SHELFMATE_NOISE_ONLY'] = cipher === 'noise' ? '1' : ''
    return withNodes(async (serve) => {
      const [owner, taker] = await circle(serve, 'owner', 'taker')
      let link = ''
      const index = await seconds(
        async () => ({ link } = await owner.call<{ link: string }>('share', source)),
      )
      flushDisks()
      return { index, transfer: await seconds(() => taker.call('get', link, '--to', join(work, 'out'))) }
    }).finally(() => delete process.env['SHELFMATE_NOISE_ONLY'])
  }
}

const CONTENDERS: Record<string, Contender> = {
  shelfmate: shelfmate('tls'),
  'libtorrent-encrypted': libtorrent('rc4'),
  webtorrent,
  kubo,
  'libtorrent-plain': libtorrent('plain'),
  'shelfmate-noise': shelfmate('noise'),
}

async function timeOnce(
  contender: Contender,
  { path }: Input,
  dir: string,
): Promise<{ index: number; transfer: number }> {
  const work = mkdtempSync(join(dir, 'work-'))
  flushDisks()
  const { index, transfer } = await contender(path, work)
  const flush = await seconds(flushDisks)
  verify(path, join(work, 'out', basename(path)))
  rmSync(work, { recursive: true })
  return { index, transfer: transfer + flush }
}

/** Every contender on both inputs, taking turns so that a noisy moment does not fall on one of them alone. */
export async function race(dir: string, rounds: number, only: string[] | undefined): Promise<void> {
  const contenders = Object.entries(CONTENDERS).filter(([name]) => only?.includes(name) ?? true)
  for (const input of [largeFile(dir, 512), smallFiles(dir)]) {
    const runs: { name: string; index: number; transfer: number }[] = []
    for (let round = 0; round < rounds; round++) {
      for (const [name, contender] of contenders)
        runs.push({ name, ...(await timeOnce(contender, input, dir)) })
    }
    const typical = (name: string, step: 'index' | 'transfer'): number =>
      median(runs.filter((run) => run.name === name).map((run) => run[step]))
    const rounded = (value: number): number => Number(value.toFixed(2))
    const row = (name: string): object => ({
      'index s': rounded(typical(name, 'index')),
      'transfer and flush s': rounded(typical(name, 'transfer')),
      'MB/s': Math.round(input.bytes / 1e6 / typical(name, 'transfer')),
      'our index, times': rounded(typical(name, 'index') / typical('shelfmate', 'index')),
      'our transfer, times': rounded(typical(name, 'transfer') / typical('shelfmate', 'transfer')),
    })
    console.log(`${input.name}, median of ${rounds}`)
    console.table(Object.fromEntries(contenders.map(([name]) => [name, row(name)])))
  }
}
