import { expect, test } from 'vitest'
import { movesRows } from './steady-page.ts'

const page = (rows: string, listId = 'albums') => ({ listId, offset: 10, total: 99, rows: rows.split('') })

test.each([
  ['a row comes before those in view', page('xabcd'), true],
  ['a row in view goes', page('ab'), true],
  ['a row comes after those in view', page('abcxd'), false],
  ['another takes the place of a row above the view', page('xbcd'), false],
  ['the user asked for another list', page('dcba', 'newest'), false],
])('%s', (_, next, isMoved) => expect(movesRows(page('abcd'), next, [11, 13], (row) => row)).toBe(isMoved))
