import { Badge, Progress, Text } from '@mantine/core'
import { upperFirst } from '@mantine/hooks'
import { IconEyeOff, IconPlayerPause, IconPlayerPlay, IconReload, IconX } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { CircleInfo } from '../../shared/api/circles.ts'
import type { Download } from '../../shared/api/downloads.ts'
import { formatBytes } from '../../shared/format.ts'
import { describeWait } from '../../shared/wording/download-text.ts'
import { useCircle } from '../circles/current-circle.ts'
import { ErrorNote } from '../components/ErrorNote.tsx'
import { askToConfirm } from '../components/forms/dialog.tsx'
import { IconButton } from '../components/IconButton.tsx'
import { RowButton } from '../components/lists/Row.tsx'
import { attempt } from '../components/notify.ts'
import { Name } from '../components/text/Name.tsx'
import { memberName, plainText } from '../components/text/plain-text.ts'
import { timeAgo, timeUntil } from '../components/text/time.ts'
import { api } from '../connection/client.ts'
import { percentDone, STATE_LABELS } from '../items/download/download-state.ts'
import { DownloadButton } from '../items/download/DownloadButton.tsx'
import { HaveMark } from '../items/HaveMark.tsx'
import { ItemRow } from '../items/ItemRow.tsx'
import { useLocalCopy } from '../items/local-copy.ts'
import { lookInside } from '../items/look-inside.tsx'
import type { RowItem } from '../items/row-item.ts'
import { drop, entriesFor, PRIORITY_ICONS } from './download-actions.tsx'

interface Props {
  readonly download: Download
}

function itemOf({ path: _path, ...download }: Download): RowItem {
  return { ...download, files: download.files || undefined }
}

/** Only a whole folder that is on the shelf can be browsed there. */
function openerOf(item: RowItem, circle: CircleInfo): (() => void) | undefined {
  const { state, sharing, localPath } = item.copy ?? {}
  const isBrowsable = item.kind === 'folder' && state === 'whole' && sharing === 'shared'
  return isBrowsable ? () => lookInside({ ...item, localPath }, circle) : undefined
}

/** How a finished download differs from what was saved, if it does. */
function changeOf({ isPartOfFolder }: Download, { copy }: RowItem): string | undefined {
  if (copy?.state === 'none') return 'Moved, changed or deleted'
  if (isPartOfFolder) return undefined
  if (copy?.state === 'part') return 'Some files are missing'
  return copy?.state === 'outdated' ? 'Its owner has changed it' : undefined
}

export function DownloadRow({ download }: Props): ReactNode {
  const { state, priority, isPrivate, isPartOfFolder, finishedAt } = download
  const circle = useCircle()
  const item = useLocalCopy(circle.id, itemOf(download))
  const PriorityIcon = PRIORITY_ICONS[priority]
  const change = state === 'done' ? changeOf(download, item) : undefined
  return (
    <ItemRow
      item={item}
      status={finishedAt === null ? <Status download={download} /> : change}
      note={[isPartOfFolder && 'Part of the folder', finishedAt && timeAgo(finishedAt)]
        .filter(Boolean)
        .join(' · ')}
      onOpen={download.isWork ? undefined : openerOf(item, circle)}
      entries={entriesFor(download)}
    >
      {state !== 'done' && priority !== 'normal' && (
        <Badge fw={600} leftSection={<PriorityIcon size={13} />} title={`${upperFirst(priority)} priority`}>
          <span className="if-room">{upperFirst(priority)}</span>
        </Badge>
      )}
      {isPrivate && (
        <Badge
          fw={600}
          leftSection={<IconEyeOff size={13} />}
          title="It stays off your shelf and out of your history"
        >
          <span className="if-room">Private</span>
        </Badge>
      )}
      {state !== 'done' ? (
        <Controls download={download} />
      ) : change === undefined ? (
        <HaveMark>{STATE_LABELS.done}</HaveMark>
      ) : (
        !isPartOfFolder && <DownloadButton item={item} label="Download again" />
      )}
    </ItemRow>
  )
}

function Status({ download }: Props): ReactNode {
  const { state, reason, wait, size, bytesDone, bytesPerSecond, sources } = download
  if (reason !== null) {
    return (
      <Text span inherit c="var(--bad)">
        {STATE_LABELS[state]}
      </Text>
    )
  }
  if (wait) return <Name>{upperFirst(describeWait(wait))}</Name>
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
            w="clamp(3rem, 14cqi, 10rem)"
            className="if-room"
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
        <RowButton label={`Why ${name} stopped`} onClick={() => explain(download)}>
          Why?
        </RowButton>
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
