import { expect, test } from 'vitest'
import { holdOrder } from './hold-order.ts'

test('rows keep their places whether they change, move or leave, and new ones come last', () => {
  expect(holdOrder(['a1', 'b1', 'c1'], ['d1', 'c2', 'a1'], (row) => row[0]!)).toEqual([
    { row: 'a1', index: 2 },
    { row: 'b1' },
    { row: 'c2', index: 1 },
    { row: 'd1', index: 0 },
  ])
})
