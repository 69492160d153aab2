import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { pdfOf } from '../../../content/testing/pdf.ts'
import { withDatabase } from '../../../lib/databases.ts'
import { fromHex } from '../../../lib/hex.ts'
import { Peer, scratch } from '../../../testing/engines.ts'
import { spyOnTasks } from '../../testing/tasks.ts'
import { connect } from '../connection.ts'
import { failures } from '../failures.ts'
import { forgetSome, shrinkSome } from '../forgetting.ts'
import { indexText, unpack } from '../passages.ts'
import { MAX_SCORED } from './ranking.ts'
import { withDetails } from '../read-details.ts'
import { inside, namesWith } from '../testing/described.ts'
import { findUnread, store } from '../writing.ts'

const DAY_MS = 86_400_000
const FILLER = 'Nothing of note happened that day. '

async function librarian(files: Parameters<Peer['share']>[1]) {
  const peer = await Peer.start('Ann')
  await peer.api.circles.create({ name: 'Club' })
  await peer.share('Papers', files)
  await peer.parts.shelf.descriptions.idle()
  return peer
}

test.each([
  ['prose', `${FILLER.repeat(1200)}\f\fLast`, [1, 1]],
  ['one endless word', `a${'𠮷'.repeat(20_000)}\f`, [1, 1]],
  ['short pages', 'Page\f'.repeat(7000), [1, 6401]],
])('%s is cut into passages with nothing lost', (_name, text, pages) => {
  const { chunks } = indexText(text, {})
  expect(chunks.flatMap((chunk) => unpack(chunk.text)).join('')).toBe(text)
  expect(chunks.map(({ page }) => page)).toEqual(pages)
})

test('a hit has its title, its best passage marked, its page and its counts, and only its own circle learns of it', async () => {
  const ann = await librarian({
    '2104.01234v2.pdf': pdfOf(['A start', 'Only gannets here', 'Gannets dive for herring'], {
      info: { Title: 'Seabirds of the north' },
    }),
    'diary.txt': `${FILLER.repeat(3000)}Saw two gannets at the Café.`,
    'private/letter.txt': 'Dear Sam, the gannets are back. Gannets, gannets!',
  })
  const club = ann.circle.number
  const [paper] = (await inside(ann, 'herring gannets')).documents
  expect(paper).toMatchObject({
    entry: { name: '2104.01234v2.pdf', details: { title: 'Seabirds of the north' } },
    snippet: {
      text: 'Gannets dive for herring',
      marks: [
        [0, 7],
        [17, 24],
      ],
    },
    page: 3,
    counts: [1, 2],
  })
  const [diary] = (await inside(ann, '"the cafe"')).documents
  expect([diary!.page, diary!.snippet.marks.map((mark) => diary!.snippet.text.slice(...mark))]).toEqual([
    null,
    ['the Café'],
  ])
  expect(await namesWith(ann, '"cafe the"')).toEqual([])
  expect(await namesWith(ann, 'gannets', { limit: 1 })).toEqual(['letter.txt'])
  expect(await namesWith(ann, 'gannets', { limit: 1, accepts: ({ size }) => size > 1e5 })).toEqual([
    'diary.txt',
  ])

  // Another circle has more documents with the word than are ever scored, all newer, and the diary under another name.
  const before = await inside(ann, 'gannets')
  expect(before.sample).toMatchObject({ pages: 3, having: [3] })
  await ann.api.circles.create({ name: 'Family' })
  const many = Array.from({ length: MAX_SCORED + 1 }, (_, index) => [`${index}.txt`, `Gannets ${index}`])
  await ann.share('Family', {
    ...Object.fromEntries(many),
    'diary.bin': `${FILLER.repeat(3000)}Saw two gannets at the Café.`,
  })
  await ann.parts.shelf.descriptions.idle()
  expect([await namesWith(ann, 'cafe'), await namesWith(ann, '1234')]).toEqual([[], ['1234.txt']])
  const after = await inside(ann, 'gannets', { circle: club })
  expect(after.sample).toEqual(before.sample)
  expect(new Set(after.documents)).toEqual(new Set(before.documents))

  // Kept back while the search is on its thread.
  spyOnTasks(async (task, run) => {
    const result = await run()
    if (task === 'excerpts') await ann.api.settings.update({ excluded: ['private'] })
    return result
  })
  const kept = await inside(ann, 'gannets', { circle: club })
  expect([kept.documents.length, kept.sample.pages, kept.sample.having]).toEqual([2, 2, [2]])

  await ann.api.shelf.unshare({ circle: 'Club', path: join(ann.home, 'Papers') })
  expect(await inside(ann, 'gannets', { circle: club })).toEqual({
    documents: [],
    sample: { pages: 0, meanLength: 0, having: [0] },
  })

  const { descriptions } = ann.parts.shelf
  const pages = () =>
    withDatabase(descriptions.file, 'read', (db) => Number(db.pragma('page_count', { simple: true })))
  const full = pages()
  await ann.api.shelf.unshare({ path: join(ann.home, 'Family') })
  for (const days of [0, 7]) await descriptions.forgetOld(days * DAY_MS)
  expect(pages()).toBeLessThan(full / 2)
})

test('what left every shelf is forgotten after a week, or at once when the cache is full', async () => {
  const ann = await librarian({ 'stays.txt': 'Terns', 'waits.txt': 'Skuas' })
  const files = { cache: join(scratch(), 'cache.db'), profile: ann.parts.core.store.file }
  onTestFinished(() => void connect(files).close())
  const [stays, waits] = await Promise.all(
    ['stays.txt', 'waits.txt'].map(async (name) => {
      const { id, size } = await ann.file(name)
      return { id: fromHex(id), size, details: { title: name }, text: indexText(name, {}) }
    }),
  )
  const gone = { ...stays!, id: new Uint8Array(32) }
  const texts = () =>
    withDetails(files.cache, (_, textOf) =>
      [stays!, waits!, gone].map(({ id, size }) => textOf(id, size) !== null),
    )
  const indexed = () => connect(files).prepare(`SELECT count(*) FROM document_words('txt')`).pluck().get()
  const unread = () => findUnread({ ...files, after: 0, upTo: 100 }).documents.length
  const forgetOld = (options: Parameters<typeof shrinkSome>[0] & { now: number }) => {
    forgetSome({ ...options, after: 0 })
    while (shrinkSome(options));
  }

  store({ ...files, described: [stays!, gone] })
  for (const days of [0, 6]) forgetOld({ ...files, now: days * DAY_MS })
  expect([texts(), indexed()]).toEqual([[true, false, true], 2])
  forgetOld({ ...files, now: 7 * DAY_MS })
  expect([texts(), indexed()]).toEqual([[true, false, false], 1])

  store({ ...files, described: [gone] })
  store({ ...files, described: [waits!], maxBytes: 1 })
  forgetOld({ ...files, now: 0, maxBytes: 1 })
  expect([texts(), unread()]).toEqual([[true, false, false], 0])
  expect(withDetails(files.cache, (detailsOf) => detailsOf(waits!.id, waits!.size))).toContain('waits.txt')
  expect(failures({ ...files, circle: ann.circle.number, offset: 0, limit: 9 }).rows).toMatchObject([
    { path: 'Papers/waits.txt', reason: expect.stringContaining('no room') },
  ])
  forgetOld({ ...files, now: 0 })
  expect(unread()).toBe(1)
})
