import { Button, Group, Loader, Text } from '@mantine/core'
import { IconDownload } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Download, LocalCopy } from '../../../shared/api/downloads.ts'
import { useCircle } from '../../circles/current-circle.ts'
import { attempt } from '../../components/notify.ts'
import { plainText } from '../../components/text/plain-text.ts'
import { percentDone, STATE_LABELS } from './download-state.ts'
import { HaveMark } from '../HaveMark.tsx'
import { useLocalCopy } from '../local-copy.ts'
import type { RowItem } from '../row-item.ts'
import { startDownload, staysPrivate } from './start-download.ts'

interface Props {
  readonly item: RowItem
  readonly prominent?: boolean
  readonly label?: string
}

const LABELS: Partial<Record<LocalCopy['state'], string>> = { part: 'Get the rest', outdated: 'Get changes' }

/** Downloads in one click, then shows how far it has got. */
export function DownloadButton({ item: listed, label, ...props }: Props): ReactNode {
  const item = useLocalCopy(useCircle().id, listed)
  const { have, copy } = item
  if (have) return <HaveMark>{copy?.sharing === 'private' ? 'You have it, privately' : undefined}</HaveMark>
  if (copy?.download) return <Started download={copy.download} />
  return <Start {...props} item={item} label={(copy && LABELS[copy.state]) ?? label} />
}

// Progress replaces the button, so the focus moves to the item's menu.
function moveFocusOnRemoval(button: HTMLButtonElement): () => void {
  return () => {
    if (document.activeElement !== button) return
    const around = button.closest('li') ?? button.parentElement
    around?.querySelector<HTMLElement>('[aria-haspopup]')?.focus({ preventScroll: true })
  }
}

function Start({ item, prominent, label = 'Download' }: Props): ReactNode {
  return (
    <Button
      ref={moveFocusOnRemoval}
      size="xs"
      variant={prominent ? 'filled' : 'default'}
      leftSection={<IconDownload size={15} />}
      aria-label={`${label} ${plainText(item.name)}`}
      onClick={() => attempt('The download did not start', () => startDownload(item, staysPrivate(item)))}
    >
      {label}
    </Button>
  )
}

function Started({ download }: { readonly download: Download }): ReactNode {
  const moving = download.state === 'downloading'
  return (
    <Group gap={8} px={6} wrap="nowrap">
      {moving && <Loader size={14} />}
      <Text size="xs" c="dimmed" fw={600}>
        {moving ? `${percentDone(download)}%` : STATE_LABELS[download.state]}
      </Text>
    </Group>
  )
}
