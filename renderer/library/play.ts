import type { Api } from '../../shared/api/contract.ts'
import type { Work, WorkFile } from '../../shared/api/library.ts'
import type { Position } from '../../shared/api/media.ts'
import { attempt } from '../components/notify.ts'
import { api } from '../connection/client.ts'
import { isWatched, positionOf } from '../media/film/positions.ts'
import { mediaKindOf, openMedia } from '../media/open-media.ts'
import { enqueue, playTracks, type Song } from '../media/player/player-state.ts'

/** A work with the files of one of its copies. */
export type OpenWork = Awaited<ReturnType<Api['library']['work']>>
export type Part = WorkFile & { readonly position: number }

const FAILURE = 'This did not play'

export function isReachable({ have, holders }: Pick<Work, 'have' | 'holders'>): boolean {
  return have || holders.some(({ online }) => online)
}

/** Its songs, episodes or documents, each with a number. */
export function partsOf({ files }: OpenWork): Part[] {
  return files
    .filter(({ role }) => role === 'part')
    .map((file, at) => ({ ...file, position: file.position ?? at + 1 }))
}

/** Music, and a book that is read aloud. */
export function isListenedTo(work: OpenWork): boolean {
  return partsOf(work).some((part) => mediaKindOf(part) === 'audio')
}

export function songsOf(circleId: string, work: OpenWork): Song[] {
  return partsOf(work).map((item) => ({
    item,
    circleId,
    title: item.title,
    artist: item.details?.creators?.join(', ') ?? work.creator ?? undefined,
    album: work.kind === 'song' ? undefined : work.title,
    picture: work.picture,
    work: work.key,
  }))
}

/** The episode that was stopped in last, or the one after it if it was watched to its end. */
export function partToWatch(work: OpenWork, positions: readonly Position[]): Part | undefined {
  const parts = partsOf(work)
  const stops = parts.map((part) => positionOf(positions, part, work.key))
  const latest = positions.find((one) => stops.includes(one))
  return (latest && parts[stops.indexOf(latest) + Number(isWatched(latest))]) ?? parts[0]
}

/** Opens a video or a document, with the work's other files as its list. */
export function openFile(circleId: string, work: OpenWork, item: WorkFile): void {
  const rows = [...partsOf(work), ...work.files.filter(({ role }) => role === 'subtitles')]
  const load = async ({
    offset,
    limit,
  }: {
    offset: number
    limit: number
  }): Promise<{ rows: WorkFile[]; total: number }> => ({
    rows: rows.slice(offset, offset + limit),
    total: rows.length,
  })
  const index = rows.findIndex(({ link }) => link === item.link)
  openMedia({ item, circleId, work: work.key, place: index < 0 ? undefined : { load, index } })
}

/** Plays music or a film from its card. */
export function playWork(circle: string, { key, kind }: Work): void {
  attempt(FAILURE, async () => {
    const work = await api.library.work({ circle, key })
    if (kind === 'album' || kind === 'song') return playTracks(songsOf(circle, work))
    const part = partToWatch(work, await api.positions.list({ circle }))
    return part && openFile(circle, work, part)
  })
}

export function enqueueWork(circle: string, { key }: Work, where: 'next' | 'last'): void {
  attempt(FAILURE, async () => enqueue(songsOf(circle, await api.library.work({ circle, key })), where))
}

export function shuffleWorks(circle: string, works: readonly Work[]): void {
  attempt(FAILURE, async () => {
    const opened = await Promise.all(works.map(({ key }) => api.library.work({ circle, key })))
    playTracks(
      opened.flatMap((work) => songsOf(circle, work)),
      'shuffled',
    )
  })
}
