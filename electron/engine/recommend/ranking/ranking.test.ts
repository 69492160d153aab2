import { expect, test } from 'vitest'
import type { Ranker } from '../../../../shared/api/recommend.ts'
import { RANKERS } from '../../../../shared/options/recommend.ts'
import { buddyGraph } from '../buddy-graph.ts'
import { sealCard } from '../cards/card.ts'
import { buddyTables, byAffinity, byCount } from './buddy-table.ts'
import { rankLinked } from './links.ts'
import { Columns, Matrix, type Rank } from './matrix.ts'
import { rankByOverlap } from './overlap.ts'
import { paperRanker } from './paper.ts'
import { rankByRegression } from './regression.ts'

/** Each letter is an item, and each word a card. */
function setUp(cards: string, own: string) {
  const sealed = cards.split(' ').map((letters, place) => {
    const signer = String(place).padStart(24, '0')
    return sealCard(
      { signer, version: 1, day: 0, tags: new Set(letters.split('').toSorted()) },
      new Uint8Array(64),
    )
  })
  const matrix = new Matrix(sealed, new Columns())
  const query = new Map(own.split('').map((tag) => [matrix.columnOf(tag)!, 1]))
  return {
    matrix,
    score: (rank: Rank, tag: string) => rank(matrix, query)[matrix.columnOf(tag)!]!,
    linked: (ranker: Ranker) => rankLinked(matrix, query, ranker, 10),
    spell: (columns: number[]) => columns.map((column) => matrix.tagAt(column)).join(''),
  }
}

// Of 5 cards, x is on 4, with a on 2 and with b on 3. y is on 2, with a on 1 and never with b.
const FIVE = 'abx abx bx ay xy'

test.for([
  ['eq. 25', { prior: true }, 'x', Math.log(2 / 5) + Math.log(3 / 5) - (2 - 1) * Math.log(4 / 5)],
  ['eq. 25', { prior: true }, 'y', Math.log(1 / 5)],
  ['eq. 25 without the prior', { prior: false }, 'x', Math.log(2 / 4) + Math.log(3 / 4)],
  [
    'eq. 24',
    { prior: true, absent: 0.1 },
    'y',
    Math.log(1 / 2) + Math.log(0.1 / 5 / (2 / 5)) + Math.log(2 / 5),
  ],
  ['eq. 24 without the prior', { prior: false, absent: 0.1 }, 'y', Math.log(1 / 2) + Math.log(0.1 / 2)],
] as const)('%s is as the paper has it (%j, %s)', ([, variant, tag, expected]) => {
  expect(setUp(FIVE, 'ab').score(paperRanker({ tableSize: 5, ...variant }), tag)).toBeCloseTo(expected, 10)
})

test("the paper's rankers read only the top N of each table", () => {
  expect(setUp(FIVE, 'ab').score(paperRanker({ tableSize: 2, prior: true }), 'y')).toBe(-Infinity)
})

test('overlap sums the squared similarity of the cards that list an item', () => {
  const [both, one] = [2 / Math.sqrt(3) / Math.sqrt(20), 1 / Math.sqrt(3) / Math.sqrt(20)]
  expect(setUp(FIVE, 'ab').score(rankByOverlap, 'x')).toBeCloseTo((2 * both ** 2 + one ** 2) / 14 ** 0.3, 10)
})

test('regression gives the closed form', () => {
  // Both cards weigh the same, so the shares solve [[k + λ, s], [s, k + λ]] · shares = [s + r, s], but for a factor.
  const [s, r] = [7 ** -0.5, 6 ** -0.5]
  const diagonal = 5 * (s + 2 * r)
  const ratio = (diagonal * (s + r) - s * s) / (diagonal * s - s * (s + r))
  const { score } = setUp('abx acy', 'ab')
  expect(score(rankByRegression, 'x') / score(rankByRegression, 'y')).toBeCloseTo(ratio, 8)
})

test.for(RANKERS)(
  '%s offers neither own nor unrelated items, explains each, and scores in order',
  (ranker) => {
    const { linked, spell } = setUp('abx abx bx ay ay az pq pq pq', 'ab')
    const list = linked(ranker)
    const reasons = list.map(({ column, because }) => [spell([column]), spell(because())])
    expect(Object.fromEntries(reasons)).toEqual({ x: 'ba', y: 'a', z: 'a' })
    expect(reasons.at(-1)![0]).toBe('z')
    const strengths = list.map(({ strength }) => strength)
    expect(strengths).toEqual(strengths.toSorted((a, b) => b - a))
    expect(strengths.every((strength) => strength > 0 && strength <= 1)).toBe(true)
  },
)

test('a table that is shown puts a close buddy before one that everybody took', () => {
  const { matrix, spell } = setUp(`axp axp ap${' p'.repeat(30)}`, '')
  const tableBy = (strength: typeof byCount) =>
    spell(buddyTables(matrix, strength)(matrix.columnOf('a')!, 5).map(({ column }) => column))
  expect([tableBy(byCount), tableBy(byAffinity)]).toEqual(['px', 'xp'])
})

test('a graph has the buddies, their buddies, and links both ways, without what cannot be shown', () => {
  const { matrix } = setUp('ab ab ah bc de', '')
  const [a, b, c, h] = ['a', 'b', 'c', 'h'].map((tag) => matrix.columnOf(tag)!)
  const graph = buddyGraph(a!, buddyTables(matrix, byAffinity), (column) => column !== h)
  expect([matrix.together('a', 'b'), matrix.together('a', 'c'), matrix.together('a', 'z')]).toEqual([2, 0, 0])
  expect(graph).toEqual({
    buddies: [b],
    beyond: [c],
    links: [
      { from: 0, to: 1, together: 2 },
      { from: 1, to: 0, together: 2 },
      { from: 1, to: 2, together: 1 },
      { from: 2, to: 1, together: 1 },
    ],
  })
})
