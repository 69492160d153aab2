import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { median } from '../transfer/measure.ts'
import type { Peer } from './peer.ts'

const SAMPLE_MS = 1000
const MEASURES = ['megabytes', 'descriptors', 'threads'] as const

export type Usage = Record<(typeof MEASURES)[number], number>
/** Each peer's median over a stretch of time. */
export type Period = Map<Peer, Usage>

function usageOf(pid: number): Usage {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8')
  const field = (name: string): number => Number(new RegExp(`${name}:\\s+(\\d+)`).exec(status)?.[1])
  return {
    megabytes: (field('VmRSS') * 1024) / 1e6,
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    threads: field('Threads'),
  }
}

function combined(usages: Usage[], combine: (values: number[]) => number): Usage {
  const entries = MEASURES.map((measure) => [measure, combine(usages.map((usage) => usage[measure]))])
  return Object.fromEntries(entries) as Usage
}

export async function watch(peers: Peer[], durationMs: number): Promise<Period> {
  const samples = new Map(peers.map((peer) => [peer, [] as Usage[]]))
  for (const end = performance.now() + durationMs; performance.now() < end; await sleep(SAMPLE_MS))
    for (const [{ pid }, usages] of samples) if (pid !== undefined) usages.push(usageOf(pid))
  const seen = [...samples].filter(([, usages]) => usages.length > 0)
  return new Map(seen.map(([peer, usages]) => [peer, combined(usages, median)]))
}

function meanOf(period: Period, peers: Peer[]): Usage {
  const usages = peers.flatMap((peer) => period.get(peer) ?? [])
  return combined(usages, (values) => values.reduce((sum, value) => sum + value, 0) / values.length)
}

export function tableRow(title: string, cells: string[]): string {
  return title.padEnd(14) + cells.map((cell) => cell.padStart(9)).join('')
}

export function cellsOf(period: Period, peers: Peer[]): string[] {
  const mean = meanOf(period, peers)
  return MEASURES.map((measure) => mean[measure].toFixed(0))
}

/** Says which of the peers' means have grown by more than is allowed. */
export function growth(before: Period, after: Period, peers: Peer[], allowed: Usage): string[] {
  const [from, to] = [meanOf(before, peers), meanOf(after, peers)]
  return MEASURES.filter((measure) => !(to[measure] - from[measure] <= allowed[measure])).map(
    (measure) => `${measure} grew from ${from[measure].toFixed(0)} to ${to[measure].toFixed(0)}`,
  )
}
