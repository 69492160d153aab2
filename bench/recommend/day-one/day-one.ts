// Circles whose members have shared their libraries a moment ago, and downloaded nothing.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { inBatches } from '../../../electron/engine/lib/batches.ts'
import { seededRandom } from '../../../electron/engine/recommend/testing/simulation.ts'
import { UserError } from '../../../shared/errors.ts'
import { shuffled, type DataSet, type TestUser } from '../data.ts'
import { mean, ndcgs, standardError } from '../metrics.ts'
import { ripFilms, ripMusic } from './files.ts'
import { voteList } from './references.ts'
import { listsInCatalogue, listsOnNodes, writeShelf, type Shelf } from './shelves.ts'

const SIZES = [6, 12, 30]
const [FEWEST_ITEMS, MOST_ITEMS] = [30, 300]
const HELD_OUT = 0.25
const ON_NODES = 12

type Member = TestUser & { readonly shelf: Shelf }
type Judged = Record<'ours' | 'reference' | 'owned', number[]>

/** Makes shelves until `shelves` members have been judged at each size. Returns a table, and a line on real nodes. */
export async function dayOne(data: DataSet, shelves: number): Promise<{ rows: object[]; nodes: string }> {
  const { names, genres, testUsers } = data
  const libraries = testUsers
    .map(({ id, cart, truth }) => ({ id, items: [...cart, ...truth] }))
    .filter(({ items }) => items.length >= FEWEST_ITEMS && items.length <= MOST_ITEMS)
  if (libraries.length < SIZES.at(-1)!)
    throw new UserError(
      `The set needs ${SIZES.at(-1)} test users with ${FEWEST_ITEMS} to ${MOST_ITEMS} items.`,
    )
  const random = seededRandom(1)
  const judged = new Map(
    SIZES.map((size): [number, Judged] => [size, { ours: [], reference: [], owned: [] }]),
  )
  let nodes = ''

  async function round(dir: string, count: number): Promise<void> {
    const members: Member[] = []
    for (const { id, items } of shuffled(libraries, random).slice(0, count)) {
      const mixed = shuffled(items, random)
      const truth = new Set(mixed.splice(0, Math.round(HELD_OUT * mixed.length)))
      const described = mixed.map((item) => ({
        item,
        name: names.get(item) ?? item,
        genre: genres?.get(item),
      }))
      const shelf = await writeShelf(
        join(dir, String(members.length)),
        (genres ? ripMusic : ripFilms)(described, random),
      )
      members.push({ id, cart: mixed, truth, shelf })
    }
    for (const [size, all] of judged)
      for (const circle of inBatches(shuffled(members, random), size).filter(
        ({ length }) => length === size,
      )) {
        const lists = listsInCatalogue(circle.map(({ shelf }) => shelf))
        const carts = circle.map(({ cart }) => new Set(cart))
        all.ours.push(...ndcgs(circle, lists))
        all.reference.push(
          ...ndcgs(
            circle,
            carts.map((_, user) => voteList(carts, user, genres, random)),
          ),
        )
        all.owned.push(
          ...lists.flatMap((list, user) => list.slice(0, 10).map((item) => Number(carts[user]!.has(item)))),
        )
        if (size !== ON_NODES || nodes !== '') continue
        const real = await listsOnNodes(
          dir,
          circle.map(({ shelf }) => shelf),
        )
        const same = real.flatMap((list, user) =>
          list.slice(0, 10).map((item) => Number(lists[user]!.slice(0, 10).includes(item))),
        )
        const [there, here] = [real, lists].map((some) => mean(ndcgs(circle, some)).toFixed(3))
        nodes = `One circle of ${size} on real nodes: nDCG@10 ${there} against ${here}, with ${Math.round(100 * mean(same))}% of the top 10 the same`
      }
  }

  const perRound = libraries.length - (libraries.length % SIZES.at(-1)!)
  for (let made = 0; made < shelves; made += perRound) {
    const dir = mkdtempSync(join(tmpdir(), 'shelfmate-bench-'))
    await round(dir, Math.min(perRound, shelves - made)).finally(() =>
      rmSync(dir, { recursive: true, force: true }),
    )
  }
  const rows = [...judged].map(([members, { ours, reference, owned }]) => {
    const error = standardError(ours.map((value, user) => value - reference[user]!)) / mean(reference)
    return {
      members,
      judged: ours.length,
      'nDCG@10': mean(ours).toFixed(3),
      [genres ? 'vote and genre' : 'vote']: mean(reference).toFixed(3),
      'against it': `${Math.round((100 * mean(ours)) / mean(reference))}% ± ${Math.round(100 * error)}`,
      'already owned': `${(100 * mean(owned)).toFixed(2)}%`,
    }
  })
  return { rows, nodes }
}
