import { Badge, Button, Progress, Text } from '@mantine/core'
import {
  IconEyeOff,
  IconPlayerPause,
  IconPlayerPlay,
  IconReload,
  IconX,
  type Icon,
} from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { CircleInfo } from '../../shared/api/circles.ts'
import type { Download } from '../../shared/api/downloads.ts'
import { formatBytes } from '../../shared/format.ts'
import { useCircle } from '../circles/current-circle.ts'
import { askToConfirm } from '../components/dialog.tsx'
import { ErrorNote } from '../components/ErrorNote.tsx'
import { IconButton } from '../components/IconButton.tsx'
import { Name } from '../components/Name.tsx'
import { attempt } from '../components/notify.ts'
import { capitalised, memberName, plainText } from '../components/plain-text.ts'
import { timeAgo, timeUntil } from '../components/time.ts'
import { api } from '../connection/client.ts'
import { percentDone, STATE_LABELS } from '../items/download-state.ts'
import { Have } from '../items/Have.tsx'
import { ItemRow } from '../items/ItemRow.tsx'
import { lookInside } from '../items/look-inside.tsx'
import type { RowItem } from '../items/row-item.ts'
import { rememberDownload } from '../items/start-download.ts'
import { mediaKindOf, openMedia } from '../media/open-media.ts'
import { drop, entriesFor, PRIORITY_ICONS } from './download-actions.tsx'

interface Props {
  readonly download: Download
}

function itemOf({ path, ...download }: Download): RowItem {
  return { ...download, files: download.files || undefined, have: true, localPath: path ?? undefined }
}

function openerOf(download: Download, circle: CircleInfo): (() => void) | undefined {
  const { kind, number, state, isPrivate, isPartOfFolder } = download
  const item = itemOf(download)
  // Only a whole folder that has joined the shelf can be browsed there.
  if (kind === 'folder')
    return state === 'done' && !isPrivate && !isPartOfFolder ? () => lookInside(item, circle) : undefined
  if (mediaKindOf(item) === undefined) return undefined
  return () =>
    attempt('This did not open', async () => {
      if (state === 'paused' || state === 'failed') await api.downloads.resume({ number })
      rememberDownload(circle.id, [item], number)
      openMedia({ item, circleId: circle.id })
    })
}

export function DownloadRow({ download }: Props): ReactNode {
  const { state, priority, isPrivate, isPartOfFolder, finishedAt } = download
  return (
    <ItemRow
      item={itemOf(download)}
      status={finishedAt === null && <Status download={download} />}
      note={[isPartOfFolder && 'Part of the folder', finishedAt && timeAgo(finishedAt)]
        .filter(Boolean)
        .join(' · ')}
      onOpen={openerOf(download, useCircle())}
      entries={entriesFor(download)}
    >
      {state !== 'done' && priority !== 'normal' && (
        <Mark icon={PRIORITY_ICONS[priority]} title={`${capitalised(priority)} priority`}>
          {capitalised(priority)}
        </Mark>
      )}
      {isPrivate && (
        <Mark icon={IconEyeOff} title="It stays off your shelf and your card">
          Private
        </Mark>
      )}
      {state === 'done' ? <Have>{STATE_LABELS.done}</Have> : <Controls download={download} />}
    </ItemRow>
  )
}

function Mark({
  icon: Icon,
  ...badge
}: {
  readonly icon: Icon
  readonly title: string
  readonly children: string
}): ReactNode {
  return <Badge variant="default" tt="none" fw={600} leftSection={<Icon size={13} />} {...badge} />
}

function Status({ download }: Props): ReactNode {
  const { state, reason, size, bytesDone, bytesPerSecond, sources } = download
  if (reason !== null) {
    return (
      <Text span inherit c="var(--bad)">
        {STATE_LABELS[state]}
      </Text>
    )
  }
  if (state === 'waiting') return 'Starts when someone who has it is online'
  if (state !== 'downloading' || bytesPerSecond === 0) return STATE_LABELS[state]
  return (
    <>
      {formatBytes(bytesPerSecond)}/s, done {timeUntil((size - bytesDone) / bytesPerSecond)}
      {sources.length > 0 && (
        <>
          {' '}
          · from <Name>{sources.map((name) => memberName({ name })).join(', ')}</Name>
        </>
      )}
    </>
  )
}

// A reason is often longer than its row.
function explain({ number, reason }: Download): void {
  askToConfirm({
    title: 'Why it stopped',
    body: (
      <>
        <ErrorNote error={reason ?? undefined} />
        <Text>Put that right and try again. What has arrived so far is kept.</Text>
      </>
    ),
    confirm: 'Try again',
    onConfirm: () => api.downloads.resume({ number }),
  })
}

function Controls({ download }: Props): ReactNode {
  const { number, state, reason } = download
  const name = plainText(download.name)
  const percent = percentDone(download)
  const toggle =
    state === 'failed'
      ? { icon: IconReload, verb: 'Retry', call: api.downloads.resume }
      : state === 'paused'
        ? { icon: IconPlayerPlay, verb: 'Resume', call: api.downloads.resume }
        : { icon: IconPlayerPause, verb: 'Pause', call: api.downloads.pause }
  return (
    <>
      {reason === null ? (
        <>
          <Progress
            w="clamp(56px, 100vw - 860px, 160px)"
            size="sm"
            aria-label={`Progress of ${name}`}
            value={percent}
            color={state === 'downloading' ? undefined : 'gray.5'}
          />
          <Text size="xs" c="dimmed" w={34} ta="right">
            {percent}%
          </Text>
        </>
      ) : (
        <Button
          size="xs"
          variant="default"
          aria-label={`Why ${name} stopped`}
          onClick={() => explain(download)}
        >
          Why?
        </Button>
      )}
      <IconButton
        icon={toggle.icon}
        label={`${toggle.verb} ${name}`}
        onClick={() => attempt(`${toggle.verb} did not work`, () => toggle.call({ number }))}
      />
      <IconButton icon={IconX} label={`Drop ${name}`} onClick={() => void drop([download])} />
    </>
  )
}
