import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { worksOn } from '../grouping/group.ts'
import { score, type LabelledRow } from '../testing/labelled.ts'
import { shelfOf, type Written } from '../testing/shelves.ts'

const shots =
  (day: number, width = 4000) =>
  (at: number) => ({ takenAt: Date.UTC(2019, 6, day, 9, at, 17), width, height: 3000 })
const tracks =
  (year: number, ...titles: string[]) =>
  (at: number) => ({
    album: 'Peter Gabriel',
    creators: ['Peter Gabriel'],
    year,
    title: titles[at],
    track: at + 1,
  })

/** Each line is one work, on as many members' shelves. */
const SAME: Written[][] = [
  ['M/Queen/Greatest Hits/{01;02}.mp3', 'M/Queen - Greatest Hits, Vol. 1/{01;02}.mp3'],
  ['M/P!nk/Funhouse/{01;02}.mp3', 'M/Pink - Funhouse/{01;02}.mp3'],
  [
    'F/千と千尋の神隠し (2001).mkv',
    'F/千と千尋の神隠し Spirited Away (2001).mkv',
    'F/Spirited Away (2001).mkv',
  ],
  [
    ['B/x.epub', { title: 'War and Peace', creators: ['Tolstoy, Leo, 1828-1910'] }],
    'B/Tolstoi, Lev - War & Peace.mobi',
  ],
  [
    'M/Radiohead/OK Computer/{01 Airbag;02 Paranoid Android;03 Lucky}.mp3',
    'M/Radiohead - 1997 - OK Computer [FLAC 24-96]/{01. Airbag;02. Paranoid Android}.flac',
    'M/Radiohead (1997) OK Computer/{01;02}.mp3',
    'M/(1997) Radiohead - OK Computer/{01;02}.mp3',
    'M/Radiohead/[1997] OK Computer {NODATA 02}/{01;02}.mp3',
    'M/OK Computer - Radiohead/{01;02}.mp3',
    'M/Radiohead OK Computer/{01;02}.mp3',
    'M/radiohead-ok_computer/{01;02}.ogg',
    'M/Radiohead.OK.Computer.1997.FLAC/{01;02}.flac',
    'M/Radiohead Discography 1993-2016/03 - OK Computer (1997)/{01;02}.mp3',
    'M/R/Radiohead/Albums/1997. OK Computer/FLAC/{01;02}.flac',
    'Music/Radiohead - OK Computer - {01 - Airbag;02 - Paranoid Android}.mp3',
    'M/Radiohead – OK Computer (1997, Parlophone, CDP 7243)/{01;02}.mp3',
    'M/Radiohead - OK Computer 320kbps/{01;02}.mp3',
    'M/Radiohead - OK Computer 1997/{01;02}.mp3',
    'M/Radiohead_-_OK_Computer/{01_Airbag;02_Lucky}.mp3',
    'M/Radiohead/Radiohead - OK Computer/{Airbag;Lucky}.mp3',
    'M/Radiohead/OK Computer, 1997/{01;02}.mp3',
    'M/1997 Radiohead - OK Computer/{01;02}.mp3',
  ],
  [
    'M/Кино/Группа крови/{01;02}.mp3',
    'M/Kino - Gruppa Krovi (1988)/{01;02}.mp3',
    'M/КИНО - 1988 - Группа Крови [Moroz Records]/{01;02}.flac',
  ],
  ['M/Motörhead/Ace of Spades/{01;02}.mp3', 'M/Motoerhead - Ace Of Spades (Expanded Edition)/{01;02}.mp3'],
  [
    "M/Beatles, The/Sgt. Pepper's Lonely Hearts Club Band/{01;02}.mp3",
    'M/The Beatles - Sgt Peppers Lonely Hearts Club Band (2009 Stereo Remaster)/{01;02}.mp3',
    'M/Beatles/1967 - Sergeant Pepper’s Lonely Hearts Club Band/{01;02}.mp3',
  ],
  [
    'M/The Beatles/The Beatles (White Album)/{01 Back in the USSR;02 Dear Prudence;03 Glass Onion}.mp3',
    'M/Beatles - The Beatles (1968)/{01 Back in the U.S.S.R.;02 Dear Prudence;03 Glass Onion}.mp3',
    'M/The Beatles/White Album/{01 Back in the USSR;02 Dear Prudence;03 Glass Onion}.mp3',
  ],
  ["M/Guns N' Roses/Use Your Illusion I/{01;02}.mp3", 'M/Guns and Roses - Use Your Illusion 1/{01;02}.mp3'],
  [
    'M/Led Zeppelin/Led Zeppelin IV/{01;02}.mp3',
    'M/Led Zeppelin - IV/{01;02}.mp3',
    'M/Led Zeppelin/1971 - Led Zeppelin 4/{01;02}.mp3',
  ],
  [
    'M/Taylor Swift/1989/{01;02}.mp3',
    'M/Taylor Swift - 1989 (2014)/{01;02}.mp3',
    'M/Taylor Swift/2014 - 1989 (Deluxe)/{01;02}.mp3',
    'M/Taylor Swift - 1989/{01;02}.mp3',
  ],
  [
    'M/Eagles/Their Greatest Hits (1971-1975)/{01;02}.mp3',
    'M/The Eagles - Their Greatest Hits 1971–1975/{01;02}.mp3',
  ],
  ['M/Simon & Garfunkel/Bookends/{01;02}.mp3', 'M/Simon and Garfunkel - Bookends/{01;02}.mp3'],
  [
    'M/AC_DC/Back in Black/{01;02}.mp3',
    'M/ACDC - Back In Black/{01;02}.mp3',
    'M/AC-DC - Back in Black [1980]/{01;02}.mp3',
    ['M/x/{1;2}.mp3', { album: 'Back In Black', creators: ['AC/DC'] }],
  ],
  [
    'M/宇多田ヒカル/First Love/{01 Automatic;02 Movin on;03 In My Room}.mp3',
    'M/Utada Hikaru - First Love/{01 Automatic;02 Movin on;03 In My Room}.mp3',
    'M/Hikaru Utada - First Love/{01;02}.mp3',
  ],
  ['M/周杰倫/葉惠美/{01;02}.mp3', 'M/周杰倫 - 葉惠美 (2003)/{01;02}.mp3', 'M/周杰倫《葉惠美》/{01;02}.mp3'],
  [
    "M/Oasis/(What's the Story) Morning Glory_/{01;02}.mp3",
    'M/Oasis - Whats The Story Morning Glory/{01;02}.mp3',
  ],
  [
    "M/Prince/Sign o' the Times/{CD1;CD2}/{01;02}.mp3",
    "M/Prince - Sign 'O' The Times (Disc {1;2})/{01;02}.mp3",
    'M/Prince/Sign O The Times/{101;102;201;202} x.mp3',
  ],
  ["M/Miles Davis Quintet/Relaxin'/{01;02}.mp3", 'M/Miles Davis - Relaxing/{01;02}.mp3'],
  [
    'M/Black Sabbath/Vol. 4/{01;02}.mp3',
    'M/Black Sabbath - Volume 4/{01;02}.mp3',
    'M/Black Sabbath - Black Sabbath Vol 4/{01;02}.mp3',
  ],
  [
    'Audiobooks/Frank Herbert/Dune/{Chapter 01;Chapter 02}.mp3',
    'Hörbücher/Frank Herbert - Dune (Unabridged).m4b',
    'B/Dune - Frank Herbert.m4b',
  ],
  [
    'F/The Matrix (1999).mkv',
    'F/Matrix, The (1999).avi',
    'F/the.matrix.1999.720p.mkv',
    'F/The_Matrix_1999.mp4',
    'F/The Matrix [1999] [1080p].mkv',
    'F/(1999) The Matrix.mkv',
    'F/The Matrix (1999)/movie.mkv',
    'F/The Matrix (1999)/VIDEO_TS/VTS_01_{1;2}.VOB',
    'F/The Matrix (1999) {imdb-tt0133093}/The Matrix (1999) - 1080p.mkv',
    'F/www.site.org - The.Matrix.1999.mkv',
    'F/The Matrix - 1999.mkv',
    'F/The-Matrix-1999.mp4',
    'F/TheMatrix.mp4',
    'F/1999/The Matrix.mkv',
    'F/Matrix.1999.German.DL.1080p.mkv',
    'F/The Matrix (Wachowski, 1999).mkv',
    'F/The Matrix 4K.mkv',
    'F/TheMatrix1999.mp4',
    'F/The Matrix (1999)/BDMV/STREAM/0000{1;2}.m2ts',
    'F/Matrix The 1999.avi',
    'F/The Matrix/title_t00.mkv',
    'F/The.Matrix.FRENCH.DVDRip.avi',
  ],
  ['F/Dune (2021).mkv', 'F/Dune.Part.One.2021.2160p.mkv'],
  [
    'F/Blade Runner (1982).mkv',
    'F/Blade Runner - The Final Cut (1982).mkv',
    'F/Blade.Runner.1982.Directors.Cut.mkv',
    "F/Blade Runner (Director's Cut).avi",
    'F/Blade Runner (1982) {edition-Final Cut}.mkv',
  ],
  ['F/Blade Runner 2049 (2017).mkv', 'F/Blade.Runner.2049.2017.mkv', 'F/Blade Runner 2049.mkv'],
  ['F/Wonder Woman 1984.mkv', 'F/Wonder.Woman.1984.2020.1080p.mkv'],
  ['F/Kill Bill Vol. 1 (2003).mkv', 'F/Kill.Bill.Volume.1.2003.mkv', 'F/Kill Bill - Vol 1.avi'],
  [
    'F/Star Wars - Episode IV - A New Hope (1977).mkv',
    'F/Star.Wars.Episode.4.A.New.Hope.1977.mkv',
    'F/Star Wars (1977).avi',
    'F/Star Wars - A New Hope (1977).mkv',
    'F/Star Wars Episode 4 A New Hope.mkv',
  ],
  [
    'F/Terminator 2 - Judgment Day (1991).mkv',
    'F/Terminator.2.1991.mkv',
    'F/Terminator 2 Judgement Day (1991).avi',
  ],
  [
    "F/Amélie (Fabuleux destin d'Amélie Poulain, Le) (2001).mkv",
    'F/Amelie.2001.mkv',
    "F/Le Fabuleux Destin d'Amélie Poulain (2001).avi",
  ],
  ['F/Se7en (1995).mkv', 'F/Seven (a.k.a. Se7en) (1995).mkv', 'F/Seven.1995.mkv'],
  ['F/WALL·E (2008).mkv', 'F/Wall-E.2008.mkv', 'F/WALL E.mp4'],
  ["F/Ocean's Eleven (2001).mkv", 'F/Oceans.11.2001.mkv'],
  ['F/Misérables, Les (1995).mkv', 'F/Les.Miserables.1995.mkv'],
  ['F/(500) Days of Summer (2009).mkv', 'F/500.Days.of.Summer.2009.mkv'],
  [
    'F/E.T. the Extra-Terrestrial (1982).mkv',
    'F/E.T.the.Extra-Terrestrial.1982.1080p.mkv',
    'F/ET The Extra Terrestrial.avi',
  ],
  ['F/Dr. Strangelove or_ How I Learned to Stop Worrying (1964).mkv', 'F/Dr.Strangelove.1964.mkv'],
  ['F/Mission_ Impossible - Fallout (2018).mkv', 'F/Mission.Impossible.Fallout.2018.mkv'],
  ['F/Christmas Story, A (1983).mkv', 'F/A.Christmas.Story.1983.mkv', 'F/A Christmas Story 1983.avi'],
  ['F/Monsters, Inc. (2001).mkv', 'F/Monsters.Inc.2001.mkv'],
  ['F/[REC] (2007).mkv', 'F/REC.2007.mkv'],
  [
    'T/The Wire/Season 1/{01 - The Target;02 - The Detail}.mkv',
    'T/The.Wire.S01E0{1;2}.mkv',
    'T/Wire, The/S01/1x0{1;2}.avi',
    'T/The Wire Season 1 Complete 720p/Episode {1;2}.mkv',
    'T/The Wire (2002)/Staffel 1/Folge {1;2}.mkv',
    'T/The Wire/Season 1/The Wire 10{1;2}.avi',
    'T/The.Wire.S01.720p/The.Wire.S01E0{1;2}.720p-G/x.mkv',
    'T/The Wire/The Wire - Season 1 Episode {1;2}.mp4',
    'T/The Wire/Series 1/{1;2}. Title.mp4',
    'T/The Wire/the.wire.10{1;2}.hdtv.avi',
    'T/The Wire/Season One/E0{1;2}.mkv',
    'T/The Wire/The Wire [1x0{1;2}] Title.avi',
    'T/The Wire/S01 - E0{1;2} - T.mkv',
    'T/The Wire/Season 1/tw.s01e0{1;2}.mkv',
    'T/The Wire/1/0{1;2}.mkv',
    'T/The Wire/Season 1/Disc {1;2}/E01.mkv',
    'T/The Wire - 1.0{1;2} - Title.avi',
  ],
  ['T/The Office (US)/Season 1/S01E01.mkv', 'T/The.Office.US.S01E01.mkv'],
  ['T/Star Trek Collection/Star.Trek.S01E01.mkv', 'T/Star Trek/S01E01.mkv'],
  ['T/24/Season 1/24 - S01E01.mkv', 'T/24.S01E02.mkv'],
  ['T/Кухня/1 сезон/{01;02} серия.avi', 'T/Кухня.S01E01.mkv'],
  ['T/進撃の巨人/進撃の巨人 第0{1;2}話.mkv', 'T/[G] 進撃の巨人 - 01 [720p].mkv'],
  [
    'B/George Orwell - 1984.epub',
    'B/1984 - George Orwell.mobi',
    'B/Orwell, George - 1984 (1949).pdf',
    'Books/George Orwell/1984.epub',
    'B/1984 by George Orwell.epub',
    'B/george_orwell_1984.epub',
    'B/1984 (George Orwell) (Z-Library).epub',
  ],
  [
    ['B/x.epub', { title: 'Sapiens: A Brief History of Humankind', creators: ['Yuval Noah Harari'] }],
    'B/Harari - Sapiens.epub',
  ],
  [
    ['B/x.epub', { title: 'Crime and Punishment', creators: ['Fyodor Dostoevsky'] }],
    ['B/y.epub', { title: 'Crime & Punishment', creators: ['Dostoyevsky, Fedor'] }],
  ],
  [
    ['B/x.epub', { title: 'Introduction to Algorithms, Third Edition', creators: ['Thomas H. Cormen'] }],
    'Books/Cormen - Introduction to Algorithms (2nd ed).pdf',
  ],
  [
    ['B/x.epub', { title: "Harry Potter and the Philosopher's Stone", creators: ['J. K. Rowling'] }],
    'B/Rowling, JK - Harry Potter 01 - Harry Potter and the Philosophers Stone.epub',
  ],
  ['P/10.1038_nature14539.pdf', ['P/a.pdf', { doi: '10.1038/nature14539' }]],
  ['P/arXiv-2104.01234v2.pdf', 'P/2104.01234v1.pdf', ['P/a.pdf', { doi: '10.48550/arXiv.2104.01234' }]],
  ['P/hep-th9711200v3.pdf', 'P/9711200v1.pdf'],
  [
    'P/Shannon 1948 - A Mathematical Theory of Communication.pdf',
    ['P/a.pdf', { title: 'A mathematical theory of communication', creators: ['C. E. Shannon'] }],
    'Papers/Shannon_1948_A Mathematical Theory of Communication.pdf',
  ],
  [
    ['P/Holiday 2019/IMG_000{1;2;3}.jpg', shots(1)],
    ['P/Spain, small/{a;b;c}.jpg', shots(1, 1600)],
  ],
  [
    ['F/Solaris.mkv', { seconds: 10_020 }],
    ['F/Solaris (1972).mkv', { seconds: 10_000 }],
  ],
]

/** Each line has as many works as shelves. */
const DIFFERENT: Written[][] = [
  ['M/Gould - Goldberg Variations (1955)/{01;02}.mp3', 'M/Gould - Goldberg Variations (1981)/{01;02}.mp3'],
  [
    'B/Asimov - Foundation.epub',
    'B/Asimov - Foundation and Empire.epub',
    'B/Asimov - Second Foundation.epub',
  ],
  ["M/Guns N' Roses/Use Your Illusion I/{01;02}.mp3", 'M/Guns and Roses - Use Your Illusion II/{01;02}.mp3'],
  [
    'M/Led Zeppelin/Led Zeppelin/{01;02}.mp3',
    'M/Led Zeppelin/Led Zeppelin II/{01;02}.mp3',
    'M/Led Zeppelin/Led Zeppelin III/{01;02}.mp3',
    'M/Led Zeppelin/Led Zeppelin IV/{01;02}.mp3',
  ],
  [
    'M/Weezer/Weezer (Blue Album)/{01;02}.mp3',
    'M/Weezer/Weezer (Green Album)/{01;02}.mp3',
    'M/Weezer - Weezer (2008)/{01;02}.mp3',
  ],
  ['M/Weezer - Weezer (1994)/{01;02}.mp3', 'M/Weezer - Weezer (2001)/{01;02}.mp3'],
  [
    'M/Taylor Swift/1989/{01 Welcome;02 Blank Space;03 Style}.mp3',
    "M/Taylor Swift/1989 (Taylor's Version)/{01 Welcome (Taylor's Version);02 Blank Space (Taylor's Version);03 Style (Taylor's Version)}.mp3",
  ],
  [
    'M/Taylor Swift/Red/{01;02}.mp3',
    "M/Taylor Swift/Red [Taylor's Version]/{01;02}.mp3",
    'M/King Crimson/Red/{01;02}.mp3',
  ],
  [
    'M/Nirvana/Nevermind/{01;02}.mp3',
    'M/Nirvana/Nevermind (Live)/{01;02}.mp3',
    'M/Nirvana/Nevermind [Demos]/{01;02}.mp3',
  ],
  [
    'M/Queen/Greatest Hits/{01;02}.mp3',
    'M/Queen Latifah/Greatest Hits/{01;02}.mp3',
    'M/ABBA - Greatest Hits/{01;02}.mp3',
    'Music/Greatest Hits/{01;02}.mp3',
  ],
  [
    'M/The Beatles/1962-1966/{01;02}.mp3',
    'M/The Beatles/1967-1970/{01;02}.mp3',
    'M/The Beatles/1/{01;02}.mp3',
  ],
  ['F/The Matrix (1999).mkv', 'F/The Matrix Reloaded (2003).mkv', 'F/The Matrix Revolutions (2003).mkv'],
  ['F/Dune (1984).mkv', 'F/Dune (2021).mkv', 'F/Dune.mkv', 'F/Dune Part Two (2024).mkv'],
  ['F/Blade Runner 2049.mkv', 'F/Blade Runner (1982).mkv'],
  ['F/Kill Bill Vol. 1 (2003).mkv', 'F/Kill Bill Vol. 2 (2004).mkv'],
  ['F/Che - Part One (2008).mkv', 'F/Che - Part Two (2008).mkv'],
  ['F/Alien (1979).mkv', 'F/Aliens (1986).mkv', 'F/Alien³ (1992).mkv', 'F/Alien - Resurrection.mkv'],
  ['F/Holiday 2019.mp4', 'G/Holiday 2019.mp4'],
  ['T/The Office (US)/Season 1/S01E01.mkv', 'T/The.Office.UK.S01E01.mkv', 'T/The Office/S01E01.mkv'],
  ['T/Star Trek/Season 1/S01E01.mkv', 'T/Star Trek - The Next Generation/Season 1/S01E01.mkv'],
  [
    ['B/x.epub', { title: 'Dune', creators: ['Frank Herbert'] }],
    ['B/y.epub', { title: 'Dune Messiah', creators: ['Frank Herbert'] }],
  ],
  [
    ['B/x.epub', { title: 'Poems', creators: ['Emily Dickinson'] }],
    ['B/y.epub', { title: 'Poems', creators: ['John Keats'] }],
  ],
  [
    ['B/x.epub', { title: 'The Art of Computer Programming, Volume 1', creators: ['Knuth'] }],
    ['B/x.epub', { title: 'The Art of Computer Programming, Volume 2', creators: ['Knuth'] }],
  ],
  [
    ['B/x.epub', { title: 'Berserk (Book 1)', creators: ['Miura'] }],
    ['B/x.epub', { title: 'Berserk (Book 2)', creators: ['Miura'] }],
  ],
  ['B/Saga 001 (2012).cbz', 'B/Saga 002 (2012).cbz', 'B/Saga v01.cbz'],
  ['B/Berserk v01.cbz', 'B/Berserk v02.cbz'],
  ['D/Invoice 2023.0412.pdf', 'E/Invoice 2023.0412.pdf'],
  [
    ['P/Holiday 2019/IMG_000{1;2;3}.jpg', shots(1)],
    ['P/Holiday 2019/IMG_000{1;2;3}.jpg', shots(2)],
  ],
  [
    ['M/{1;2}.mp3', tracks(1977, 'Moribund', 'Solsbury Hill')],
    ['M/{1;2}.mp3', tracks(1980, 'Intruder', 'Biko')],
  ],
  [
    ['F/Solaris.mkv', { seconds: 5900 }],
    ['F/Solaris (1972).mkv', { seconds: 10_000 }],
  ],
]

const worksAmong = (copies: Written[]) => worksOn(copies.map((one, owner) => shelfOf([one], owner)))

test('other rips, formats and spellings are one work', () => {
  expect(SAME.filter((copies) => worksAmong(copies)[0]?.length !== copies.length)).toEqual([])
})

test("remakes, sequels, volumes, live albums and other people's are kept apart", () => {
  expect(DIFFERENT.filter((copies) => worksAmong(copies).length !== copies.length)).toEqual([])
})

test('the same bytes are one work under any name', () => {
  const [film] = shelfOf(['F/Heat (1995).mkv'])
  expect(worksOn([[film!], [{ ...film!, name: 'that one.mkv' }]])).toHaveLength(1)
})

test.each(['practice', 'kept-aside'])(
  'on the %s table, 98 in 100 pairs joined are right, and 90 in 100 to join are',
  (name) => {
    const table = readFileSync(new URL(`../testing/${name}.json`, import.meta.url), 'utf8')
    const { precision, recall } = score(JSON.parse(table) as LabelledRow[])
    expect(precision).toBeGreaterThanOrEqual(0.98)
    expect(recall).toBeGreaterThanOrEqual(0.9)
  },
)
