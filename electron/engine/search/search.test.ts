import { expect, test, vi } from 'vitest'
import { circleOf } from '../testing/engines.ts'

test('names and folder paths are found by the starts of their words, in any script', async () => {
  const [owner, asker] = await circleOf('owner', 'asker')
  await owner.share('Library', {
    'Recipes/Crème brûlée.txt': 'a',
    '東京の地図.pdf': 'b',
    '我的照片集.jpg': 'c',
    'Straße.txt': 'd',
    'scream.txt': 'e',
  })
  const names = async (query: string) => (await asker.search(query)).hits.map(({ name }) => name)
  expect(await names('CREM brul')).toEqual(['Crème brûlée.txt'])
  expect(await names('recip')).toEqual(['Recipes', 'Crème brûlée.txt'])
  expect(await names('地図')).toEqual(['東京の地図.pdf'])
  expect(await names('照片')).toEqual(['我的照片集.jpg'])
  expect(await names('strasse')).toEqual(['Straße.txt'])
  for (const query of ['ream', '京東', '', '"*(', 'own1', "'; DROP TABLE entries"])
    expect(await names(query), query).toEqual([])
})

test('copies merge, and typing asks nobody', async () => {
  const [first, second, asker] = await circleOf('first', 'second', 'asker')
  await first.share('A', { 'tide table.txt': 'same' })
  await second.share('B', { 'tide.txt': 'same' })
  const opened = vi.spyOn(asker.circle, 'openStream')
  expect((await asker.api.search.local({ query: 'tide' })).hits).toEqual([])
  expect(opened.mock.calls.filter(([, protocol]) => protocol.includes('search'))).toEqual([])
  const { hits, answered } = await asker.search('tide')
  expect([answered, hits.length, hits[0]?.holders.length]).toEqual([2, 1, 2])
})
