import { expect, test } from 'vitest'
import { matchesIn, type Query } from './matches.ts'

test.each<[string, Query, string[]]>([
  ['Bees, beeswax and BEES', { words: ['bees'] }, ['Bees', 'BEES']],
  ['Bees, beeswax', { phrase: 'bees' }, ['Bees', 'bees']],
  [
    'in photo-\nsynthesis, the ﬁrst café',
    { words: ['photosynthesis', 'first', 'cafe'] },
    ['photo-\nsynthesis', 'ﬁrst', 'café'],
  ],
  ['Don’t  wake\nthe queen', { phrase: "don't wake the " }, ['Don’t  wake\nthe']],
  ['a well-known hive', { words: ['known', 'well-known'] }, ['well-known']],
  ['私は東\n京に', { words: ['東京'] }, ['東\n京']],
  ['a (b) c', { phrase: '(b' }, ['(b']],
  ['anything', { phrase: ' - ' }, []],
])('%j has %j as %j', (text, query, found) => {
  expect(matchesIn(text, query).map((match) => text.slice(...match))).toEqual(found)
})
