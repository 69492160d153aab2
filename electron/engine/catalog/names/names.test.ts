import Database from 'better-sqlite3'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { listEntry } from '../testing/entries.ts'
import type { Details } from '../../../../shared/details.ts'
import { parseQuery } from '../../search/parse-query.ts'
import { indexSomeMore, SCHEMA } from '../file/indexes.ts'
import { ListWriter } from '../file/list-writer.ts'
import { BLOCK_ENTRIES } from './block.ts'
import { readBlocks, updateNames } from './blocks.ts'
import { findCorrections, findNames } from './find.ts'

function newCatalogue() {
  const db = new Database(':memory:').exec(SCHEMA)
  const write = (peerId: string, change: (put: typeof putInto, writer: ListWriter) => void) => {
    const writer = new ListWriter(db, peerId)
    function putInto(
      number: number,
      name: string,
      { parent = 0, size = 1, details = undefined as Details | undefined } = {},
    ) {
      const [kind, id] = [
        name.includes('.') ? 'file' : 'folder',
        Buffer.from(`${number} ${peerId}`.padEnd(32)).toString('hex'),
      ] as const
      writer.put(listEntry({ number, parent, kind, id, size, name, details }))
    }
    db.transaction(change)(putInto, writer)
    writer.finish()
  }
  const find = (text: string, limit = 100) =>
    findNames(db, { query: parseQuery(text), peers: null, limit, merges: false }).hits
  return { db, write, find }
}

const { db, write, find } = newCatalogue()
write('ann', (put) => {
  const tags = {
    creators: ['Ella Fitzgerald', 'Louis Armstrong'],
    albumArtist: 'Verve Stars',
    composers: ['Gershwin'],
  }
  put(1, 'duet.mp3', {
    details: { ...tags, title: 'Summertime', album: 'Porgy', genres: ['Jazz', 'Opera'], year: 1959 },
  })
  put(2, "Don't Wake.mp3", { details: { creators: ['R.E.M.'], year: 1991 } })
  put(3, 'AnnualReport2024.pdf', { details: { creators: ['Ann Millers'], doi: '10.1000/xyz' }, size: 5e6 })
  put(4, 'Coltrane')
  put(5, 'Giant Steps (1960)', { parent: 4 })
  put(6, '06 Naima.flac', { parent: 5 })
  put(7, 'On Armstrong.txt')
  put(8, '2001 A Space Odyssey (1968) 1920x1080.mkv')
  put(9, 'IMG_1.jpg', { details: { takenAt: Date.UTC(2014, 5) } })
  put(10, 'Spiderman.avi')
  put(11, 'Tchaikovsky.cue', { details: { trackTitles: ['Waltz of the Flowers'] } })
})
while (indexSomeMore(db));

test.each([
  ['ella louis verve gershwin jazz opera summertime porgy 1959', ['duet.mp3']],
  ['dont wake rem', ["Don't Wake.mp3"]],
  ["report 2024 Miller's 10.1000/xyz", ['AnnualReport2024.pdf']],
  ['Spider-Man', ['Spiderman.avi']],
  ['waltz', ['Tchaikovsky.cue']],
  ['armstrong', ['On Armstrong.txt', 'duet.mp3']],
  ['artist:armst', ['duet.mp3']],
  ['armstrong -artist:ella', ['On Armstrong.txt']],
  ['artist:"louis armstrong" album: porgy genre:opera', ['duet.mp3']],
  ['artist:"armstrong louis"', []],
  ['artist:coltrane album:giant year:1960', ['06 Naima.flac']],
  ['author:millers OR artist:rem', ["Don't Wake.mp3", 'AnnualReport2024.pdf']],
  ['author:armstrong', []],
  ['artist:millers', []],
  ['year:60s', ['06 Naima.flac', '2001 A Space Odyssey (1968) 1920x1080.mkv']],
  ['year:>1991', ['IMG_1.jpg']],
  ['year:1950..1959', ['duet.mp3']],
  ['size:4.9mb..5mb', ['AnnualReport2024.pdf']],
  ['size:4.9mb..4.99mb', []],
  ['coltrane type:folder', ['Coltrane', 'Giant Steps (1960)']],
  ['coltrane -"giant steps"', ['Coltrane']],
])('%s finds %j', (text, names) => expect(find(text).map(({ entry }) => entry.name)).toEqual(names))

test.each([
  ['coltraine', ['coltrane']],
  ['coltarne naima', ['coltrane']],
  ['cotrane niama', ['coltrane', 'naima']],
  ['koltrane', ['coltrane']],
  ['artist:fitzgerlad', ['fitzgerald']],
  ['armstorn', ['armstrong']],
  ['tschaikowsky', ['tchaikovsky']],
  ['coltraine summertime', []],
  ['"coltraine"', []],
  ['coltrane', []],
  ['2025', []],
  ['rum', []],
])('%s may mean %j', (text, words) => {
  expect(findCorrections(db, { query: parseQuery(text), peers: null }).map(([, meant]) => meant)).toEqual(
    words,
  )
})

test('a member with many good matches does not crowd out another, and the best of thousands is found', () => {
  const large = newCatalogue()
  large.write('flooding', (put) => {
    for (let number = 1; number <= 6000; number++) put(number, `up the coast ${number}.txt`)
    put(6001, 'coast.txt')
    put(6002, 'U.txt')
  })
  large.write('honest', (put) => put(1, 'The tides of the north coast, with charts.pdf'))
  while (updateNames(large.db));
  const names = large.find('coast', 10).map(({ entry }) => entry.name)
  expect(names[0]).toBe('coast.txt')
  expect(names).toContain('The tides of the north coast, with charts.pdf')
  expect(large.find('u', 1)[0]?.entry.name).toBe('U.txt')
})

test('after any changes the blocks hold each entry once, and are few', async () => {
  const run = fc.record({
    from: fc.integer({ min: 1, max: 30_000 }),
    count: fc.constantFrom(1, 50, 3000),
    step: fc.constantFrom(1, 3, 2 ** 12),
    removes: fc.boolean(),
    updates: fc.boolean(),
  })
  const property = fc.property(fc.array(run, { minLength: 5, maxLength: 7 }), (runs) => {
    const changed = newCatalogue()
    for (const { from, count, step, removes, updates } of [
      { from: 1, count: 5000, step: 4, removes: false, updates: true },
      ...runs,
    ]) {
      changed.write('ann', (put, writer) => {
        for (let number = from; number < from + count * step; number += step)
          if (removes) writer.remove(number)
          else put(number, 'a.txt')
      })
      if (updates) while (updateNames(changed.db));
    }
    while (updateNames(changed.db));
    const blocks = readBlocks(changed.db)
    const keys = changed.db.prepare('SELECT key FROM entries ORDER BY key').pluck().all()
    expect(blocks.flatMap((block) => [...block.keys].map((key) => block.first + key)).join()).toBe(
      keys.join(),
    )
    expect(blocks.length).toBeLessThanOrEqual(2 * Math.ceil(keys.length / BLOCK_ENTRIES) + 1)
  })
  await fc.assert(property, { seed: 1, numRuns: 2 })
})
