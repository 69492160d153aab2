import { InvalidArgumentError, Option } from 'commander'
import type { Follow } from '../../../shared/api/follows.ts'
import { UserError } from '../../../shared/errors.ts'
import { formatBytes, plural } from '../../../shared/format.ts'
import { FOLLOW_KINDS, type FollowKind } from '../../../shared/options/follow-kinds.ts'
import { followName, followNotes, ONE_WAY } from '../../../shared/wording/follow-text.ts'
import { nonEmpty, path, wholeLink } from '../arguments.ts'
import { allRows } from '../client.ts'
import type { Command } from '../command.ts'
import { orElse, type Context } from '../context.ts'
import { note } from '../output.ts'
import { withProgress, type Progress } from '../progress.ts'
import { findMember } from '../../../shared/members.ts'

interface FollowOptions {
  readonly member?: string
  readonly everything?: true
  readonly to?: string
  readonly private?: true
  readonly mirror?: boolean
  readonly kinds?: FollowKind[]
  readonly limit?: number
  readonly once?: true
  readonly wait: boolean
}

const TARGET = 'its link, or its number in "shelfmate following"'

function gigabytes(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text) || Number(text) === 0 || Number(text) > 1e6)
    throw new InvalidArgumentError('Give a number of gigabytes above 0.')
  return Math.ceil(Number(text) * 1e9)
}

function kindsIn(text: string): FollowKind[] {
  const kinds = text.split(',').map((kind) => kind.trim() as FollowKind)
  if (kinds.every((kind) => FOLLOW_KINDS.includes(kind))) return kinds
  throw new InvalidArgumentError(`Choose from ${FOLLOW_KINDS.join(', ')}, with commas between.`)
}

async function follow(context: Context, pieces: string[], options: FollowOptions): Promise<void> {
  const { api, circle, command, json, print } = context
  const link = pieces.length > 0 ? wholeLink(pieces, command) : undefined
  if ([link, options.member, options.everything].filter(Boolean).length !== 1)
    command.error('error: give a link, or --member, or --everything')
  const member =
    options.member &&
    (findMember(await api.circles.peers({ circle }), options.member)?.peerId ?? options.member)
  const { to, kinds, limit, mirror: mirrorsDeletions, once: isOnce } = options
  const asked = {
    circle,
    link,
    member,
    to,
    kinds,
    limit,
    mirrorsDeletions,
    isOnce,
    isPrivate: options.private,
  }
  const started = await api.follows.add(asked)
  const { number } = started
  if (!json && !isOnce) note(`It may take up to ${formatBytes(started.limit)}. --limit changes that.`)
  async function measure(): Promise<Progress> {
    const now = (await api.follows.list({ circle })).find((one) => one.number === number) ?? started
    return { ...now, detail: now.state === 'updating' ? `${formatBytes(now.bytesPerSecond)}/s` : now.state }
  }
  const done = options.wait ? await withProgress(api.follows.settled({ number }), measure) : started
  await print({ path: done.path, number }, [
    `${isOnce ? 'Updated' : 'Keeping up to date:'} ${done.path}`,
    ...followNotes(done),
  ])
}

/** The follows that a number or a link names. A folder can be followed into several places. */
async function named({ api, circle, command }: Context, pieces: string[]): Promise<Follow[]> {
  const text = wholeLink(pieces, command)
  const { parseItemLink } = await import('../../../shared/links.ts')
  const link = /^\d+$/.test(text) ? undefined : parseItemLink(text)
  const keyOf = ({ item, only }: ReturnType<typeof parseItemLink>): string =>
    item.id + (only ? item.name : '')
  const found = (await api.follows.list({ circle: link?.circleId ?? circle })).filter((one) =>
    link ? one.link !== null && keyOf(parseItemLink(one.link)) === keyOf(link) : one.number === Number(text),
  )
  if (found.length === 0)
    throw new UserError('You do not follow that. "shelfmate following" lists what you do.')
  return found
}

async function list({ api, circle, print }: Context): Promise<void> {
  const follows = await api.follows.list({ circle })
  const rows = follows.map((one) => [
    `${one.number}`,
    one.state,
    formatBytes(one.size),
    [
      one.scope === 'folder' ? one.path : followName(one),
      ...followNotes(one),
      ...(one.reason ? [one.reason] : []),
    ].join('; '),
  ])
  await print(follows, orElse(rows, 'You follow nothing. "shelfmate follow LINK" keeps a folder up to date.'))
}

async function versions(
  context: Context,
  pieces: string[],
  options: { find?: string; restore?: string },
): Promise<void> {
  const { api, print } = context
  const [{ number }] = (await named(context, pieces)) as [Follow]
  const all = await allRows((paging) => api.follows.versions({ number, find: options.find, ...paging }))
  const timeOf = ({ keptAt }: { keptAt: number }): string => new Date(keptAt).toISOString()
  if (options.restore === undefined)
    return print(
      all,
      orElse(
        all.map((one) => [timeOf(one), formatBytes(one.size), one.path]),
        'No old version is kept.',
      ),
    )
  const [chosen, ...others] = all.filter((one) => timeOf(one) === options.restore)
  if (!chosen) throw new UserError('No version has that time.')
  if (others.length > 0)
    throw new UserError(`${others.length + 1} versions have that time. Choose one with --find.`)
  const restored = await api.follows.restore({ number, ...chosen })
  await print(restored, [`Restored ${restored.path}`])
}

type Action = (api: Context['api']['follows'], number: number) => Promise<string>

const ACTIONS: Record<string, [description: string, run: Action]> = {
  pause: [
    'take no changes for now',
    (api, number) => api.update({ number, isPaused: true }).then(() => 'Paused'),
  ],
  resume: ['go on', (api, number) => api.update({ number, isPaused: false }).then(() => 'Resumed')],
  accept: [
    'take the changes that it asks about or holds back',
    (api, number) => api.accept({ number }).then(() => 'Accepted the changes of'),
  ],
  refill: [
    'fetch again what you have deleted',
    (api, number) => api.refill({ number }).then((count) => `Fetching ${plural(count, 'file')} of`),
  ],
}

function addAction(
  parent: Command,
  name: string,
  [description, run]: [string, Action],
  example: string,
): void {
  parent
    .command(name)
    .description(description)
    .argument('<link...>', TARGET)
    .allowUnknownOption()
    .examples({ [`${example} 3`]: 'the one numbered 3' })
    .run(async (context, pieces: string[]) => {
      const follows = await named(context, pieces)
      const lines: string[] = []
      for (const one of follows)
        lines.push(`${await run(context.api.follows, one.number)} ${followName(one)}.`)
      await context.print({ number: follows[0]!.number, path: follows[0]!.path }, lines)
    })
}

export function addFollowCommands(program: Command): void {
  program
    .command('follow')
    .description('keep a folder up to date, or all that a member or the circle shares')
    .argument('[link...]', 'of a folder or a work')
    .option('--member <name>', 'all that this member shares', nonEmpty)
    .option('--everything', 'all that is shared in the circle, as a home server would')
    .option('--to <dir>', 'save it here, not in the download folder', path)
    .option('--limit <gb>', 'stop above this size', gigabytes)
    .option('--kinds <list>', `only some of ${FOLLOW_KINDS.join(',')}`, kindsIn)
    .option('--mirror', 'move what its owner deletes to the old versions')
    .addOption(new Option('--no-mirror', 'keep what its owner deletes, as by default'))
    .option('--private', 'keep it off your shelf; its holders still see the requests')
    .option('--once', 'bring an earlier download up to date, and then stop')
    .option('--no-wait', 'return at once')
    .allowUnknownOption()
    .examples({
      'follow shelfmate://item/...': 'returns when the first copy is whole',
      'follow --everything --limit 2000': 'up to 2 TB',
    })
    .addHelpText('after', `\n${ONE_WAY}`)
    .run(follow)

  const unfollow: Action = (api, number) => api.remove({ number }).then(() => 'No longer following')
  addAction(program, 'unfollow', ['stop keeping it up to date; the files stay', unfollow], 'unfollow')

  const following = program
    .command('following')
    .description('list and manage what is kept up to date')
    .examples({ following: 'list it' })
  following
    .command('list', { isDefault: true })
    .description('list it')
    .examples({ 'following list --json': 'for a script' })
    .run(list)
  for (const [name, action] of Object.entries(ACTIONS))
    addAction(following, name, action, `following ${name}`)
  following
    .command('versions')
    .description('list the old versions of its files, or put one back')
    .argument('<link...>', TARGET)
    .option('--find <text>', 'only paths that have this')
    .option('--restore <time>', 'put back the one listed with this time')
    .allowUnknownOption()
    .examples({ 'following versions 3 --find rota': 'those of one file' })
    .run(versions)
}
