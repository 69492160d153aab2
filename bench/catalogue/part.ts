/** A line of the table. */
export type Figure = readonly [measure: string, result: string, goal?: string]

/** One named part of the benchmark. `scale` is 1 for the stated sizes, and less for a quick look. */
export type Part = (scale: number) => Promise<Figure[]>

export const counted = (count: number): string => count.toLocaleString('en')

/** The median and the 95th percentile of times in milliseconds. */
export function percentiles(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b)
  return `${[0.5, 0.95].map((share) => sorted[Math.ceil(share * sorted.length) - 1]!.toFixed(1)).join(' and ')} ms`
}
