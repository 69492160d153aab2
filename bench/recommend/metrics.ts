import type { TestUser } from './data.ts'

export const LIST_LENGTH = 20

/** For each test user in turn, items best first. */
export type Lists = string[][]

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1)
}

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? 0
}

export function standardError(values: readonly number[]): number {
  const centre = mean(values)
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) / Math.max(1, values.length - 1))
}

/** Each user's nDCG@10. */
export function ndcgs(users: readonly TestUser[], lists: Lists): number[] {
  const gain = (hits: boolean[]): number =>
    hits.slice(0, 10).reduce((sum, isHit, place) => sum + Number(isHit) / Math.log2(place + 2), 0)
  return users.map(
    ({ truth }, user) => gain(lists[user]!.map((item) => truth.has(item))) / gain([...truth].map(() => true)),
  )
}

function meanOfHits(
  users: readonly TestUser[],
  lists: Lists,
  n: number,
  divisor: (user: TestUser) => number,
): number {
  return mean(
    users.map(
      (user, place) =>
        lists[place]!.slice(0, n).filter((item) => user.truth.has(item)).length / divisor(user),
    ),
  )
}

export function precision(users: readonly TestUser[], lists: Lists, n: number): number {
  return meanOfHits(users, lists, n, () => n)
}

/** The paper's name for recall. */
export function coverage(users: readonly TestUser[], lists: Lists, n: number): number {
  return meanOfHits(users, lists, n, ({ truth }) => truth.size)
}
