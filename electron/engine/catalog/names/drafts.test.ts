import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { rememberStatements } from '../../store/in-worker.ts'
import { SCHEMA } from '../file/indexes.ts'
import { ListWriter } from '../file/list-writer.ts'
import { BLOCK_ENTRIES } from './block.ts'
import { readBlocks, updateNames } from './blocks.ts'
import { draftNames, keepDraft } from './drafts.ts'

test('a block that was built elsewhere is kept only while its entries are as they were', () => {
  const db = rememberStatements(new Database(':memory:').exec(SCHEMA))
  const put = (numbers: number[], word: string) => {
    const writer = new ListWriter(db, '')
    const fixed = {
      parent: 0,
      seq: 0,
      kind: 'file',
      id: 'aa',
      size: 1,
      files: 1,
      version: 0,
      modifiedAt: 0,
      addedAt: 0,
      editedAt: 0,
      details: undefined,
    } as const
    for (const number of numbers) writer.put({ ...fixed, number, name: `${word}.txt` })
    writer.finish()
  }
  put(
    Array.from({ length: 2 * BLOCK_ENTRIES + 5 }, (_, at) => at + 1),
    'old',
  )
  const first = draftNames(db, { after: -1 })!
  const second = draftNames(db, { after: first.last })!
  expect(draftNames(db, { after: second.last })).toBeUndefined()
  put([second.last], 'new')
  for (const draft of [first, second, first]) keepDraft(db, draft)
  expect(db.prepare('SELECT min(first) FROM name_marks').pluck().get()).toBe(first.last + 1)
  while (updateNames(db));
  expect(readBlocks(db).map(({ keys, words }) => [keys.length, words.includes('new')])).toEqual([
    [BLOCK_ENTRIES, false],
    [BLOCK_ENTRIES, true],
    [5, false],
  ])
})
