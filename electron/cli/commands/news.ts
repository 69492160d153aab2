import type { NewsLine } from '../../../shared/api/news.ts'
import type { Command } from '../command.ts'
import { orElse, type Context } from '../context.ts'

const MAX_LISTED = 500
const MAX_PRINTED = 5

/** One for each thing, and one for a member who joined. */
function rowsOf({
  event,
  things,
  members,
  isUnread,
  query,
}: NewsLine): (Record<string, unknown> & { at: number })[] {
  const base = { event, isUnread, query: query ?? null, link: null, url: null, member: null }
  if (members)
    return members.map(({ name, at }) => ({ ...base, kind: 'member', name, title: name, member: name, at }))
  return things.map((thing) => {
    const { kind, title } = thing
    const where =
      thing.kind === 'page'
        ? { name: title, url: thing.url }
        : { name: thing.item.name, link: thing.item.link, member: thing.member }
    return { ...base, kind, title, ...where, at: thing.at }
  })
}

function linesOf({ text, at, isUnread, things, count }: NewsLine): string[] {
  const listed = things.slice(0, MAX_PRINTED).flatMap((thing) => {
    const address = thing.kind === 'page' ? thing.url : thing.item.link
    return count === 1 ? [`    ${address}`] : [`    ${thing.title}`, `      ${address}`]
  })
  const more = count > MAX_PRINTED ? [`    and ${count - MAX_PRINTED} more`] : []
  return [`${isUnread ? '*' : ' '} ${text}  (${new Date(at).toLocaleString()})`, ...listed, ...more]
}

async function news({ api, circle, print }: Context, { markRead }: { markRead?: true }): Promise<void> {
  await api.library.settle({ circle })
  const lines = await api.news.list({ circle, things: MAX_LISTED })
  const rows = lines.flatMap(rowsOf).toSorted((a, b) => b.at - a.at)
  await print(rows, orElse(lines.flatMap(linesOf), 'Nothing is new in the last 30 days.'))
  const unread = lines.filter(({ isUnread }) => isUnread).slice(0, 1000)
  if (markRead) await api.news.markRead({ circle, marks: unread.map(({ mark }) => mark) })
}

async function watch(
  { api, circle, print }: Context,
  words: string[],
  { undo }: { undo?: true },
): Promise<void> {
  const query = words.join(' ')
  if (undo) await api.news.unwatch({ circle, query })
  else if (words.length > 0)
    await api.library.settle({ circle }).then(() => api.news.watch({ circle, query }))
  const searches = await api.news.searches({ circle })
  const lines = searches.map(
    (one) => `Waiting for: ${one.query}${one.unread > 0 ? `  (${one.unread} new)` : ''}`,
  )
  await print(searches, orElse(lines, 'You are waiting for nothing.'))
}

export function addNewsCommands(program: Command): void {
  program
    .command('news')
    .description('list what is new in the circle and in your topics')
    .option('--mark-read', 'then mark it all as read')
    .examples({ news: 'newest first, with a star for what is unread' })
    .run(news)

  program
    .command('watch')
    .description('have news tell you when something appears, or list what you are waiting for')
    .argument('[query...]', 'as for search')
    .option('--undo', 'stop waiting for it')
    .examples({ 'watch artist:coltrane': 'anything new by him' })
    .run(watch)
}
