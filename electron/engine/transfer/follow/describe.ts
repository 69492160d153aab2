import type { FileList, Follow, FollowState } from '../../../../shared/api/follows.ts'
import { plural } from '../../../../shared/format.ts'
import { FOLLOW_KINDS } from '../../../../shared/options/follow-kinds.ts'
import type { Circle } from '../../network/index.ts'
import { inState } from './followed-rows.ts'
import type { Follower } from './follower.ts'
import type { Follows } from './follows.ts'
import { kindsOf, type FollowRow } from './schema.ts'
import type { Outcome } from './update.ts'

export const LISTS: Record<FileList, string> = {
  conflicts: 'own_target IS NOT NULL',
  gone: inState('gone', 'file'),
  held: inState('held', 'file'),
}

const WAITS: Record<Exclude<Outcome, 'current' | 'asking'>, string> = {
  offline: 'It waits for a member who has it.',
  reading: 'Its owner is still reading new files.',
  partial: 'Its owner has stopped reading the folder.',
  blocked: 'You have blocked its owner.',
}

/** The one that says most about a member's or the circle's follow comes first. */
const TELLING: FollowState[] = ['asking', 'stopped', 'updating', 'waiting', 'current']

function stateOf(row: FollowRow, { update, outcome }: Follower): Pick<Follow, 'state' | 'reason'> {
  if (row.state !== 'on') return { state: row.state, reason: null }
  if (row.asks_about > 0) {
    const reason = `Most of the folder changed at once: ${plural(row.asks_about, 'file')} would be replaced, added or removed. Nothing more is taken until you accept.`
    return { state: 'asking', reason }
  }
  // A mere check does not show.
  if (update?.isWithinLimit || (outcome === undefined && row.checked_at === null))
    return { state: 'updating', reason: null }
  if (typeof outcome === 'object')
    return { state: 'stopped', reason: `Cannot update "${row.name}": ${outcome.reason}.` }
  if (outcome === undefined || outcome === 'current' || outcome === 'asking')
    return {
      state: outcome === undefined && row.bytes_done < row.size ? 'updating' : 'current',
      reason: null,
    }
  return { state: 'waiting', reason: WAITS[outcome] }
}

function settingsOf(
  circle: Circle,
  row: FollowRow,
): Omit<Follow, 'state' | 'reason' | 'bytesDone' | 'bytesPerSecond' | 'counts'> {
  const { number, name, link, path, files, size, member, owner } = row
  return {
    number,
    scope: member === null ? 'folder' : member === '' ? 'circle' : 'member',
    partOf: row.part_of,
    name:
      member === ''
        ? circle.label
        : member && circle.members.get(member)
          ? circle.members.nameOf(member)
          : name,
    link,
    owner: owner !== null && circle.members.get(owner) ? circle.members.nameOf(owner) : null,
    path,
    files,
    size,
    limit: row.size_limit,
    kinds: kindsOf(row) ?? [...FOLLOW_KINDS],
    mirrorsDeletions: row.mirrors === 1,
    isPrivate: row.is_private === 1,
    checkedAt: row.checked_at,
  }
}

function describeFolder(circle: Circle, row: FollowRow, follower: Follower): Follow {
  const { update, rows } = follower
  return {
    ...settingsOf(circle, row),
    ...stateOf(row, follower),
    bytesDone: Math.min(row.size, Math.max(row.bytes_done, update?.progress.counted ?? 0)),
    bytesPerSecond: Math.round(update?.progress.meter.perSecond() ?? 0),
    counts: {
      conflicts: rows.count(LISTS.conflicts),
      gone: rows.count(LISTS.gone),
      held: rows.count(LISTS.held),
    },
  }
}

function describeGroup(circle: Circle, row: FollowRow, parts: Follow[]): Follow {
  const total = (of: (part: Follow) => number): number => parts.reduce((sum, part) => sum + of(part), 0)
  const telling = TELLING.map((state) => parts.find((part) => part.state === state)).find(Boolean)
  const times = parts.flatMap(({ checkedAt }) => checkedAt ?? [])
  return {
    ...settingsOf(circle, row),
    state: row.state === 'on' ? (telling?.state ?? 'current') : row.state,
    reason: row.state === 'on' ? (telling?.reason ?? null) : null,
    files: total(({ files }) => files),
    size: total(({ size }) => size),
    bytesDone: total(({ bytesDone }) => bytesDone),
    bytesPerSecond: total(({ bytesPerSecond }) => bytesPerSecond),
    counts: {
      conflicts: total(({ counts }) => counts.conflicts),
      gone: total(({ counts }) => counts.gone),
      held: total(({ counts }) => counts.held),
    },
    checkedAt: times.length > 0 ? Math.min(...times) : null,
  }
}

export function describeAll(circle: Circle, follows: Follows): Follow[] {
  const rows = follows.all()
  const folders = new Map(
    rows.flatMap((row): [number, Follow][] => {
      const follower = follows.follower(row.number)
      return follower ? [[row.number, describeFolder(circle, row, follower)]] : []
    }),
  )
  return rows.flatMap((row) =>
    row.link === null
      ? describeGroup(
          circle,
          row,
          [...folders.values()].filter(({ partOf }) => partOf === row.number),
        )
      : (folders.get(row.number) ?? []),
  )
}
