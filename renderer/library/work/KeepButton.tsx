import { Button } from '@mantine/core'
import { IconCheck, IconClock, IconDownload } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { attempt } from '../../components/notify.ts'
import { api } from '../../connection/client.ts'
import { percentDone, STATE_LABELS } from '../../items/download/download-state.ts'
import { staysPrivate, updateOnce } from '../../items/download/start-download.ts'
import type { RowItem } from '../../items/row-item.ts'
import classes from './Work.module.css'

interface Props {
  /** The work's files, with how they stand on this disk. */
  readonly item: RowItem
  readonly isMain: boolean
}

/** One button that keeps its place and the focus, from Keep through the download to "You have it". */
export function KeepButton({ item, isMain }: Props): ReactNode {
  const download = item.copy?.download
  const isStopped = download?.state === 'paused' || download?.state === 'failed'
  const canStart = !item.have && (download === undefined || isStopped)
  const Icon = item.have
    ? IconCheck
    : canStart || download?.state === 'downloading'
      ? IconDownload
      : IconClock

  function label(): string {
    if (item.have) return 'You have it'
    if (download === undefined)
      return item.copy?.state === 'part' || item.copy?.state === 'outdated' ? 'Keep the rest' : 'Keep'
    if (isStopped) return download.state === 'failed' ? 'Try again' : 'Go on keeping'
    return download.state === 'downloading'
      ? `Keeping, ${percentDone(download)}%`
      : STATE_LABELS[download.state]
  }

  const start = (): void =>
    attempt('The download did not start', () =>
      download
        ? api.downloads.resume(download)
        : item.copy?.state === 'outdated'
          ? updateOnce(item)
          : api.downloads.add({ link: item.link, isPrivate: staysPrivate(item) }),
    )
  return (
    <Button
      size="md"
      radius="xl"
      className={classes.keep}
      style={{ '--done': `${download ? percentDone(download) : 0}%` }}
      variant={isMain && canStart ? 'filled' : 'default'}
      data-have={item.have || undefined}
      aria-disabled={!canStart}
      leftSection={<Icon size="1.2em" />}
      onClick={canStart ? start : undefined}
    >
      {label()}
    </Button>
  )
}
