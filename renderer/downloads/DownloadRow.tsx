import { Badge, Group, Progress, Text } from '@mantine/core'
import {
  IconCheck,
  IconEyeOff,
  IconPlayerPause,
  IconPlayerPlay,
  IconReload,
  IconX,
} from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Download } from '../../shared/api/downloads.ts'
import { formatBytes } from '../../shared/format.ts'
import { askToConfirm } from '../components/dialog.tsx'
import { IconButton } from '../components/IconButton.tsx'
import { Name } from '../components/Name.tsx'
import { attempt } from '../components/notify.ts'
import { memberName, plainText } from '../components/plain-text.ts'
import { timeAgo, timeUntil } from '../components/time.ts'
import { api } from '../connection/client.ts'
import { percentDone, STATE_LABELS } from '../items/download-state.ts'
import { ItemRow } from '../items/ItemRow.tsx'
import { ItemSummary } from '../items/ItemSummary.tsx'

interface Props {
  readonly download: Download
}

export function DownloadRow({ download }: Props): ReactNode {
  return (
    <ItemRow
      item={{ ...download, have: true, localPath: download.path ?? undefined }}
      note={<Status download={download} />}
    >
      {download.isPrivate && (
        <Badge variant="default" tt="none" fw={600} leftSection={<IconEyeOff size={13} />}>
          Private
        </Badge>
      )}
      {download.state === 'done' ? (
        <Group gap={4} px={6} c="var(--good)" fz="xs" fw={600}>
          <IconCheck size={16} />
          {STATE_LABELS.done}
        </Group>
      ) : (
        <Controls download={download} />
      )}
    </ItemRow>
  )
}

function Status({ download }: Props): ReactNode {
  const { state, reason, finishedAt, size, bytesDone, bytesPerSecond, sources } = download
  if (finishedAt !== null) return timeAgo(finishedAt)
  if (reason !== null) {
    return (
      <Text span inherit c="var(--bad)" title={plainText(reason)}>
        {STATE_LABELS[state]}: <Name>{reason}</Name>
      </Text>
    )
  }
  if (state === 'waiting') return 'Starts when someone who holds it is online'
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

function confirmCancel(download: Download): void {
  askToConfirm({
    title: 'Drop this download?',
    body: (
      <>
        <ItemSummary item={download} />
        <Text>Its unfinished part is discarded. Files that are already complete stay.</Text>
      </>
    ),
    confirm: 'Drop download',
    onConfirm: () => api.downloads.cancel({ number: download.number }),
  })
}

function Controls({ download }: Props): ReactNode {
  const { number, state } = download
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
      <Progress
        w="clamp(56px, 100vw - 860px, 160px)"
        aria-label={`Progress of ${name}`}
        value={percent}
        color={state === 'downloading' ? undefined : 'gray.5'}
      />
      <Text size="xs" c="dimmed" w={34} ta="right">
        {percent}%
      </Text>
      <IconButton
        icon={toggle.icon}
        label={`${toggle.verb} ${name}`}
        onClick={() => attempt(`${toggle.verb} did not work`, () => toggle.call({ number }))}
      />
      <IconButton icon={IconX} label={`Drop ${name}`} onClick={() => confirmCancel(download)} />
    </>
  )
}
