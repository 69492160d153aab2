import { Progress, Text } from '@mantine/core'
import { IconX } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Share } from '../../shared/api/shelf.ts'
import { formatBytes, plural } from '../../shared/format.ts'
import { useCircle } from '../circles/current-circle.ts'
import { IconButton } from '../components/IconButton.tsx'
import { FileIcon } from '../components/icons/FileIcon.tsx'
import { heightOfRows, Row, RowButton } from '../components/lists/Row.tsx'
import { VirtualList } from '../components/lists/VirtualList.tsx'
import { attempt } from '../components/notify.ts'
import { Panel } from '../components/Page.tsx'
import { FileName, Name } from '../components/text/Name.tsx'
import { plainText } from '../components/text/plain-text.ts'
import { api } from '../connection/client.ts'
import { confirmUnshare } from '../items/actions/sharing.tsx'

const MAX_ROWS_IN_VIEW = 2.5

/** Shares that are being read, were stopped, are kept back, or cannot be found. */
export function UnreadyShares({ shares }: { readonly shares: Share[] }): ReactNode {
  const circle = useCircle()
  if (shares.length === 0) return null
  return (
    <Panel height={heightOfRows(Math.min(shares.length, MAX_ROWS_IN_VIEW))}>
      <VirtualList label="Shares that are not ready" rows={shares} keyOf={({ path }) => path}>
        {(share) => (
          <Row
            icon={<FileIcon item={share} />}
            title={<FileName>{share.name}</FileName>}
            detail={<State share={share} />}
          >
            {share.state === 'scanning' && (
              <Progress
                w="clamp(3rem, 14cqi, 10rem)"
                className="if-room"
                size="sm"
                aria-label={`Progress of ${plainText(share.name)}`}
                value={(100 * share.size) / (share.size + share.pendingBytes || 1)}
              />
            )}
            {(share.state === 'scanning' || share.state === 'stopped') && <ScanButton share={share} />}
            <IconButton
              icon={IconX}
              label={`Stop sharing ${plainText(share.name)}`}
              onClick={() => confirmUnshare(share.name, share.path, circle)}
            />
          </Row>
        )}
      </VirtualList>
    </Panel>
  )
}

function ScanButton({ share: { state, path, name } }: { readonly share: Share }): ReactNode {
  const circle = useCircle().id
  const { verb, call } =
    state === 'stopped' ? { verb: 'Go on', call: api.shelf.share } : { verb: 'Stop', call: api.shelf.stop }
  return (
    <RowButton
      label={`${verb} reading ${plainText(name)}`}
      onClick={() => attempt('This did not work', () => call({ circle, path }))}
    >
      {verb}
    </RowButton>
  )
}

function State({
  share: { state, keptBy = '', path, files, pendingFiles, pendingBytes },
}: {
  readonly share: Share
}): ReactNode {
  if (state === 'offline')
    return (
      <>
        <Text span inherit c="var(--bad)">
          Cannot be found.
        </Text>{' '}
        Plug its drive in, or put it back at <Name>{path}</Name>
      </>
    )
  if (state === 'keptBack')
    return (
      <>
        Not shared, because <Name bold>{keptBy}</Name> is under Never share in Settings
      </>
    )
  if (state === 'stopped') return `Stopped · ${plural(files, 'file')} on your shelf so far`
  if (pendingFiles === 0) return 'Looking for files…'
  return `Reading · ${files.toLocaleString('en')} of ${plural(files + pendingFiles, 'file')} ready · ${formatBytes(pendingBytes)} to go`
}
