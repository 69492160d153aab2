import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { median } from '../transfer/measure.ts'
import type { Peer } from './peer.ts'

const SAMPLE_MS = 1000
/** With the heading of each one's column. */
const MEASURES = { megabytes: 'MB', descriptors: 'fds', threads: 'threads', liveMegabytes: 'live MB' }
type Measure = keyof typeof MEASURES
const measures = Object.keys(MEASURES) as Measure[]

export type Usage = Partial<Record<Measure, number>>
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
  const entries = measures.map((measure) => [measure, combine(usages.map((usage) => usage[measure] ?? NaN))])
  return Object.fromEntries(entries) as Usage
}

export async function watch(peers: Peer[], durationMs: number): Promise<Period> {
  const samples = new Map(peers.map((peer) => [peer, [] as Usage[]]))
  for (const end = performance.now() + durationMs; performance.now() < end; await sleep(SAMPLE_MS))
    for (const [{ pid }, usages] of samples) if (pid !== undefined) usages.push(usageOf(pid))
  const seen = [...samples].filter(([, usages]) => usages.length > 0)
  return new Map(seen.map(([peer, usages]) => [peer, combined(usages, median)]))
}

export async function watchAtRest(peers: Peer[]): Promise<Period> {
  const live = await Promise.all(peers.map((peer) => peer.liveMegabytes()))
  const period = await watch(peers, 5 * SAMPLE_MS)
  return new Map(peers.map((peer, index) => [peer, { ...period.get(peer), liveMegabytes: live[index] }]))
}

function meanOf(period: Period, peers: Peer[]): Usage {
  const usages = peers.flatMap((peer) => period.get(peer) ?? [])
  return combined(usages, (values) => values.reduce((sum, value) => sum + value, 0) / values.length)
}

function tableRow(title: string, cells: string[]): string {
  return (title.padEnd(12) + cells.map((cell) => cell.padStart(9)).join('')).trimEnd()
}

export function headings(groups: Peer[][]): string {
  return tableRow(
    '',
    groups.flatMap(() => Object.values(MEASURES)),
  )
}

export function rowOf(title: string, period: Period, groups: Peer[][]): string {
  const cells = groups
    .flatMap((peers) => Object.values(meanOf(period, peers)))
    .map((value) => (Number.isNaN(value) ? '' : value.toFixed(1)))
  return tableRow(title, cells)
}

/** Says which of the peers' means have grown by more than is allowed. */
export function growth(before: Period, after: Period, peers: Peer[], allowed: Usage): string[] {
  const [first, second] = [meanOf(before, peers), meanOf(after, peers)]
  return measures.flatMap((measure) => {
    const [from = NaN, to = NaN, most] = [first[measure], second[measure], allowed[measure]]
    if (most === undefined || to - from <= most) return []
    return `${MEASURES[measure]} grew from ${from.toFixed(1)} to ${to.toFixed(1)}, by more than ${most}`
  })
}
