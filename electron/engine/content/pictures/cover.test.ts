import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { box, movieOf } from '../testing/boxes.ts'
import { pdfOf } from '../testing/pdf.ts'
import { photoOf } from '../testing/photo.ts'
import { songOf } from '../testing/song.ts'
import { epubOf } from '../testing/zipped.ts'
import { coverOf } from './cover.ts'

const folder = mkdtempSync(join(tmpdir(), 'shelfmate-covers-'))
afterAll(() => rmSync(folder, { recursive: true }))
const cover = photoOf()

function coverOfBytes(name: string, bytes: Uint8Array) {
  writeFileSync(join(folder, name), bytes)
  return coverOf(join(folder, name), 396)
}

test.each([
  ['a.mp3', songOf({}, { cover })],
  ['a.mp4', movieOf([box('covr', box('data', Buffer.alloc(8), cover))])],
  ['a.epub', epubOf(['<p>One'], { cover })],
])('%s gives the cover that it holds', async (name, bytes) => {
  expect(await coverOfBytes(name, bytes)).toEqual({ bytes: cover })
})

test('a raw photo gives its preview, and which way up that is', async () => {
  const entries = [
    '011200030000000100060000',
    '020100040000000100000032',
    `0202000400000001${cover.length.toString(16).padStart(8, '0')}`,
  ]
  const raw = Buffer.concat([Buffer.from(`4d4d002a000000080003${entries.join('')}00000000`, 'hex'), cover])
  expect(await coverOfBytes('a.nef', raw)).toEqual({ bytes: cover, orientation: 6 })
})

test('a PDF gives its first page, and a damaged one nothing', async () => {
  const page = await coverOfBytes('a.pdf', pdfOf([[['Bees', 90]], '']))
  expect(page?.raw).toEqual({ width: 306, height: 396, channels: 4 })
  expect([page?.bytes[0], page?.bytes.includes(0)]).toEqual([255, true])
  expect(await coverOfBytes('b.pdf', Buffer.from('%PDF-'))).toBeUndefined()
})
