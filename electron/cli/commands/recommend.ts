import { Option } from 'commander'
import type { Ranker, Recommendation } from '../../../shared/api/recommend.ts'
import { MAX_RECOMMENDATIONS, MAX_WINDOW_DAYS, RANKERS } from '../../../shared/options/recommend.ts'
import { formatBytes, plural } from '../../../shared/format.ts'
import type { LinkedItem } from '../../../shared/items.ts'
import { wholeLink, wholeNumber } from '../arguments.ts'
import { allRows } from '../client.ts'
import type { Command } from '../command.ts'
import { orElse, type Context } from '../context.ts'
import { note } from '../output.ts'
import { addNewsCommands } from './news.ts'

const DEFAULT_LIMIT = 20

function itemLines({ name, size, link }: LinkedItem, detail: string): string[] {
  return [`${name}  (${formatBytes(size)})`, `  ${detail}`, `  ${link}`]
}

function suggestionLines(item: Recommendation): string[] {
  const { title, creator, year, workKind, why, available } = item
  const name = workKind
    ? `${creator && workKind !== 'season' ? `${creator} - ` : ''}${title}${year ? `, ${year}` : ''}`
    : title
  return itemLines({ ...item, name }, available ? why : `${why}. Nobody who has it is online`)
}

async function recommend(
  { api, circle, print }: Context,
  options: { limit: number; later?: true },
): Promise<void> {
  const asked = { circle, limit: Math.min(options.limit, MAX_RECOMMENDATIONS) }
  await api.library.settle({ circle })
  await api.recommend.refresh(asked)
  const now = options.later ? [] : await api.recommend.list(asked)
  const later = now.length < asked.limit ? await api.recommend.list({ ...asked, later: true }) : []
  const items = [...now, ...later].slice(0, asked.limit)
  const hint = options.later
    ? 'Nothing is waiting for a holder to come online.'
    : 'Nothing yet. Recommendations come once other members share something.'
  await print(
    items.map(({ work: _work, ...item }) => item),
    orElse(items.flatMap(suggestionLines), hint),
  )
  if (options.limit > asked.limit && items.length === asked.limit)
    note(`No more than ${asked.limit} are listed.`)
}

async function dismissAll(
  { api, circle, print }: Context,
  kind: 'creator' | 'genre',
  name: string,
  undo = false,
): Promise<void> {
  await api.recommend.dismissAll({ circle, kind, name, undo })
  await print({ undo }, [`${name} ${undo ? 'can' : 'will not'} be recommended again.`])
}

async function takenWith({ api, print, command }: Context, pieces: string[]): Promise<void> {
  const link = wholeLink(pieces, command)
  await api.recommend.refreshBuddies({ link })
  const { buddies } = await api.recommend.buddies({ link })
  const lines = buddies.flatMap((buddy) =>
    itemLines(buddy, `${plural(buddy.together, 'member has', 'members have')} both`),
  )
  await print(buddies, orElse(lines, 'No member is known to have anything with it.'))
}

async function history({ api, circle, print }: Context): Promise<void> {
  const rows = await allRows((paging) => api.recommend.history({ circle, ...paging }))
  const lines = rows.flatMap((row) =>
    itemLines(row, `${new Date(row.takenAt).toLocaleString()}, ${row.state}`),
  )
  await print(rows, orElse(lines, 'You have downloaded nothing in this circle, or only privately.'))
}

interface CardOptions {
  readonly history?: 'on' | 'off'
  readonly window?: number
  readonly ranker?: Ranker
}

async function card({ api, circle, print }: Context, options: CardOptions): Promise<void> {
  const { shareHistory } = await api.settings.update(
    options.history ? { shareHistory: options.history === 'on' } : {},
  )
  const preferences = await api.recommend.setPreferences({
    ranker: options.ranker,
    windowDays: options.window,
  })
  const own = await api.recommend.card({ circle })
  const window = preferences.windowDays === 0 ? 'no limit' : plural(preferences.windowDays, 'day')
  await print({ ...own, ...preferences, shareHistory }, [
    `History sharing: ${shareHistory ? 'on' : 'off'}. Window: ${window}. Ranker: ${preferences.ranker}.`,
    `Your card lists ${own.items.length === 0 ? 'nothing.' : `${plural(own.items.length, 'item')}:`}`,
    ...own.items.map(({ name }) => `  ${name}`),
  ])
}

function linkCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .argument('<link...>', 'an item link')
    .allowUnknownOption()
    .examples({ [`${name} shelfmate://item/...`]: 'a link from search, recommend or history' })
}

export function addRecommendCommands(program: Command): void {
  program.commandsGroup('Recommendations:')

  program
    .command('recommend')
    .description('list what you may like, and why')
    .option(
      '--limit <n>',
      `list no more than this; ${MAX_RECOMMENDATIONS} at most`,
      wholeNumber(1),
      DEFAULT_LIMIT,
    )
    .option('--later', 'list only what cannot be fetched now, since no holder is online')
    .examples({ 'recommend --limit 5': 'the best five' })
    .run(recommend)

  linkCommand(program, 'taken-with', 'list what members most often have with an item').run(takenWith)

  const marks = [
    [
      'dismiss',
      'never recommend an item again',
      'It will not be recommended again.',
      'It can be recommended again.',
    ],
    [
      'forget',
      'take a download out of your history and off your card',
      'Removed from your history.',
      'Back in your history.',
    ],
  ] as const
  for (const [name, description, done, undone] of marks) {
    linkCommand(program, name, description)
      .option('--undo', 'take that back')
      .run(async ({ api, print, command }, pieces: string[], { undo = false }: { undo?: boolean }) => {
        await api.recommend[name]({ link: wholeLink(pieces, command), undo })
        await print({ undo }, [undo ? undone : done])
      })
  }

  for (const [name, kind, what] of [
    ['dismiss-artist', 'creator', 'an artist, an author or a series'],
    ['dismiss-genre', 'genre', 'a genre'],
  ] as const)
    program
      .command(name)
      .description(`never recommend anything of ${what}`)
      .argument('<name...>', 'in any case')
      .option('--undo', 'take that back')
      .examples({ [`${name} --undo NAME`]: 'recommend it again' })
      .run((context, words: string[], { undo }: { undo?: true }) =>
        dismissAll(context, kind, words.join(' '), undo),
      )

  addNewsCommands(program)

  program
    .command('history')
    .description('list the downloads that your recommendations and your card are made from')
    .examples({ history: 'newest first' })
    .run(history)

  program
    .command('card')
    .description('show what your card tells the circle, and change how it is made')
    .addOption(new Option('--history <state>', 'whether it lists your downloads').choices(['on', 'off']))
    .option(
      '--window <days>',
      'count downloads this far back; 0 is no limit',
      wholeNumber(0, MAX_WINDOW_DAYS),
    )
    .addOption(new Option('--ranker <name>', 'how recommendations are ordered').choices(RANKERS))
    .examples({ 'card --history off': 'tell the circle nothing of your downloads' })
    .run(card)
}
