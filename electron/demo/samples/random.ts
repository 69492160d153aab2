import { hash } from 'node:crypto'

/** Numbers in [0, 1) that depend only on `seed`, so that a sample file is the same on every run. */
export function seededRandom(seed: string): () => number {
  let drawn = 0
  return () => hash('sha256', `${seed} ${drawn++}`, 'buffer').readUInt32BE() / 2 ** 32
}
