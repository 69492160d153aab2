import { Button, Group, Loader, Text } from '@mantine/core'
import { IconDownload } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Download } from '../../../shared/api/downloads.ts'
import { useCircle } from '../../circles/current-circle.ts'
import { attempt } from '../../components/notify.ts'
import { plainText } from '../../components/text/plain-text.ts'
import { percentDone, STATE_LABELS } from './download-state.ts'
import { HaveMark } from '../HaveMark.tsx'
import { useLocalCopy } from '../local-copy.ts'
import type { RowItem } from '../row-item.ts'
import { startDownload, staysPrivate, updateOnce } from './start-download.ts'
import { useQuery } from '@tanstack/react-query'
import { plural } from '../../../shared/format.ts'
import { queries } from '../../connection/queries.ts'

interface Props {
  readonly item: RowItem
  readonly prominent?: boolean
  readonly label?: string
}

/** Downloads in one click, then shows how far it has got. */
export function DownloadButton({ item: listed, label, ...props }: Props): ReactNode {
  const item = useLocalCopy(useCircle().id, listed)
  const { have, copy } = item
  if (copy?.isFollowed && item.kind === 'folder')
    return have ? (
      <HaveMark>Kept up to date</HaveMark>
    ) : (
      <Text size="xs" c="dimmed" fw={600} px={6}>
        Following
      </Text>
    )
  if (have) return <HaveMark>{copy?.sharing === 'private' ? 'You have it, privately' : undefined}</HaveMark>
  if (copy?.download) return <Started download={copy.download} />
  if (copy?.state === 'outdated') return <GetChanges {...props} item={item} />
  return <Start {...props} item={item} label={copy?.state === 'part' ? 'Get the rest' : label} />
}

function GetChanges(props: Props): ReactNode {
  const { data: count } = useQuery(
    queries.follows.newFiles.queryOptions({ input: { link: props.item.link } }),
  )
  const label = count ? `Get the ${count === 1 ? 'new file' : plural(count, 'new file')}` : 'Get changes'
  return <Start {...props} label={label} />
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
      onClick={() =>
        attempt('The download did not start', () =>
          item.copy?.state === 'outdated' ? updateOnce(item) : startDownload(item, staysPrivate(item)),
        )
      }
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
