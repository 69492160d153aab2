import { hash } from 'node:crypto'

/** A number from `least` up to, but not including, `most`. */
export type Random = (least?: number, most?: number) => number

/** Numbers that depend only on `seed`, so that a sample file is the same on every run. */
export function seededRandom(seed: string): Random {
  let drawn = 0
  return (least = 0, most = 1) =>
    least + ((most - least) * hash('sha256', `${seed} ${drawn++}`, 'buffer').readUInt32BE()) / 2 ** 32
}

export function pick<Choice>(random: Random, choices: readonly Choice[]): Choice {
  return choices[Math.floor(random(0, choices.length))]!
}
