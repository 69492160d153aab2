import type { NewFile } from '../../../shared/api/news.ts'
import { plural } from '../../../shared/format.ts'
import { partsText } from '../../../shared/work-wording.ts'
import { Presenter, workLink, type Arrival, type Burst, type FoundWork } from '../catalog/index.ts'
import type { Circle } from '../network/index.ts'
import type { Line, NewsParts, Wanted } from './parts.ts'

/** A member whose clock is further ahead has no news until this one catches up, or it would hide all that follows. */
const SKEW_MS = 86_400_000
const MAX_BURSTS = 60

const NOUNS: Record<Arrival['kind'], string> = {
  album: 'album',
  song: 'song',
  film: 'film',
  season: 'season',
  book: 'book',
  paper: 'paper',
  document: 'document',
  photos: 'photo album',
  photo: 'photo',
  file: 'file',
}

function countsText({ counts, isCut }: Burst): string {
  const all = Object.entries(counts).toSorted((a, b) => b[1] - a[1])
  const texts = all.map(([kind, count]) => plural(count, NOUNS[kind as Arrival['kind']]))
  return `${isCut ? 'at least ' : ''}${new Intl.ListFormat('en-GB').format(texts)}`
}

/** Of a work that was there before, only the new parts are claimed. */
function oneText({ kind, files }: Arrival, { title, creator }: NewFile, parts: number): string {
  const named = `“${title}”${creator && kind !== 'season' && kind !== 'document' ? ` by ${creator}` : ''}`
  const some =
    kind !== 'photo' && kind !== 'file' && files > 0 && files < parts && partsText({ kind, parts: files })
  return some ? `${some} to ${named}` : named
}

/** What the members have added to their shelves, and the documents that they have changed. */
export async function shelfLines(
  { catalog }: NewsParts,
  circle: Circle,
  { since, things }: Wanted,
): Promise<Line[]> {
  const { lists, run } = catalog.in(circle)
  const bursts = (await lists.bursts({ since, until: Date.now() + SKEW_MS, listed: Math.max(1, things) }))
    .filter(({ peerId }) => lists.members.isMember(peerId))
    .toSorted((a, b) => b.at - a.at)
    .slice(0, MAX_BURSTS)
  const numbers = new Set(bursts.flatMap(({ arrivals }) => arrivals.flatMap(({ work }) => work ?? [])))
  const read = numbers.size > 0 ? await run('worksWithPartial', [...numbers]) : []
  const works = new Map(read.map((work) => [work.number, work]))
  const presenter = new Presenter(circle)

  function thingOf(peerId: string, { kind, at, file, work: number = 0 }: Arrival): [NewFile, parts: number] {
    const found: FoundWork | undefined = works.get(number)
    const copies = found?.copies.filter((copy) => copy.peerId === peerId && !copy.isDownload) ?? []
    const copy = copies.find(({ lead }) => lead.id === file.id) ?? copies[0]
    const base = { kind, at: Math.min(at, Date.now()), member: circle.members.nameOf(peerId) }
    if (!found || !copy) {
      const picture = kind === 'photo' ? { id: file.id, size: file.size, holders: [peerId] } : null
      const item = { ...file, ...workLink(circle.id, file, [peerId]) }
      return [{ ...base, title: file.name, item, work: null, creator: null, picture }, 1]
    }
    const { key, title, creator } = found
    const item = {
      ...copy.item,
      ...workLink(circle.id, { ...copy.item, work: { ...found, only: copy.only } }, [peerId]),
    }
    return [{ ...base, title, item, work: key, creator, picture: presenter.pictureOf([copy]) }, copy.parts]
  }

  return bursts.map((burst): Line => {
    const { peerId, event, at, startedAt, arrivals } = burst
    const all = arrivals.map((arrival) => thingOf(peerId, arrival))
    const count = Object.values(burst.counts).reduce((a, b) => a + b)
    const [first, parts] = all[0]!
    const what = count === 1 ? oneText(arrivals[0]!, first, event === 'added' ? parts : 0) : countsText(burst)
    const source = `${event} ${peerId}`
    const listed = all.slice(0, things).map(([thing]) => thing)
    return {
      key: `${source} ${startedAt}`,
      source,
      event,
      text: `${circle.members.nameOf(peerId)} ${event} ${what}`,
      at,
      count,
      things: listed,
    }
  })
}
