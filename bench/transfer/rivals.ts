import { execFile, execFileSync, fork, spawn, spawnSync, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'
import { seconds, timeTransfer, type TransferTime } from './measure.ts'

const TOOLS = join(homedir(), '.cache', 'shelfmate', 'bench-transfer')
const IPFS = join(TOOLS, 'kubo', 'bin', 'ipfs')
export const SYNCTHING = join(TOOLS, 'syncthing', 'bin', 'syncthing')
const PYTHON = '/usr/bin/python3'
const run = promisify(execFile)

interface Times extends TransferTime {
  readonly index: number
}

/** Indexes `source`, moves it to `work/out/<its name>`, and gives the seconds that each took. */
export type Contender = (source: string, work: string) => Promise<Times>

/** Needs the network, so it runs before the benchmark closes itself in. */
export function installRivals(names: string[]): void {
  const needs = (rival: string): boolean => names.some((name) => name.startsWith(rival))
  const shown = { cwd: TOOLS, stdio: 'inherit' } as const
  mkdirSync(TOOLS, { recursive: true })
  if (needs('libtorrent') && spawnSync(PYTHON, ['-c', 'import libtorrent']).status !== 0)
    throw new Error("Install Debian's python3-libtorrent first.")
  for (const [name, program] of [
    ['kubo', IPFS],
    ['syncthing', SYNCTHING],
  ] as const)
    if (needs(name) && !existsSync(program))
      execFileSync('micromamba', ['create', '-qy', '-p', join(TOOLS, name), '-c', 'conda-forge', name], shown)
  if (needs('webtorrent') && !existsSync(join(TOOLS, 'node_modules', 'webtorrent')))
    execFileSync('npm', ['install', '--prefix', TOOLS, '--ignore-scripts', 'webtorrent@3.0.21'], shown)
}

export async function ending(children: ChildProcess[]): Promise<void> {
  await Promise.all(children.filter((child) => child.kill('SIGKILL')).map((child) => once(child, 'exit')))
}

export function libtorrent(cipher: 'rc4' | 'plain'): Contender {
  return async (source, work) => {
    const { stdout } = await run(PYTHON, [
      join(import.meta.dirname, 'peers', 'libtorrent_pair.py'),
      source,
      work,
      cipher,
    ])
    return JSON.parse(stdout) as Times
  }
}

export const webtorrent: Contender = async (source, work) => {
  const ends: ChildProcess[] = []
  const timeEnd = async (role: string): Promise<TransferTime> => {
    const end = fork(join(import.meta.dirname, 'peers', 'webtorrent-end.ts'), [role, TOOLS, source, work])
    ends.push(end)
    return (await once(end, 'message', { signal: AbortSignal.timeout(120_000) }))[0] as TransferTime
  }
  try {
    return { index: (await timeEnd('seed')).transfer, ...(await timeEnd('get')) }
  } finally {
    await ending(ends)
  }
}

/** Tuned: CIDv1, raw leaves and 1 MiB chunks. */
export const kubo: Contender = async (source, work) => {
  const daemons: ChildProcess[] = []
  const options = (repo: string): { env: NodeJS.ProcessEnv } => ({
    env: { ...process.env, IPFS_PATH: join(work, repo), IPFS_TELEMETRY: 'off' },
  })
  const ipfs = async (repo: string, ...args: string[]): Promise<string> =>
    (await run(IPFS, args, options(repo))).stdout.trim()
  const start = async (repo: string, port: number): Promise<string> => {
    // The test profile has no bootstrap peers, mDNS or port mapping.
    await ipfs(repo, 'init', '-e', '-p', 'test')
    const file = join(work, repo, 'config')
    const config = JSON.parse(readFileSync(file, 'utf8')) as Record<string, Record<string, unknown>>
    const changes = {
      Addresses: { Swarm: [`/ip4/127.0.0.1/tcp/${port}`], Gateway: [] },
      Routing: { Type: 'none' },
      Provide: { Enabled: false },
      HTTPRetrieval: { Enabled: false },
      AutoNAT: { ServiceMode: 'disabled' },
    }
    for (const [section, values] of Object.entries(changes))
      config[section] = { ...config[section], ...values }
    writeFileSync(file, JSON.stringify(config))
    const daemon = spawn(IPFS, ['daemon'], { ...options(repo), stdio: ['ignore', 'pipe', 'ignore'] })
    daemons.push(daemon)
    for await (const line of createInterface(daemon.stdout)) if (line.includes('Daemon is ready')) break
    return `/ip4/127.0.0.1/tcp/${port}/p2p/${String(config['Identity']?.['PeerID'])}`
  }
  try {
    const [address] = await Promise.all([start('a', 4001), start('b', 4002)])
    let cid = ''
    const index = await seconds(
      async () => (cid = await ipfs('a', 'add', '-rQ', '--cid-version=1', '--chunker=size-1048576', source)),
    )
    await ipfs('b', 'swarm', 'connect', address)
    mkdirSync(join(work, 'out'))
    return {
      index,
      ...(await timeTransfer(async () => {
        // Alone, `get` asks for a folder's files one after another.
        if (statSync(source).isDirectory()) await ipfs('b', 'pin', 'add', cid)
        await ipfs('b', 'get', '--progress=false', '-o', join(work, 'out', basename(source)), cid)
      })),
    }
  } finally {
    await ending(daemons)
  }
}
