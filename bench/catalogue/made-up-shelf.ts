import { hash } from 'node:crypto'
import type { NewEntry } from '../../electron/engine/catalog/file/list-writer.ts'
import type { Details } from '../../shared/details.ts'
import { Writer } from '../features/made-up.ts'

const GENRES = ['Rock', 'Jazz', 'Folk', 'Pop', 'Classical', 'Electronic', 'Hip-Hop', 'Blues', 'Soul', 'Metal']
const YEAR_MS = 365.25 * 86_400_000
/** Members take their music from this many artists, so shelves overlap. */
const ARTISTS = 40_000

type MadeUpFile = readonly [path: string, megabytes: number, details?: Details]
export type MadeUpEntry = NewEntry & { readonly path: string }

const two = (number: number): string => String(number).padStart(2, '0')
const upTo = (writer: Writer, count: number): number => Math.floor(writer.random() * count)

/** The same on every shelf that has the artist, but in the member's own format and layout. */
function* albumsOf(member: Writer, number: number): Generator<MadeUpFile> {
  const writer = new Writer(1_000_000 + number)
  const artist = `${writer.name(1)} ${writer.name(1)}${writer.words(1)}`
  const genres = [GENRES[upTo(writer, GENRES.length)]!]
  const [format, kilobits] = member.random() < 0.3 ? (['FLAC', 900] as const) : (['MP3', 320] as const)
  const isFlat = member.random() < 0.2
  for (let albums = 1 + upTo(writer, 6); albums > 0; albums--) {
    const [album, year] = [writer.name(2 + upTo(writer, 2)), 1960 + upTo(writer, 65)]
    const folder = isFlat ? `Music/${artist} - ${album} [${format}]` : `Music/${artist}/${album} (${year})`
    for (let track = 1, tracks = 8 + upTo(writer, 8); track <= tracks; track++) {
      const [title, seconds] = [writer.name(1 + upTo(writer, 4)), 120 + upTo(writer, 300)]
      const tags = { title, creators: [artist], album, albumArtist: artist, year, genres, track }
      const details = { ...tags, format, kilobits, seconds, hasCover: true }
      yield [
        `${folder}/${two(track)} - ${title}.${format.toLowerCase()}`,
        (seconds * kilobits) / 8000,
        details,
      ]
    }
    yield [`${folder}/cover.jpg`, 0.2, { width: 1000, height: 1000 }]
  }
}

function* photos(writer: Writer, turn: number): Generator<MadeUpFile> {
  const start = (35 + 20 * writer.random()) * YEAR_MS
  const folder = `Photos/${new Date(start).getUTCFullYear()}/${writer.name(2)} ${turn}`
  for (let photo = 0, count = 20 + upTo(writer, 200); photo < count; photo++) {
    const details = { width: 4032, height: 3024, orientation: 1, takenAt: Math.floor(start) + photo * 90_000 }
    yield [`${folder}/IMG_${1000 + photo}.jpg`, 3 + writer.random(), details]
  }
}

function* papers(writer: Writer, turn: number): Generator<MadeUpFile> {
  const folder = `Papers/${writer.name(1)} ${turn}`
  for (let paper = 0; paper < 30; paper++) {
    const [title, year] = [writer.name(5 + upTo(writer, 5)), 2000 + upTo(writer, 25)]
    const creators = Array.from({ length: 1 + upTo(writer, 4) }, () => writer.name(2))
    const details = {
      title,
      creators,
      year,
      pages: 8 + upTo(writer, 20),
      opening: writer.words(60).slice(0, 400),
    }
    yield [
      `${folder}/${two(year % 100)}${two(1 + (paper % 12))}.${10_000 + upTo(writer, 9000)}v${paper}.pdf`,
      1,
      details,
    ]
  }
}

function* videos(writer: Writer): Generator<MadeUpFile> {
  const details = { format: 'H.264', audioFormats: ['AAC'], width: 1920, height: 1080, seconds: 3000 }
  const series = writer.name(3)
  for (let episode = 1; episode <= 10; episode++)
    yield [`Series/${series}/Season 1/${series} S01E${two(episode)}.mkv`, 900, details]
  for (let films = 0; films < 4; films++) {
    const film = `${writer.name(3)} (${1950 + upTo(writer, 75)})`
    yield [`Films/${film}/${film}.mkv`, 4000, details]
    yield [`Films/${film}/${film}.en.srt`, 0.1]
  }
}

function* filesOf(seed: number): Generator<MadeUpFile> {
  const writer = new Writer(seed)
  for (let turn = 0; ; turn++) {
    for (let artists = 0; artists < 6; artists++)
      yield* albumsOf(writer, Math.floor(ARTISTS * writer.random() ** 2))
    yield* photos(writer, turn)
    yield* papers(writer, turn)
    yield* videos(writer)
  }
}

/**
 * A shelf of so many files, parents first: three fifths tagged music, a quarter photos, and papers and videos. Its top
 * folders are Music, Photos, Papers, Series and Films. Their words follow Zipf's law.
 */
export function madeUpShelf(seed: number, files: number): MadeUpEntry[] {
  const entries: { -readonly [Field in keyof MadeUpEntry]: MadeUpEntry[Field] }[] = []
  const numbers = new Map<string, number>([['', 0]])
  const add = (path: string, kind: MadeUpEntry['kind'], details?: Details): number => {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf('/')))
    const parent = numbers.get(folder) ?? add(folder, 'folder')
    const number = entries.length + 1
    const [id, name] = [hash('sha256', `${seed} ${path}`), path.slice(path.lastIndexOf('/') + 1)]
    const dates = { modifiedAt: kind === 'file' ? 1.5e12 + number * 200_000 : 0, addedAt: 0, editedAt: 0 }
    const version = kind === 'file' ? 0 : 1
    entries.push({
      number,
      parent,
      seq: number,
      kind,
      id,
      size: 0,
      files: 0,
      version,
      name,
      path,
      ...dates,
      details,
    })
    numbers.set(path, number)
    return number
  }
  let made = 0
  for (const [path, megabytes, details] of filesOf(seed)) {
    if (numbers.has(path)) continue
    if (++made > files) break
    const size = Math.round(megabytes * 1e6)
    for (let entry = entries[add(path, 'file', details) - 1]; entry; entry = entries[entry.parent - 1]) {
      entry.size += size
      entry.files++
    }
  }
  return entries
}
