import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { layOut, lineOf, rowsBetween, stepRow } from './grid-layout.ts'

const monthsOf = (counts) => counts.map((count, at) => ({ value: `month ${at}`, count }))

test('any window shows exactly the photos whose rows reach into it', async () => {
  const counts = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1, maxLength: 6 })
  const small = fc.integer({ min: 1, max: 5 })
  await fc.assert(
    fc.property(counts, small, small, fc.integer({ min: -5, max: 60 }), (sizes, columns, lines, from) => {
      const layout = layOut(monthsOf(sizes), columns, lines)
      const shown = rowsBetween(layout, from, from + 9).flatMap((row) =>
        'heading' in row ? [] : Array.from({ length: row.count }, (_, at) => row.firstPhoto + at),
      )
      const all = Array.from({ length: layout.photos }, (_, photo) => photo)
      expect(shown).toEqual(
        all.filter((photo) => lineOf(layout, photo) + lines > from && lineOf(layout, photo) < from + 9),
      )
    }),
    { seed: 1 },
  )
})

test('the arrow keys keep the column across months, and stop at the ends', () => {
  // 0 1 2 / 3 | 4 5 6 / 7 8
  const layout = layOut(monthsOf([4, 5]), 3, 4)
  expect([2, 3, 6, 7].map((photo) => stepRow(layout, photo, 1))).toEqual([3, 4, 8, 7])
  expect([1, 3, 6, 8].map((photo) => stepRow(layout, photo, -1))).toEqual([1, 0, 3, 5])
})
