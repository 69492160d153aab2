// The files that go with a work: covers, notes and subtitles.
import { extensionOf, typeOfName } from '../../../../../shared/file-types.ts'
import { wordSet } from '../identity/spelling.ts'
import type { CopyFile, ListedFile } from './copy.ts'
import { isArtworkFolder } from '../names/folders.ts'
import { isCameraName, stemOf, tidy, wordList } from '../names/common.ts'

const FRONT = /(?:^|[ _.(-])(?:cover|front|folder|poster|album ?art(?:small)?)(?:$|[ _.)\d-])/i
const OTHER_ARTWORK =
  /^(?:back|cd|dis[ck]|inlay|inside|tray|booklet|artist|logo|banner|backdrop|landscape|thumb|season)[ _-]?\d*$|(?:fanart|clearart|clearlogo|discart|-banner|-thumb|-landscape)\d*$/i
const RIP_NOTES = wordSet('cue log m3u m3u8 nfo sfv md5 ffp accurip lrc ifo bup opf')
const READING = wordSet('txt pdf')
/** More than this beside a work are works of their own. */
const MAX_READING = 3

/** A picture with such a name is no photo, wherever it is. */
export function isArtworkName(name: string): boolean {
  const stem = stemOf(name)
  return (
    OTHER_ARTWORK.test(stem) ||
    /^(?:cover|front|folder|poster)[ _-]?\d*$|^albumart|[-_.](?:poster|cover)$/i.test(stem)
  )
}

function coverRank({ name, folder }: ListedFile, home: string): number {
  const isFront = FRONT.test(stemOf(name)) && !/back|small/i.test(name)
  return (isFront ? 4 : OTHER_ARTWORK.test(stemOf(name)) ? 0 : 2) + Number(folder === home)
}

/** The best picture becomes the cover, and all else is an extra. */
export function withRoles(files: readonly ListedFile[], home: string): CopyFile[] {
  const pictures = files.filter(({ name }) => typeOfName(name) === 'picture' && extensionOf(name) !== 'svg')
  const best = pictures.reduce<ListedFile | undefined>(
    (a, b) => (a && coverRank(a, home) >= coverRank(b, home) ? a : b),
    undefined,
  )
  const cover = best && coverRank(best, home) > 1 ? best : undefined
  return files.map((file) => ({ file, role: file === cover ? 'cover' : 'extra' }))
}

/** What goes with the only work in a folder. Unless the folder is named after it, only what is plainly a sidecar does. */
export function sidecarsAmong(files: readonly ListedFile[], isNamedAfterIt: boolean): ListedFile[] {
  const hasMuchReading = files.filter(({ name }) => READING.has(extensionOf(name))).length > MAX_READING
  return files.filter(({ name, folder }) => {
    const extension = extensionOf(name)
    if (READING.has(extension)) return (isNamedAfterIt && !hasMuchReading) || /booklet/i.test(name)
    if (typeOfName(name) !== 'picture') return RIP_NOTES.has(extension)
    if (isArtworkName(name) || isArtworkFolder(folder.slice(folder.lastIndexOf('/') + 1))) return true
    return isNamedAfterIt && !isCameraName(name)
  })
}

/** Finds the files whose names start with another's, as "Film.en.srt" and "Film-poster.jpg" do with "Film.mkv". */
export function byLeadingStem(owners: readonly ListedFile[]): (name: string) => ListedFile | undefined {
  const byStem = new Map(owners.map((file) => [stemOf(file.name).toLowerCase(), file]))
  return (name) => {
    const lower = `${name.toLowerCase()}.`
    for (let end = lower.length - 1, tries = 0; end > 0 && tries < 6; end--) {
      if (!'._-'.includes(lower[end]!)) continue
      tries++
      const owner = byStem.get(lower.slice(0, end))
      if (owner) return owner
    }
    return undefined
  }
}

export const SUBTITLE_EXTENSIONS = wordSet('srt vtt ass ssa sub idx sup smi')

const LANGUAGES = new Map(
  `en eng english,de ger deu german deutsch,fr fre fra french,es spa spanish,it ita italian,pt por portuguese,nl dut nld dutch
  ,ru rus russian,pl pol polish,sv swe swedish,da dan danish,no nor norwegian,fi fin finnish,cs cze ces czech,el gre ell greek
  ,tr tur turkish,ar ara arabic,he heb hebrew,hi hin hindi,ja jpn japanese,ko kor korean,zh chi zho chs cht chinese
  ,uk ukr ukrainian,hu hun hungarian,ro rum ron romanian,vi vie vietnamese,th tha thai,id ind indonesian,fa per persian`
    .split(',')
    .flatMap((line) => wordList(line).map((word, _, [code]) => [word, code!] as const)),
)

/** A two-letter code, from what a subtitle file's name adds to its video's. */
export function languageOf(subtitles: string, video: string): string | undefined {
  const own = new Set(wordList(tidy(stemOf(video))))
  const added = wordList(tidy(stemOf(subtitles))).filter((word) => !own.has(word))
  // The first, since "en.hi" is English for the hard of hearing.
  return added
    .slice(-3)
    .map((word) => LANGUAGES.get(word))
    .find(Boolean)
}
