import { keyOf, keyWords, memoized, withArticleFirst, wordSet } from '../identity/spelling.ts'
import {
  BRACKETS,
  DASH,
  IS_YEAR,
  isSortingFolder,
  spaced,
  splitDisc,
  tidy,
  trimmed,
  wordList,
  YEAR,
} from './common.ts'

const FORMATS = wordSet(
  'flac mp3 aac alac ogg opus wav ape m4a lossless kbps kbit vbr cbr v0 v2 320 256 192 320k 320kbps 24bit 16bit khz sacd cdrip',
)
const EDITIONS = wordSet(
  'remaster remastered remasters edition reissue expanded anniversary deluxe bonus legacy ремастер',
)
/** These mean nothing in brackets, or beside a word from above. Elsewhere they may be part of a title. */
const RELEASE_NOTES =
  wordSet(`web cd cds 2cd 3cd lp ep vinyl rip bit hi res mono stereo explicit clean special limited
  collectors super digital digitally version track tracks japan japanese uk us import box set mfsl ost soundtrack
  original motion picture unabridged abridged audiobook mix album`)
/** Another recording, and so another work. */
const VARIANTS = wordSet(
  'live unplugged remix remixes remixed acoustic demo demos instrumental instrumentals karaoke single dub',
)
const RE_RECORDED = /['’]s version\b|\bre-?record/i
const COMMON_WORDS =
  wordSet(`greatest hits best of very essential ultimate definitive collection anthology gold singles live
  in concert unplugged christmas album love songs classics complete mix mixtape party demo demos remixes untitled unknown
  music favourites favorites summer b sides rarities track intro outro recording recordings audio лучшее luchshee`)
export const VARIOUS =
  /^(?:va|v\.a\.?|v\/a|various(?: artists?)?|compilations?|verschiedene(?: interpreten)?|сборник)$/i
export const PLACEHOLDER =
  /^[[<(]?(?:unknown|untitled|unbekannt|no artist|artist$|album$|неизвест)(?:$|[\]>)]|\w* (?:artist|album|title|disc|interpret)|\p{L}+ )/iu

export interface Titled {
  readonly title: string
  readonly year?: number
  readonly isEdition?: boolean
}

const isNote = (word: string): boolean => FORMATS.has(word) || EDITIONS.has(word)

export function variantOf(text: string): string | undefined {
  if (RE_RECORDED.test(text)) return 'again'
  return wordList(text)
    .find((word) => VARIANTS.has(word))
    ?.slice(0, 4)
}

function isReleaseNote(text: string, isSquare: boolean): boolean {
  const words = wordList(text)
  if (variantOf(text) || words.some((word) => /^(?:vol|volume|part|pt)$/.test(word))) return false
  if (/^\d{4} ?[-–] ?\d{2,4}$/.test(text)) return false
  if (IS_YEAR.test(words[0]!) && text[4] === ',') return true
  if (isSquare || /^(?:feat|ft|featuring|with|from)$/.test(words[0]!) || words.some(isNote)) return true
  return words.every((word) => RELEASE_NOTES.has(word) || /\d/.test(word)) && !/^\d{1,2}$/.test(text)
}

/** Cuts "Remastered 2009" or "FLAC" from the end. */
function withoutLastNotes(text: string): string {
  const tokens = text.split(' ')
  let [cut, hasNote] = [tokens.length, false]
  for (let at = tokens.length - 1; at > 0; at--) {
    const words = wordList(tokens[at]!)
    const isPlain = (word: string): boolean =>
      isNote(word) || RELEASE_NOTES.has(word) || /^(?:\d+(?:th)?)?$/.test(word)
    if (!words.every(isPlain)) break
    // An album may well be called "Love Deluxe".
    const isAfterDash = /^[-–—]$|:$/.test(tokens[at - 1]!)
    hasNote ||= words.some((word) => (word === 'deluxe' || word === 'legacy' ? isAfterDash : isNote(word)))
    hasNote ||= /^(?:ep|ost|soundtrack)$/.test(words[0]!) || (words[0] === 'deluxe' && at < tokens.length - 1)
    if (hasNote && (isAfterDash || words.some(isNote) || /^(?!album|mix|us)\D|th$/.test(words[0]!))) cut = at
  }
  return trimmed(tokens.slice(0, cut).join(' '))
}

/** An album's or a song's title without what only describes the release. */
export const readTitle = memoized((text): Titled => {
  let year: number | undefined
  const bare = text.replace(BRACKETS, (whole, inside: string) => {
    if (!isReleaseNote(inside, !whole.endsWith(')'))) return whole
    if (!/master|issue|edition|mix/i.test(inside))
      year ??= Number(new RegExp(`\\b${YEAR}\\b`).exec(inside)?.[0]) || undefined
    return ''
  })
  const title =
    withArticleFirst(withoutLastNotes(trimmed(bare).replace(/ - \d{4} (?:stereo )?mix$/i, ''))) || text
  return { title, year, isEdition: title !== text && wordList(text).some((word) => EDITIONS.has(word)) }
})

export function isCommonTitle(title: string): boolean {
  return keyWords(title).every((word) => COMMON_WORDS.has(word) || /^\d{1,2}$/.test(word))
}

export interface AlbumName extends Titled {
  readonly creator?: string
  readonly isCreatorGuessed?: boolean
}

/** The artist that the folders above an album name, if any does. */
function artistAbove(names: readonly string[]): string | undefined {
  const name = names
    .slice(0, 3)
    .find((one) => !isSortingFolder(readTitle(tidy(one)).title) && !IS_YEAR.test(one))
  if (name === undefined) return undefined
  const bare = spaced(name).replace(BRACKETS, '')
  return (
    withArticleFirst(trimmed(bare.replace(/(?:complete |studio )?(?:dis[ck]ogra|дискограф).*/i, ''))) ||
    undefined
  )
}

/** "Artist-Album-WEB-2001-GROUP" as "Artist - Album (2001)". */
function fromSceneName(name: string): string {
  const [artist, album, ...rest] = name.includes(' ') ? [] : name.replaceAll('_-_', '-').split('-')
  const year = rest.find((part) => IS_YEAR.test(part))
  return year ? `${artist} - ${album} (${year})`.replace(/[._]/g, ' ') : name
}

const YEAR_IN_BRACKETS = new RegExp(String.raw`(?<=\S) [([](${YEAR})[)\]] (?=[^-–([{])`)
const LEADING_YEAR = new RegExp(String.raw`^(${YEAR})(?:[.-]\d\d){0,2}(?:\. ?|-| )(?=[^-–\d ([])`)

/** `names` are an album's folder and those above it. Nothing, if the folder only sorts. */
export function readAlbumFolder(names: readonly string[]): AlbumName | undefined {
  const start = names.findIndex((name) => !wordList(tidy(name)).every((word) => FORMATS.has(word)))
  const name = spaced(fromSceneName(tidy(names[start] ?? '')))
  const creatorAbove = artistAbove(names.slice(start + 1))
  if (start === -1 || (isSortingFolder(name) && !(creatorAbove && /^(?:live|\w|\P{L}+)$/iu.test(name))))
    return undefined

  const marked = name.replace(YEAR_IN_BRACKETS, ' - $1 - ').replace(LEADING_YEAR, '$1 - ')
  const { title: whole, year: bracketed, isEdition } = readTitle(splitDisc(marked).rest || marked)
  const pieces = whole.split(DASH)
  const isArtistAbove = (piece: string): boolean =>
    creatorAbove !== undefined && keyOf(piece) === keyOf(creatorAbove)
  // A last piece may be a title such as "1989".
  const mayEndInYear =
    pieces.length > 2 || (pieces.length === 2 && creatorAbove && !isArtistAbove(pieces[0]!))
  const yearAt = pieces.findIndex(
    (piece, at) => IS_YEAR.test(piece) && (at < pieces.length - 1 || mayEndInYear),
  )
  const year = bracketed ?? (yearAt === -1 ? undefined : Number(pieces[yearAt]))
  if (yearAt !== -1 && (bracketed === undefined || yearAt === 0)) pieces.splice(yearAt, 1)
  if (pieces.length > 1 && /^\d\d$/.test(pieces[0]!) && creatorAbove) pieces.shift()
  if (pieces.length === 2 && isArtistAbove(pieces[1]!)) pieces.reverse()

  const isSubtitled =
    creatorAbove &&
    !isArtistAbove(pieces[0]!) &&
    /^(?:live|vol|part|single|the best)\b/i.test(pieces[1] ?? '')
  if (pieces.length === 1 || isSubtitled)
    return { title: pieces.join(' - '), creator: creatorAbove, isCreatorGuessed: true, year, isEdition }
  const title = withArticleFirst(pieces.slice(1).join(' - '))
  return { title, creator: withArticleFirst(pieces[0]!), year, isEdition }
}

export interface TrackName {
  readonly title: string
  readonly artist?: string
  readonly album?: string
  readonly disc?: number
  readonly track?: number
}

const TRACK_NUMBER = /^[([]?(?:(\d)[-.](?=\d\d\b))?(\d{1,3})(?:[)\]. -]+|$)/
const NUMBERED_TITLE =
  /^(?:audio ?)?(?:track|song|part|chapter|title|titel|piste|pista|дорожка|трек) ?(\d{1,3})\b/i

export function isNumberedTitle(title: string): boolean {
  return NUMBERED_TITLE.test(title) || /^\d*$/.test(title)
}

/** Reads "01 Title", "1-01. Artist - Title", "Artist - Album - 01 - Title" and the like. */
export function readTrackName(stem: string): TrackName {
  const name = spaced(stem).replace(
    /^[A-H]\d\.? (?:- )?/,
    (side) => `${side.charCodeAt(0) - 64}-0${side[1]} `,
  )
  const pieces = name.split(DASH)
  // "50 Cent - In da Club" has no number, and neither has "Prince - 1999" or "Nena - 99 Luftballons".
  const at = pieces.findIndex((piece, index) =>
    pieces.length === 1
      ? TRACK_NUMBER.test(piece)
      : /^[([]?(?:0\d|\d-\d\d|\d{1,3}(?:$|[.)\]]))/.test(piece) ||
        (index > 1 && /^\d\d /.test(piece)) ||
        (index === 0 && /^[12]\d /.test(piece)),
  )
  const found = TRACK_NUMBER.exec(pieces[at] ?? '')
  if (!found) {
    const title = pieces.slice(pieces.length > 1 ? 1 : 0).join(' - ')
    const track = Number(NUMBERED_TITLE.exec(title)?.[1]) || undefined
    return { title, artist: pieces.length > 1 ? pieces[0] : undefined, track }
  }
  const after = [pieces[at]!.slice(found[0].length), ...pieces.slice(at + 1)].filter(Boolean)
  const artist = at > 0 ? pieces[0] : after.length > 1 ? after.shift() : undefined
  const album = at > 1 ? pieces.slice(1, at).join(' - ') : undefined
  const disc = found[1] ? Number(found[1]) : undefined
  return { title: after.join(' - ') || name, artist, album, disc, track: Number(found[2]) }
}
