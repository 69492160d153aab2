import { expect, test } from 'vitest'
import { inMemory } from '../bytes.ts'
import { extract } from '../extract.ts'
import { described } from '../testing/described.ts'
import { pdfOf } from '../testing/pdf.ts'
import { readPdf } from './read.ts'
import { lettersOf } from './words.ts'

type Line = string | [string, number]

const BODY = Array<string>(12).fill(
  'Colonies that were weighed in autumn came through the winter more often.',
)
const HEAD: Line[] = [
  ['Journal of Apiculture', 24],
  ['Winter Losses of Honey Bees', 18],
  ['in Upland Farms', 18],
  ['Zoë Müller, Ana de la Cruz and J. R. Okafor', 13],
  ['Northern Agricultural University', 10],
  'Abstract',
  'We weighed 400 hives.',
]
const paper = async (lines: Line[], info = {}) =>
  (await described('2104.01234v2.pdf', pdfOf([[...HEAD, ...BODY, ...lines], 'Page two'], { info }))).details

test.each([
  '',
  'Microsoft Word - draft3.doc',
  'untitled',
  'paper_final_v2',
  'main.dvi',
  'Conference Template',
])('a paper whose title field is %j is described from its first page', async (Title) => {
  const lines = [
    'As Root found (1998), in May 2001 few hives were left of those that they had counted.',
    '© 2019 The Authors',
  ]
  expect(await paper(lines, { Title, Author: 'Administrator', CreationDate: 'D:20240101' })).toMatchObject({
    title: 'Winter Losses of Honey Bees in Upland Farms',
    creators: ['Zoë Müller', 'Ana de la Cruz', 'J. R. Okafor'],
    year: 2019,
    opening: expect.stringMatching(/^We weighed 400 hives\. Colonies/),
    pages: 2,
  })
})

test('fields that are real are believed', async () => {
  const info = {
    Title: 'Minutes of the Bee Club',
    Author: 'Lovelace, Ada; Tom Hale',
    CreationDate: 'D:20240101',
  }
  expect((await described('a.pdf', pdfOf([BODY], { info }))).details).toMatchObject({
    title: 'Minutes of the Bee Club',
    creators: ['Lovelace, Ada', 'Tom Hale'],
    year: 2024,
  })
})

test.each<[Line[], string | undefined]>([
  [['https://doi.org/10.1234/Own.5'], '10.1234/own.5'],
  [
    ['This follows the method at doi:10.9999/cited.', 'DOI: 10.1016/S0140-6736(20)30183-5.'],
    '10.1016/s0140-6736(20)30183-5',
  ],
  [['To cite this article: Müller et al. (2019). Winter Losses,', 'DOI: 10.1234/own'], '10.1234/own'],
  [['DOI: 10.1234/', 'own-1'], '10.1234/own-1'],
  [['Root, A. (1998). Hives. Bee World 4, 1-9.', 'https://doi.org/10.9999/cited'], undefined],
  [['References', 'doi:10.9999/cited'], undefined],
  [['https://doi.org/10.1145/nnnnnnn.nnnnnnn'], undefined],
])('the DOI of a page with %j is %s', async (lines, doi) => {
  expect((await paper(lines)).doi).toBe(doi)
})

test('pages are divided, and words at the end of a line are whole, for the crawler too', async () => {
  const pdf = pdfOf(['A well-known photo-\nsynthesis is well-\nknown to Anglo-\nSaxons', '', 'Third'])
  const first = 'A well-known photosynthesis is well-known to Anglo-Saxons'
  expect((await described('a.pdf', pdf)).text).toBe(`${first}\f\fThird`)
  expect((await extract({ bytes: pdf, format: 'pdf' })).text).toContain(first)
})

test('reads the letters of old TeX fonts', () => {
  expect(lettersOf('Universit¨at R´eunion, \x1crst e\x1bect, ﬂow, it´s')).toBe(
    'Universität Réunion, first effect, flow, it´s',
  )
  expect(lettersOf('P❡♥❛❧✐③❡❞ ❧❡❛st sq✉❛r❡s')).toBe('Penalized least squares')
  expect(lettersOf('① I ♥ bees')).toBe('① I ♥ bees')
})

test('a scan says so, even with a scanner’s stamp, and a short note does not', async () => {
  const scan = (page: string) => described('a.pdf', pdfOf([page, page], { hasPicture: true }))
  expect(await scan('')).toEqual({ details: { pages: 2, hasCover: true, isScan: true } })
  expect((await scan('Scanned with CamScanner')).details.isScan).toBe(true)
  expect((await scan(BODY.join('\n'))).details.isScan).toBeUndefined()
  expect((await described('a.pdf', pdfOf('Back at six'))).details.isScan).toBeUndefined()
})

test('only the start of a long scan is read', async () => {
  const { details, pages } = await readPdf(inMemory(pdfOf(Array(500).fill(''), { hasPicture: true })))
  expect([details.pages, details.isScan, pages.length]).toEqual([500, true, 12])
})

test('a damaged or locked PDF fails with its cause, and the next is read', async () => {
  const key = `<${'ab'.repeat(32)}>`
  const lock = `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >> /Root`
  const locked = Buffer.from(pdfOf('Secret').toString('latin1').replace('/Root', lock), 'latin1')
  await expect(described('a.pdf', locked)).rejects.toThrow('it is protected by a password')
  await expect(described('a.pdf', pdfOf('Cut').subarray(0, 200))).rejects.toThrow('it is damaged')
  expect((await described('a.pdf', pdfOf('Whole'))).text).toBe('Whole')
})
