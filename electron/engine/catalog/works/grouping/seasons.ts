import { extensionOf } from '../../../../../shared/file-types.ts'
import type { Identity } from '../identity/identity.ts'
import { keyOf, memoized } from '../identity/spelling.ts'
import { isSortingFolder, stemOf, tidy } from '../names/common.ts'
import { readEpisodeName, readSeasonFolder, readSeries, type EpisodeName } from '../names/episodes.ts'
import { hasOnlyHomeWords } from '../names/films.ts'
import { commonest, copyOf, groupsOf, type About, type Copy, type Home, type ListedFile } from './copy.ts'
import { videoQuality } from './quality.ts'

/** A release may shorten a series' name to a few letters. */
const MAX_ABBREVIATION = 4

interface Episode extends EpisodeName {
  readonly file: ListedFile
  readonly season: number
}

/** What the folders say of the episodes in them. */
function readFolders(home: Home): { series: string; season?: number } {
  const [folder, above] = home.names.slice(0, 2).map(readSeasonFolder)
  const named = (series = ''): string => (isSortingFolder(series) ? '' : series)
  if (/^\d\d?$/.test(folder?.series ?? '') && named(above?.series))
    return { series: above!.series, season: Number(folder!.series) }
  const series = named(folder?.series) || (folder?.season === undefined ? '' : named(above?.series))
  return { series, season: folder?.season }
}

function nameOf(file: ListedFile, home: Home): EpisodeName | undefined {
  const own = readEpisodeName(stemOf(file.name))
  if (own?.form === 'full' || file.folder === home.path) return own
  const folder = readEpisodeName(file.folder.slice(home.path.length + 1).split('/')[0]!)
  return folder?.form === 'full' ? folder : own
}

/** As in "Show 102" for the second episode of the first season. */
function withSeasonInNumber(one: Episode): Episode {
  return { ...one, season: Math.floor(one.episode / 100), episode: one.episode % 100 }
}

/** Sequels are numbered too, but not with a leading zero or from 101. */
function episodesInRun(run: Episode[], isInSeriesFolder: boolean): Episode[] {
  if (run[0]!.series === '') return []
  const isSeveral = new Set(run.map(({ episode }) => episode)).size > 1
  if (run[0]!.form === 'marked') return isSeveral || isInSeriesFolder ? run : []
  if (!isSeveral) return []
  const isHundreds = run.every(({ episode }) => episode > 100 && episode % 100 < 30)
  if (isHundreds && run.some(({ episode }) => episode % 100 === 1)) return run.map(withSeasonInNumber)
  return run.some(({ file }) => /(?<!\d)0\d/.test(file.name)) ? run : []
}

function episodesAmong(files: readonly ListedFile[], home: Home): Episode[] {
  const folders = readFolders(home)
  const isInSeason = folders.season !== undefined
  const bare = memoized((series) => keyOf(readSeries(series).bare))
  // The folder may add a year or a country, and a file's name may be cut short.
  const isFoldersSeries = ({ series, form }: EpisodeName): boolean => {
    if (series === '' || folders.series === '') return series === ''
    const [own, theirs] = [bare(series), bare(folders.series)]
    if (own === theirs) return folders.series.length >= series.length
    return isInSeason && (form === 'bare' || own.length <= MAX_ABBREVIATION || theirs.startsWith(own))
  }
  const found = files.flatMap((file): Episode[] => {
    const { series, season, episode, title = '' } = file.details ?? {}
    const named = nameOf(file, home)
    if (series && episode)
      return [
        { file, form: 'full', series: tidy(series), season: season ?? named?.season ?? 1, episode, title },
      ]
    if (!named) return []
    const one: Episode = {
      ...named,
      file,
      form: isInSeason ? 'full' : named.form,
      series: isFoldersSeries(named) ? folders.series : named.series,
      season: named.season ?? folders.season ?? 1,
    }
    const isHundreds =
      named.form === 'bare' && one.episode > 100 && Math.floor(one.episode / 100) === folders.season
    return [isHundreds ? withSeasonInNumber(one) : one]
  })
  return groupsOf(found, ({ form, series }) => `${form} ${series}`).flatMap((run) =>
    run[0]!.form === 'full' ? run : episodesInRun(run, run[0]!.series === folders.series),
  )
}

function seasonOf(episodes: Episode[]): Copy {
  const sorted = episodes.toSorted((a, b) => a.episode - b.episode)
  const { season, file } = sorted[0]!
  const { title: series, year, bare } = readSeries(commonest(sorted.map((one) => one.series)) ?? '')
  const identity: Identity = {
    family: 'season',
    titles: [keyOf(series)],
    shortTitles: bare === series ? undefined : [keyOf(bare)],
    isCommon: (hasOnlyHomeWords(series) && !/^\d+$/.test(series)) || undefined,
    year,
    variant: String(season),
  }
  const parts = new Set(sorted.map(({ episode }) => episode)).size
  const name = season === 0 ? 'Specials' : `Season ${season}`
  const about: About = {
    kind: 'season',
    title: series ? `${series}, ${name}` : name,
    creator: series || undefined,
    year,
    genres: file.details?.genres?.slice(0, 4),
    parts,
    missing: Math.max(0, sorted.at(-1)!.episode - parts),
    ...videoQuality(file),
  }
  return copyOf(
    about,
    identity,
    sorted.map((one) => ({
      file: one.file,
      role: 'part',
      title: one.title || `Episode ${one.episode}`,
      group: season,
      position: one.episode,
    })),
  )
}

/** The seasons among some videos. Those that are no episodes are left out. */
export function seasonsAmong(files: readonly ListedFile[], home: Home): Copy[] {
  return groupsOf(episodesAmong(files, home), ({ series, season }) => `${season} ${keyOf(series)}`).flatMap(
    (season) => {
      const isTwice = new Set(season.map(({ episode }) => episode)).size <= season.length / 2
      const qualityOf = ({ file }: Episode): string => videoQuality(file).quality + extensionOf(file.name)
      return (isTwice ? groupsOf(season, qualityOf) : [season]).map(seasonOf)
    },
  )
}
