import { IS_YEAR, trimmed, YEAR } from './common.ts'
import { plainName, readFilmName, TECHNICAL, YEARS } from './films.ts'

const SEASON_WORD = 'season|series|staffel|saison|temporada|stagione|seizoen|sezon|säsong|сезон'
const EPISODE_WORD = 'episode|épisode|episodio|folge|cap[ií]tulo|серия|ep'
const NUMBER_WORDS = 'one|two|three|four|five|six|seven|eight|nine|ten'
const START = String.raw`(?<![\p{L}\d])`
const SEASON = new RegExp(
  String.raw`${START}(?:(?:${SEASON_WORD}) ?(\d{1,2}(?!\d)|(?:${NUMBER_WORDS})\b)|s(\d{1,2})(?![\p{L}\d])|(\d{1,2})(?:st|nd|rd|th|\.)? (?:season|staffel|сезон)(?! \d))|第 ?([\d一二三四五六七八九]) ?[季期]|(?:シーズン|시즌) ?(\d)`,
  'iu',
)
const BOTH = new RegExp(
  String.raw`(?:${START}|(?=s\d\de\d\d))(?:s(\d{1,4}) ?[.x-]? ?ep? ?(\d{1,4})(?:-?e\d{1,3})*|(\d{1,2})[x×](\d{2,3})(?!\d| \(\d{4}\)$)|(?<= - )(\d)\.(\d\d)(?= - ))`,
  'iu',
)
const EPISODE = new RegExp(
  String.raw`${START}(?:(?:${EPISODE_WORD})\.? ?(\d{1,4})|e(\d{2,4})|(\d{1,3}) (?:серия|of \d+)|(\d{1,2})of\d+)(?![\p{L}\d])|第 ?(\d{1,4}) ?[話话集]|(\d{1,3})화`,
  'iu',
)
const AFTER_DASH = /(?: - |\[)(\d{2,4})(?:v\d)?(?=$|\]| [([-]| end\b)/i
const DATE = new RegExp(String.raw` (${YEAR})[ .-]([01]\d)[ .-]([0-3]\d)(?!\d)`)
const BARE_NUMBER = /(?:^| )#?(\d{1,3})(?:v\d)?(?=$|[ .)-])/

const numberIn = (found: RegExpExecArray): number => {
  const digits = found.slice(1).find((one) => one !== undefined)!
  const place =
    NUMBER_WORDS.split('|').indexOf(digits.toLowerCase()) + 1 || '一二三四五六七八九'.indexOf(digits) + 1
  return place || Number(digits)
}

/** The season that a folder's name gives, and the series if that stands before it. */
export function readSeasonFolder(folder: string): { season?: number; series: string } {
  const name = plainName(folder)
  if (/^specials?$/i.test(name)) return { season: 0, series: '' }
  const found = SEASON.exec(name)
  if (!found) return { series: name.replace(/[ ([-](?:the )?complete\b.*/i, '') }
  const isSeveral = /^ ?(?:-|to) ?s?\d{1,2}(?![\dp])/i.test(name.slice(found.index + found[0].length))
  const series = trimmed(name.slice(0, found.index).replace(/(?:the )?complete $/i, ''))
  return { season: isSeveral ? undefined : numberIn(found), series }
}

export interface EpisodeName {
  /** As the name gives it, perhaps with a year. */
  readonly series: string
  readonly season?: number
  readonly episode: number
  readonly title: string
  /** `full` is surely an episode, as with S01E02. With "Episode 2" (`marked`) or "02" (`bare`) its surroundings decide. */
  readonly form: 'full' | 'marked' | 'bare'
}

export function readEpisodeName(stem: string): EpisodeName | undefined {
  const name = plainName(stem)
  const split = (found: RegExpExecArray): Pick<EpisodeName, 'series' | 'season' | 'title'> => {
    const rest = name.slice(found.index + found[0].length)
    const title = trimmed(
      rest
        .slice(0, TECHNICAL.exec(rest)?.index)
        .replace(/\[[^\]]*\]/g, '')
        .replace(/^\. /, ''),
    )
    return { ...readSeasonFolder(trimmed(name.slice(0, found.index))), title }
  }
  const both = BOTH.exec(name)
  if (both)
    return {
      ...split(both),
      form: 'full',
      season: Number(both[1] ?? both[3] ?? both[5]),
      episode: Number(both[2] ?? both[4] ?? both[6]),
    }
  const date = DATE.exec(name)
  if (date && TECHNICAL.test(name))
    return { ...split(date), form: 'full', season: Number(date[1]), episode: Number(date[2]! + date[3]!) }

  const marked = EPISODE.exec(name)
  const dashed = AFTER_DASH.exec(name)
  const found = marked ?? (dashed && !IS_YEAR.test(dashed[1]!) ? dashed : BARE_NUMBER.exec(name))
  if (!found) return undefined
  const parts = split(found)
  // As in "Star Wars Episode 4 (1977)" and "01 - Dr. No (1962)".
  const isFilm = parts.season === undefined && name.slice(found.index).search(YEARS) !== -1
  const isFull =
    parts.season !== undefined || (stem.startsWith('[') && (found === dashed || found === marked))
  const form = isFull ? 'full' : found === marked ? 'marked' : 'bare'
  return isFilm ? undefined : { ...parts, episode: numberIn(found), form }
}

/** `title` keeps a country, as in "The Office (US)", and `bare` does not. */
export function readSeries(series: string): { title: string; bare: string; year?: number } {
  const [whole = '', country] = / \(?(US|UK|AU)\)?(?=$| \(?\d{4})/i.exec(series) ?? []
  const isCountry =
    country !== undefined &&
    (whole.includes('(') || country === country.toUpperCase() || series === series.toLowerCase())
  const { title, year } = readFilmName(isCountry ? series.replace(whole, '') : series)
  return { title: isCountry ? `${title} (${country.toUpperCase()})` : title, bare: title, year }
}
