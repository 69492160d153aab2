import { expect, test } from 'vitest'
import { summaryOf } from '../summary.ts'
import { listedFile } from '../testing/labelled.ts'
import { shelfOf, type Written } from '../testing/shelves.ts'
import type { Copy } from './copy.ts'
import { copiesOnShelf, worksOn } from './group.ts'

function described({ about: { kind, creator, title, year }, files }: Copy) {
  const roles = Map.groupBy(files, ({ role, language }) => language ?? role)
  const counts = [...roles].map(([role, { length }]) => `${length} ${role}`).toSorted()
  return `${kind}: ${[creator, title, year].filter(Boolean).join(' / ')} (${counts.join(', ')})`
}
const read = (...written: Written[]) => copiesOnShelf(shelfOf(written)).map(described).toSorted()
const tags =
  (album: string, artist: string | string[], first = 1) =>
  (at: number) => ({
    album,
    creators: [typeof artist === 'string' ? artist : artist[at]!],
    title: `Tune ${'abcdefghijkl'[first + at]}`,
    track: first + at,
  })

test('music is grouped whatever the layout', () => {
  expect(
    read(
      'M/Can - Tago Mago/{CD1/01 a.flac;CD2/01 b.flac;CD1/01 a.mp3;CD2/01 b.mp3;cover.jpg;rip.log;Scans/1.png;booklet.pdf}',
    ),
  ).toEqual([
    'album: Can / Tago Mago (1 cover, 2 part, 3 extra)',
    'album: Can / Tago Mago (1 cover, 2 part, 3 extra)',
  ])
  expect(
    read('M/Can/{Soon Over (Disc 1);Soon Over (Disc 2);1972 - Ege Bamyasi}/0{1;2}.mp3', 'M/Can/artist.jpg'),
  ).toEqual(['album: Can / Ege Bamyasi / 1972 (2 part)', 'album: Can / Soon Over (4 part)'])
  expect(
    read('M/rip/CDImage.ape', [
      'M/rip/CDImage.cue',
      { album: 'Flow Motion', creators: ['Can'], trackTitles: ['a', 'b'] },
    ]),
  ).toEqual(['album: Can / Flow Motion (1 extra, 1 part)'])
  expect(read(['M/x/{1;2;3}.mp3', tags('Nuggets', ['Seeds', 'Nazz', 'Mojo Men'])])).toEqual([
    'album: Various Artists / Nuggets (3 part)',
  ])
  expect(
    read(
      ['Music/a{1;2}.mp3', tags('Greatest Hits', 'Queen')],
      ['Music/b{1;2}.mp3', tags('Greatest Hits', 'ABBA')],
      ['Music/c.mp3', tags('Low', 'David Bowie', 7)],
      'Music/{Nena - 99 Luftballons;50 Cent - In da Club}.mp3',
    ),
  ).toEqual([
    'album: ABBA / Greatest Hits (2 part)',
    'album: Queen / Greatest Hits (2 part)',
    'song: 50 Cent / In da Club (1 part)',
    'song: David Bowie / Tune h (1 part)',
    'song: Nena / 99 Luftballons (1 part)',
  ])
  expect(
    read('Audiobooks/Frank Herbert/Dune/Chapter 0{1;2}.mp3', 'Audiobooks/George Orwell - 1984.m4b'),
  ).toEqual(['book: Frank Herbert / Dune (2 part)', 'book: George Orwell / 1984 (1 part)'])
})

test('a film or a season takes its subtitles and extras, and nothing else', () => {
  expect(
    read(
      'F/Heat.1995.1080p-G/{heat.1995.1080p-g.mkv;Sample/heat-sample.mkv;Subs/2_English.srt;Interview.mkv;poster.jpg}',
    ),
  ).toEqual(['film: Heat / 1995 (1 cover, 1 en, 1 part, 2 extra)'])
  expect(read('Backup/{Up (2009).mkv;Up (2009).de.srt;Taxes.pdf;Cat.jpg}')).toEqual([
    'document: Taxes (1 part)',
    'film: Up / 2009 (1 de, 1 part)',
    'photos: Backup (1 part)',
  ])
  expect(read('T/Fargo/Season 2/{01 - a.mkv;02 - b.mkv;Subs/01 - a/2_eng.srt;02 - b.fr.srt}')).toEqual([
    'season: Fargo / Fargo, Season 2 (1 en, 1 fr, 2 part)',
  ])
  const titles = [
    '12 Angry Men',
    'Apollo 13',
    'Catch-22',
    'Rocky 2',
    'Rocky 3',
    'Season of the Witch',
    'The Final Cut',
    'Trailer Park Boys',
  ]
  expect(read(`F/{${titles.join(';')}}.mkv`)).toEqual(titles.map((title) => `film: ${title} (1 part)`))
})

test('artwork, icons and sources are no works, and neither is a whole library', () => {
  expect(
    read(
      'app/{package.json;README.md;docs/guide.md;docs/Design.pdf;img/shot.jpg;sounds/click.wav;index.d.mts}',
      'D/{README.md;icons/a.jpg;logo.jpg}',
    ),
  ).toEqual(['document: Design (1 part)'])
  expect(read('Books/Jane Austen/Emma (12)/{Emma - Jane Austen.epub;cover.jpg;metadata.opf}')).toEqual([
    'book: Jane Austen / Emma (1 cover, 1 part)',
  ])
  expect(read('P/Wedding/Day 1/{IMG_0001.JPG;IMG_0002.MOV;dance.mp4}')).toEqual([
    'photos: Wedding, Day 1 (3 part)',
  ])
  const numbers = `{${Array.from({ length: 250 }, (_, at) => 1000 + at).join(';')}}`
  expect(read(`Phone/DCIM/IMG_${numbers}.jpg`)).toEqual(['roll: DCIM (250 part)'])
  expect(read(`Attic/Tune ${numbers}.mp3`)).toHaveLength(250)
})

test('a copy with only some of the tracks is not whole, and a plain edition is', () => {
  const copy = (title: string, count: number, first = 1): Written => [
    `M/${title}/{${Array.from({ length: count }, (_, at) => first + at).join(';')}}.${count < 8 ? 'flac' : 'mp3'}`,
    tags(title, 'Can', first),
  ]
  const copies = [
    copy('Landed', 8),
    copy('Landed (Deluxe Edition)', 11),
    copy('Landed', 3),
    copy('Landed', 7, 2),
  ]
  const [work] = worksOn(copies.map((one, owner) => shelfOf([one], owner)))
  const { whole, partial } = summaryOf(work!.map((one) => ({ ...one, sample: [] })))
  expect([whole, partial].map((some) => some.map(({ about }) => about.parts))).toEqual([
    [11, 8],
    [7, 3],
  ])
})

test('of two pieces of a season that are equally long, the one from its start is the best', () => {
  const [work] = worksOn([
    shelfOf(['T/Fargo.S01E0{3;4}.2160p.mkv']),
    shelfOf(['T/Fargo.S01E0{1;2}.720p.mkv']),
  ])
  expect(summaryOf(work!.map((one) => ({ ...one, sample: [] }))).whole).toMatchObject([
    { about: { quality: '720p' } },
  ])
})

test('names and tags that are made to do harm are read like any other', () => {
  const pieces = [
    ' ',
    '(',
    '[a',
    ' - ',
    '1',
    '0.',
    'a,',
    's1e',
    '_',
    '\ud800',
    '(1999) ',
    'é ',
    'I ',
    '/',
    '-',
    '.',
    'cd1 ',
  ]
  const shelves = pieces.map((piece) => {
    const text = piece.repeat(1000)
    const name = text.replaceAll('/', '')
    const details = {
      title: text,
      album: text,
      creators: [text],
      genres: [text],
      series: text,
      doi: text,
      takenAt: 9e15,
    }
    return ['mp3', 'mkv', 'pdf', 'epub', 'jpg', 'cue', 'srt'].flatMap((ending) => [
      listedFile(`x${name}/y${name}/${name}x.${ending}`),
      listedFile(`Top/Tagged/x${name}.${ending}`, details),
    ])
  })
  for (const copies of worksOn(shelves)) {
    const { title, creator = '' } = summaryOf(copies.map((one) => ({ ...one, sample: [] })))
    expect(Math.max(title.length, creator.length)).toBeLessThan(500)
    expect((title + creator).isWellFormed()).toBe(true)
  }
})
