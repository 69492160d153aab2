import type { PageLine } from '../../../shared/api/crawl.ts'
import type { NewPage } from '../../../shared/api/news.ts'
import { plural } from '../../../shared/format.ts'
import { inBursts } from '../catalog/index.ts'
import type { Circle } from '../network/index.ts'
import type { Line, NewsParts, Wanted } from './parts.ts'

const MAX_PAGES_READ = 2000
const MAX_NAMED = 2

export function joinedLines(circle: Circle, { since }: Wanted): Line[] {
  const ownJoinedAt = circle.invites.inviterOf(circle.peerId)?.joinedAt ?? 0
  const joined = circle.members.list().flatMap(({ peerId }) => {
    const at = circle.invites.inviterOf(peerId)?.joinedAt ?? 0
    const isNew = at >= Math.max(since, ownJoinedAt) && !circle.members.isBlocked(peerId)
    return isNew ? { peerId, name: circle.members.nameOf(peerId), at } : []
  })
  return inBursts(joined).map((members): Line => {
    const names = members.slice(0, MAX_NAMED).map(({ name }) => name)
    const others = members.length > MAX_NAMED ? [plural(members.length - MAX_NAMED, 'other')] : []
    const text = `${new Intl.ListFormat('en-GB').format([...names, ...others])} joined`
    const key = `joined ${members.at(-1)!.at}`
    return { key, source: 'joined', event: 'joined', text, at: members[0]!.at, members, count: 0, things: [] }
  })
}

function newPage({ id, url, title, keptAt }: PageLine): NewPage {
  return { kind: 'page', id, url, title: title || url, at: keptAt }
}

/** What the user's topics have kept, other than the user's own examples. */
export async function pageLines({ filter, crawl }: NewsParts, { since, things }: Wanted): Promise<Line[]> {
  const lines = filter.topics.all().map(async ({ id: topic, name }) => {
    const kept = await crawl.pages.keptSince(topic, since, MAX_PAGES_READ)
    const pages = kept.filter(({ url }) => filter.examples.labelOf(topic, url) === undefined).map(newPage)
    return inBursts(pages).map((burst, place, all): Line => {
      const isCut = kept.length === MAX_PAGES_READ && place === all.length - 1
      const text = `${isCut ? 'At least ' : ''}${plural(burst.length, 'new page')} in “${name}”`
      const [source, count] = [`pages ${topic}`, burst.length]
      const key = `${source} ${isCut ? 'cut' : burst.at(-1)!.at}`
      return {
        key,
        source,
        event: 'pages',
        text,
        at: burst[0]!.at,
        count,
        things: burst.slice(0, things),
      }
    })
  })
  return (await Promise.all(lines)).flat()
}
