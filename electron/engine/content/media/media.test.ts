import { expect, test } from 'vitest'
import { exifOf, photoOf } from '../testing/photo.ts'
import { described } from '../testing/described.ts'
import { songOf } from '../testing/song.ts'
import { box, heicOf, movieOf } from '../testing/boxes.ts'

const detailsOf = async (name: string, bytes: Uint8Array | string) => (await described(name, bytes)).details
const hex = (bytes: string) => Buffer.from(bytes, 'hex')
const latin1 = (text: string) => Buffer.from(text, 'latin1')

test('reads every tag of a song', async () => {
  const tags = {
    title: 'So What',
    artist: ['Miles Davis', 'John Coltrane'],
    albumArtist: 'Miles Davis',
    album: 'Kind of Blue',
    composer: 'Miles Davis; Bill Evans',
    genre: ['Jazz', 'Modal'],
    year: '1959-08-17',
    track: '1/5',
    disc: '2/2',
    compilation: 1,
  }
  expect(await detailsOf('a.mp3', songOf(tags, { seconds: 3, cover: photoOf() }))).toEqual({
    title: 'So What',
    creators: ['Miles Davis', 'John Coltrane'],
    albumArtist: 'Miles Davis',
    album: 'Kind of Blue',
    composers: ['Miles Davis', 'Bill Evans'],
    genres: ['Jazz', 'Modal'],
    year: 1959,
    track: 1,
    disc: 2,
    isCompilation: true,
    hasCover: true,
    format: 'MP3',
    kilobits: 32,
    seconds: 3,
  })
})

test.each([
  ['AC/DC', ['AC/DC']],
  ['Earth, Wind & Fire', ['Earth, Wind & Fire']],
  ['M/A/R/R/S', ['M/A/R/R/S']],
  ['Queen/David Bowie', ['Queen', 'David Bowie']],
  ['AC/DC; Axl Rose', ['AC/DC', 'Axl Rose']],
  [
    ['Sting', 'Bono'],
    ['Sting', 'Bono'],
  ],
  ['Unknown Artist', undefined],
])('the artist %j is %j', async (artist, creators) => {
  for (const version of [3, 4] as const)
    expect((await detailsOf('a.mp3', songOf({ artist }, { version }))).creators).toEqual(creators)
})

test.each<[string, Buffer]>([
  ...['Björk', 'Motörhead', 'Ágætis byrjun', 'Coração', 'Hääyöaie', 'À', 'IRMÃ', 'Þú ert', '¿Qué?'].map(
    (text): [string, Buffer] => [text, latin1(text)],
  ),
  ...['Björk', 'Кино', 'Voilà', 'СССР', '坂本龍一'].map((text): [string, Buffer] => [
    text,
    Buffer.from(text),
  ]),
  ['Don’t', latin1('Don\x92t')],
  ['Группа крови', hex('c3f0f3efefe020eaf0eee2e8')],
  ['ДДТ', hex('c4c4d2')],
  ['Би-2 и Чиж', hex('c1e82d3220e820d7e8e6')],
  ['周杰伦', hex('d6dcbddcc2d7')],
  ['王菲', hex('cdf5b7c6')],
  ['さくら', hex('82b382ad82e7')],
])('%s is read from a frame marked as Latin-1', async (text, bytes) => {
  expect(await detailsOf('a.mp3', songOf({ title: bytes, artist: bytes }, { version: 3 }))).toMatchObject({
    title: text,
    creators: [text],
  })
})

test('one tag tells how to read another that is too short to tell', async () => {
  const song = songOf({ title: hex('df'), artist: hex('c7e5ecf4e8f0e0') })
  expect(await detailsOf('a.mp3', song)).toMatchObject({ title: 'Я', creators: ['Земфира'] })
})

test('reads a cue sheet', async () => {
  const sheet = `\ufeffREM GENRE "Hard Rock"\r\nREM DATE 1980\r\nPERFORMER "AC/DC"\r\nTITLE "Back in Black"\r\nFILE "a.flac" WAVE
    TRACK 01 AUDIO\n TITLE "Hells Bells"\n INDEX 01 00:00:00\n TRACK 02 AUDIO\n TRACK 03 AUDIO\n TITLE Shoot\n PERFORMER "Guest"`
  expect(await detailsOf('a.cue', sheet)).toEqual({
    album: 'Back in Black',
    albumArtist: 'AC/DC',
    creators: ['AC/DC', 'Guest'],
    genres: ['Hard Rock'],
    year: 1980,
    trackTitles: ['Hells Bells', '', 'Shoot'],
  })
})

const TAKEN = { taken: '2019:07:14 18:30:00', orientation: 6 }
const takenAt = Date.UTC(2019, 6, 14, 18, 30)
const png = Buffer.concat([
  hex('89504e470d0a1a0a0000000d494844520000004000000030080200000000000000'),
  Buffer.of(0, 0, 0, exifOf(TAKEN).length),
  Buffer.from('eXIf'),
  exifOf(TAKEN),
])
const webp = Buffer.concat([
  latin1('RIFF\0\0\0\0WEBPVP8X\x0a\0\0\0\x08\0\0\0\x3f\0\0\x2f\0\0EXIF'),
  Buffer.of(exifOf(TAKEN).length, 0, 0, 0),
  exifOf(TAKEN),
])

test.each([
  ['JPEG', photoOf(TAKEN)],
  ['PNG', png],
  ['WebP', webp],
  ['HEIC', heicOf(exifOf(TAKEN))],
])('a %s has its date, and its size as it is shown, whatever its name', async (format, bytes) => {
  expect(await detailsOf('a.jpg', bytes)).toEqual({ format, takenAt, orientation: 6, width: 48, height: 64 })
})

test('a camera whose clock was never set gives no date', async () => {
  expect(await detailsOf('a.jpg', photoOf())).toEqual({ format: 'JPEG', width: 64, height: 48 })
})

test('reads a film’s tags, size and codecs, and not where it was shot', async () => {
  const tag = (name: string, value: string | Buffer) => box(name, box('data', Buffer.alloc(8), value))
  const tags = [
    tag('©nam', 'Pilot'),
    tag('©day', '2008'),
    tag('tvsh', 'Harbour'),
    tag('©xyz', '+48.85+002.29/'),
  ]
  const film = movieOf([...tags, tag('tvsn', hex('00000002')), tag('tves', hex('00000005'))])
  expect(await detailsOf('a.mp4', film)).toEqual({
    title: 'Pilot',
    year: 2008,
    series: 'Harbour',
    season: 2,
    episode: 5,
    seconds: 4,
    kilobits: Math.round(film.length / 500),
    format: 'HEVC',
    width: 1080,
    height: 1920,
    audioFormats: ['AC3'],
  })
})

test.each([
  ['a.mp3', 'not a song', 'it is damaged'],
  ['a.mkv', 'not a film', 'it is damaged'],
  ['a.mp4', movieOf([]).subarray(0, -60), 'it is damaged'],
  ['a.jpg', photoOf().subarray(0, 100), 'it is damaged'],
  ['a.png', '<html>', 'it is not a picture'],
])('%s that is broken fails with a cause', async (name, bytes, message) => {
  await expect(described(name, bytes)).rejects.toThrow(message)
})
