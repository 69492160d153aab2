// One member's own rips of a data set's items: its own bytes, layout and naming.
import { hash } from 'node:crypto'
import { box, movieOf } from '../../../electron/engine/content/testing/boxes.ts'
import { songOf } from '../../../electron/engine/content/testing/song.ts'
import { withArticleFirst } from '../../../electron/engine/catalog/works/identity/spelling.ts'

const WORDS =
  `Amber Blue Broken Cold Distant Electric Endless Fading Golden Hollow Late Little Northern Open Paper Quiet
  Red Secret Silver Slow Bridges Cities Dreams Evenings Fields Fires Gardens Harbours Letters Lights Mirrors Mornings Rivers
  Roads Rooms Seasons Signals Stories Tides Windows`.split(/\s+/)
const TRACKS = 3

export interface Ripped {
  readonly item: string
  readonly path: string
  readonly bytes: Buffer
}

export interface Described {
  readonly item: string
  readonly name: string
  readonly genre?: string
}

type Random = () => number
const pick = <Value>(values: readonly Value[], random: Random): Value =>
  values[Math.floor(random() * values.length)]!
const safe = (name: string): string =>
  name
    .replace(/[/\\]/g, '-')
    .replace(/^[.#@$]+/, '')
    .slice(0, 100)
    .trim()

/** The same for every member, as the sets know nothing of albums. */
function madeUp(seed: string): { title: string; year: number } {
  const [first, second, year] = hash('sha256', seed, 'buffer')
  return { title: `${WORDS[first! % 20]} ${WORDS[20 + (second! % 20)]}`, year: 1975 + (year! % 36) }
}

type Album = Record<'artist' | 'title' | 'genre', string> & { readonly year: number }
const MUSIC_LAYOUTS: ((album: Album, number: string, track: string) => string)[] = [
  ({ artist, title }, number, track) => `${artist}/${title}/${number} ${track}`,
  ({ artist, title, year }, number, track) => `${artist}/${year} - ${title}/${number}. ${track}`,
  ({ artist, title, year }, number, track) => `${artist} - ${title} (${year}) [320]/${number} - ${track}`,
  ({ artist, title, genre }, number, track) => `${genre}/${artist}/${title}/${number}-${track}`,
  ({ artist, title }, number, track) => `${artist} - ${title} - ${number} ${track}`,
]
const ARTIST_SPELLINGS = [
  (name: string): string => name,
  (name: string): string => name.replace(/^The (.+)/, '$1, The'),
  (name: string): string => name.toLowerCase().replaceAll('&', 'and'),
  (name: string): string => name.normalize('NFD').replace(/[\u0300-\u036f]/g, ''),
]

/** An album for each artist. One album in ten has no tags, and one title in ten has a note on its edition. */
export function ripMusic(items: readonly Described[], random: Random): Ripped[] {
  const [layout, spelling] = [pick(MUSIC_LAYOUTS, random), pick(ARTIST_SPELLINGS, random)]
  const [version, rip] = [pick([3, 4] as const, random), String(random())]
  return items.flatMap(({ item, name, genre = '' }) => {
    const { title: plain, year } = madeUp(item)
    const title = random() < 0.1 ? `${plain} (Remastered)` : plain
    const artist = spelling(name)
    const isTagged = random() >= 0.1 || layout === MUSIC_LAYOUTS.at(-1)
    const album = { artist: safe(artist) || item, title, year, genre: safe(genre) || 'Other' }
    return Array.from({ length: TRACKS }, (_, at) => {
      const track = madeUp(`${item} ${at}`).title
      const tags = isTagged
        ? { title: track, artist, album: title, year, track: at + 1, ...(genre && { genre }) }
        : {}
      const bytes = Buffer.concat([
        songOf(tags, { seconds: 0.2, version }),
        Buffer.from(`${rip} ${item} ${at}`),
      ])
      return { item, path: `Music/${layout(album, `0${at + 1}`, track)}.mp3`, bytes }
    })
  })
}

const dotted = (title: string): string => title.replace(/[^\p{L}\d& -]/gu, '').replace(/ +/g, '.')
const FILM_LAYOUTS: ((title: string, year: string, listed: string) => string)[] = [
  (title, year) => `${title.replace(':', ' -')} (${year})/${title.replace(':', ' -')} (${year}).mp4`,
  (title, year) => `${dotted(title)}.${year}.1080p.BluRay.x264-GRP.mp4`,
  (title, year) => `${dotted(title)}.${year}.720p.WEB-DL/${dotted(title).toLowerCase()}.${year}.720p.mp4`,
  (title, year) => `${year.slice(0, 3)}0s/${title.replace(':', '')} [${year}].m4v`,
  (_title, _year, listed) => `${listed}.mp4`,
]

/** The files have no title among their tags. A name in the set reads `Postman, The (Postino, Il) (1994)`. */
export function ripFilms(items: readonly Described[], random: Random): Ripped[] {
  const [layout, rip] = [pick(FILM_LAYOUTS, random), String(random())]
  return items.map(({ item, name }) => {
    const year = /\((\d{4})\)\s*$/.exec(name)?.[1] ?? '2000'
    const title = safe(withArticleFirst(name.replace(/ \(.*/, '')))
    const bytes = Buffer.concat([movieOf([]), box('free', `${rip} ${item}`)])
    return {
      item,
      path: `Films/${layout(title, year, name.replaceAll('/', '-').replace(/^\.+/, ''))}`,
      bytes,
    }
  })
}
