// npm run bench:transfer -- [PART...] [--rounds N] [--only CONTENDER,...]. Linux only.
import { mkdtempSync, rmSync } from 'node:fs'
import { networkInterfaces, tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { ensureFreshBuild } from '../scripts/fresh-build.ts'
import { rerunEnclosed } from './enclosure.ts'
import { cappedHolders, limits, slowLink } from './transfer/links.ts'
import { race } from './transfer/race.ts'
import { installRivals } from './transfer/rivals.ts'
import { hugeFile, largeShelf } from './transfer/scale.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '3' },
    only: { type: 'string' },
    enclosed: { type: 'boolean' },
  },
})

const PARTS: Record<string, (dir: string) => Promise<void>> = {
  race: (dir) => race(dir, Number(values.rounds), values.only?.split(',')),
  holders: cappedHolders,
  delay: slowLink,
  limits,
  shelf50k: (dir) => largeShelf(dir, 50_000),
  shelf500k: (dir) => largeShelf(dir, 500_000),
  huge: hugeFile,
}
const asked = positionals.length > 0 ? positionals : Object.keys(PARTS)
const unknown = asked.find((name) => !(name in PARTS))
if (unknown)
  throw new Error(`There is no part called "${unknown}". Choose from: ${Object.keys(PARTS).join(', ')}.`)

if (values.enclosed) {
  if (Object.keys(networkInterfaces()).join() !== 'lo')
    throw new Error('The benchmark runs only where there is nothing but loopback.')
  const dir = mkdtempSync(join(tmpdir(), 'shelfmate-bench-'))
  try {
    for (const name of asked) await PARTS[name]?.(dir)
  } finally {
    rmSync(dir, { recursive: true, force: true })
  }
} else {
  await ensureFreshBuild()
  if (asked.includes('race')) installRivals()
  rerunEnclosed()
}
