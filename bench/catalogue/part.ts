/** A line of the table. */
export type Figure = readonly [measure: string, result: string, goal?: string]

/** One named part of the benchmark. `scale` is 1 for the stated sizes, and less for a quick look. */
export type Part = (scale: number) => Promise<Figure[]>
