import { Button, Group, Loader, Text } from '@mantine/core'
import { IconDownload } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useCircle } from '../circles/current-circle.ts'
import { attempt } from '../components/notify.ts'
import { plainText } from '../components/plain-text.ts'
import { api } from '../connection/client.ts'
import { useAsk } from '../connection/use-ask.ts'
import { percentDone, STATE_LABELS } from './download-state.ts'
import { Have } from './Have.tsx'
import type { RowItem } from './row-item.ts'
import { startDownload, useDownloadNumber } from './start-download.ts'

interface Props {
  readonly item: RowItem
  readonly prominent?: boolean
  readonly label?: string
}

/** Downloads in one click, then shows how far it has got. */
export function DownloadButton(props: Props): ReactNode {
  const number = useDownloadNumber(useCircle().id, props.item)
  if (props.item.have) return <Have />
  return number === undefined ? <Start {...props} /> : <Started key={number} number={number} {...props} />
}

// The button gives way to its progress, so the keyboard goes on from the item's menu.
function handOnFocus(button: HTMLButtonElement): () => void {
  return () => {
    if (document.activeElement !== button) return
    button.parentElement
      ?.querySelector<HTMLElement>(':scope > [aria-haspopup]')
      ?.focus({ preventScroll: true })
  }
}

function Start({ item, prominent, label = 'Download' }: Props): ReactNode {
  const circle = useCircle()
  return (
    <Button
      ref={handOnFocus}
      size="xs"
      variant={prominent ? 'filled' : 'default'}
      leftSection={<IconDownload size={15} />}
      aria-label={`${label} ${plainText(item.name)}`}
      onClick={() => attempt('The download did not start', () => startDownload(circle.id, item))}
    >
      {label}
    </Button>
  )
}

function Started({ number, ...props }: Props & { readonly number: number }): ReactNode {
  const { data: download, error } = useAsk(() => api.downloads.get({ number }), ['downloads'])
  // A cancelled download is no longer known.
  if (download === undefined || error !== undefined) return <Start {...props} />
  if (download.state === 'done') return <Have />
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
