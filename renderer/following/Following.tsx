import { Button, Text } from '@mantine/core'
import {
  IconAdjustments,
  IconCopy,
  IconDownload,
  IconHistory,
  IconList,
  IconPlayerPause,
  IconPlayerPlay,
  IconX,
} from '@tabler/icons-react'
import { useQuery, type UseQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { FILE_LISTS, type Follow } from '../../shared/api/follows.ts'
import { formatBytes, plural } from '../../shared/format.ts'
import { followName, followNotes } from '../../shared/wording/follow-text.ts'
import { useCircle } from '../circles/current-circle.ts'
import { Answered } from '../components/Answered.tsx'
import { EmptyState } from '../components/EmptyState.tsx'
import { IconButton } from '../components/IconButton.tsx'
import { FileIcon } from '../components/icons/FileIcon.tsx'
import { ListBar } from '../components/lists/ListBar.tsx'
import { Row, RowButton } from '../components/lists/Row.tsx'
import { VirtualList } from '../components/lists/VirtualList.tsx'
import { attempt, notify } from '../components/notify.ts'
import type { MenuEntry } from '../components/popup-menu.tsx'
import { Name } from '../components/text/Name.tsx'
import { plainText } from '../components/text/plain-text.ts'
import { timeAgo } from '../components/text/time.ts'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'
import { copyLocation } from '../items/actions/locate.ts'
import { confirmStop, explain, LISTS, showFiles, showSettings, showVersions } from './follow-dialogs.tsx'
import { confirmFollow } from './start-following.tsx'
import { Panel } from '../components/Page.tsx'

export function useFollows(): UseQueryResult<Follow[]> {
  return useQuery(queries.follows.list.queryOptions({ input: { circle: useCircle().id } }))
}

export function needsUser({ scope, state, counts }: Follow): boolean {
  return (
    scope === 'folder' && (state === 'asking' || state === 'stopped' || counts.conflicts + counts.held > 0)
  )
}

function statusOf({ state, reason, size, bytesDone, checkedAt }: Follow): string {
  const when = checkedAt === null ? '' : ` ${timeAgo(checkedAt)}`
  return {
    current: when ? `Up to date, checked${when}` : 'Up to date',
    updating: size === 0 ? 'Updating' : `Updating, ${Math.floor((100 * bytesDone) / size)}%`,
    waiting: reason?.slice(0, -1) ?? 'Waiting',
    asking: 'Most of it changed at once',
    stopped: 'Stopped',
    paused: 'Paused',
    ended: `Updated once,${when}`,
  }[state]
}

function entriesOf(follow: Follow): MenuEntry[] {
  const { scope, state, counts, path } = follow
  const refill = (): void =>
    attempt('Nothing was fetched', async () => {
      const count = await api.follows.refill(follow)
      notify(count === 0 ? 'Nothing is missing' : `Getting ${plural(count, 'file')} again`, follow.name)
    })
  const ofFolder = [
    { label: 'Old versions…', icon: IconHistory, run: () => showVersions(follow) },
    ...FILE_LISTS.filter((list) => counts[list] > 0).map((list) => ({
      label: `${LISTS[list].title}…`,
      icon: IconList,
      run: () => showFiles(follow, list),
    })),
  ]
  const whileOn = [
    ...(scope === 'folder' ? [{ label: 'Get what I deleted again', icon: IconDownload, run: refill }] : []),
    { label: 'Limit and deletions…', icon: IconAdjustments, run: () => showSettings(follow) },
  ]
  return [
    ...(scope === 'folder' ? ofFolder : []),
    ...(state === 'ended' ? [] : whileOn),
    { label: 'Copy location on disk', icon: IconCopy, run: () => copyLocation(path) },
    {
      label: state === 'ended' ? 'Take off the list…' : 'Stop keeping up to date…',
      icon: IconX,
      run: () => confirmStop(follow),
    },
  ]
}

function FollowRow({ follow }: { readonly follow: Follow }): ReactNode {
  const { number, state, owner, files, size, counts, isPrivate } = follow
  const name = plainText(followName(follow))
  const isStuck = state === 'asking' || state === 'stopped'
  const isPaused = state === 'paused'
  const facts = [
    ...followNotes(follow),
    owner && `from ${owner}`,
    `${plural(files, 'file')}, ${formatBytes(size)}`,
    isPrivate && 'private',
  ]
  return (
    <Row
      icon={<FileIcon item={{ kind: 'folder', name }} />}
      title={<Name>{name}</Name>}
      detail={
        <>
          <Text span inherit c={isStuck ? 'var(--bad)' : undefined}>
            {statusOf(follow)}
          </Text>{' '}
          · <Name>{facts.filter(Boolean).join(' · ')}</Name>
        </>
      }
      menu={{ name, entries: () => entriesOf(follow) }}
    >
      {needsUser(follow) && (
        <RowButton
          label={`Look at ${name}`}
          onClick={() =>
            isStuck ? explain(follow) : showFiles(follow, counts.held > 0 ? 'held' : 'conflicts')
          }
        >
          Look
        </RowButton>
      )}
      {state !== 'ended' && (
        <IconButton
          icon={isPaused ? IconPlayerPlay : IconPlayerPause}
          label={`${isPaused ? 'Resume' : 'Pause'} ${name}`}
          onClick={() =>
            attempt('That did not work', () => api.follows.update({ number, isPaused: !isPaused }))
          }
        />
      )}
    </Row>
  )
}

/** What is kept up to date. */
export function Following(): ReactNode {
  const circle = useCircle()
  const answer = useFollows()
  const keepEverything = (): void =>
    confirmFollow({ source: { circle: circle.id }, name: followName({ scope: 'circle', name: circle.name }) })
  return (
    <Panel>
      <ListBar total={0}>
        <Text fw={600} truncate>
          Kept up to date
        </Text>
        {answer.data?.every(({ scope }) => scope !== 'circle') && (
          <Button size="compact-xs" variant="subtle" ml="auto" onClick={keepEverything}>
            Keep everything in this circle…
          </Button>
        )}
      </ListBar>
      <Answered answer={answer}>
        {(follows) =>
          follows.length === 0 ? (
            <EmptyState title="Nothing is kept up to date">
              Choose “Keep up to date” in the menu of a folder, an album or a member. Its new files then
              arrive by themselves.
            </EmptyState>
          ) : (
            <VirtualList label="Kept up to date" rows={follows} keyOf={({ number }) => number}>
              {(follow) => <FollowRow follow={follow} />}
            </VirtualList>
          )
        }
      </Answered>
    </Panel>
  )
}
