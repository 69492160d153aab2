import { skipToken, useQuery } from '@tanstack/react-query'
import { useEffect, type RefObject } from 'react'
import { UserError } from '../../../shared/errors.ts'
import { splitExtension } from '../../components/text/plain-text.ts'
import { api } from '../../connection/client.ts'
import type { RowItem } from '../../items/row-item.ts'
import { readText } from '../read-text.ts'
import { parseSubtitles, type Cue } from './subtitles.ts'

const MAX_BYTES = 8_000_000
const READABLE = /\.(srt|vtt|ass|ssa)$/i

/** The library says which video a file belongs to, and in which language it is. A plain list does not. */
export type SubtitleFile = RowItem & { readonly of?: string; readonly language?: string }

export interface Subtitles {
  readonly link: string
  readonly label: string
  readonly isOwnLanguage: boolean
}

const languageNames = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' })

/** "German" for de, ger or deu. Anything else stays as it is. */
export function languageName(code: string): string {
  return (/^[a-z]{2,3}(-[a-z]{2})?$/i.test(code) && languageNames.of(code)) || code
}

export function subtitlesFor(video: RowItem, beside: readonly SubtitleFile[]): Subtitles[] {
  const { stem } = splitExtension(video.name)
  const own = languageName(navigator.language.split('-')[0]!).toLowerCase()
  const found = beside
    .filter(({ name, of }) => READABLE.test(name) && (of ? of === video.id : name.startsWith(`${stem}.`)))
    .map(({ link, name, language }) => {
      const suffix = name.startsWith(stem) ? splitExtension(name).stem.slice(stem.length + 1) : ''
      return { link, name, label: languageName(language ?? suffix) || 'Subtitles' }
    })
  return found.map(({ link, name, label }) => ({
    link,
    label: found.filter((other) => other.label === label).length > 1 ? name : label,
    isOwnLanguage: label.toLowerCase().startsWith(own),
  }))
}

async function readCues(link: string, signal: AbortSignal): Promise<Cue[]> {
  const { url } = await api.media.open({ link })
  const cues = parseSubtitles(await readText(url, MAX_BYTES, signal))
  if (cues.length === 0) throw new UserError('The file has no lines that Shelfmate can read.')
  return cues
}

/** Shows a subtitle file's lines in a video, and returns why not if it cannot. */
export function useSubtitles(
  ref: RefObject<HTMLVideoElement | null>,
  link: string | undefined,
): Error | null {
  const { data: cues, error } = useQuery({
    queryKey: ['subtitles', link],
    queryFn: link === undefined ? skipToken : ({ signal }) => readCues(link, signal),
    placeholderData: undefined,
  })
  useEffect(() => (cues && ref.current ? showCues(ref.current, cues) : undefined), [ref, cues])
  return error
}

/** Returns how to take them away. A track cannot be removed from a video, so one is used for every file. */
function showCues(video: HTMLVideoElement, cues: readonly Cue[]): () => void {
  const track =
    [...video.textTracks].find(({ label }) => label === 'Subtitles') ??
    video.addTextTrack('subtitles', 'Subtitles')
  // A cue's text is read as markup.
  const shown = cues.map(
    ({ start, end, text }) => new VTTCue(start, end, text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')),
  )
  track.mode = 'showing'
  for (const cue of shown) track.addCue(cue)
  return () => shown.forEach((cue) => track.removeCue(cue))
}
