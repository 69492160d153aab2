import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'

export async function seconds(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return (performance.now() - start) / 1000
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN
}

export function flushDisks(): void {
  execFileSync('sync')
}

/** Throws unless the two files or folders are the same. */
export function verify(source: string, copy: string): void {
  execFileSync('diff', ['-rq', source, copy], { stdio: 'inherit' })
}

export function peakMegabytes(pid: number | undefined): number {
  return Math.round(
    (Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) * 1024) / 1e6,
  )
}

export function cpuSeconds(pid: number | undefined): number {
  const [user, system] =
    readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ').slice(11, 13) ?? []
  return (Number(user) + Number(system)) / 100
}
