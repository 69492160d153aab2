import { Button } from '@mantine/core'
import { IconArrowLeft } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { PeerInfo } from '../../shared/api/circles.ts'
import { hrefOf } from '../app/navigation.ts'
import { EmptyState } from '../components/EmptyState.tsx'
import { Name } from '../components/Name.tsx'
import { Page, Panel } from '../components/Page.tsx'
import { memberName } from '../components/plain-text.ts'
import { DownloadButton } from '../items/DownloadButton.tsx'
import { ShelfBrowser } from '../items/ShelfBrowser.tsx'

export function PeerShelf({ peer }: { readonly peer: PeerInfo }): ReactNode {
  return (
    <Page
      title={<Name>{memberName(peer)}</Name>}
      subtitle="What this member shares with the circle."
      actions={
        <Button
          component="a"
          href={hrefOf('peers')}
          variant="default"
          leftSection={<IconArrowLeft size={17} />}
        >
          All members
        </Button>
      }
    >
      {peer.online ? (
        <ShelfBrowser
          peer={peer.peerId}
          start={{ name: 'Their shelf' }}
          controls={(entry) => <DownloadButton item={entry} />}
          empty={
            <EmptyState title="This shelf is empty">
              They have not shared anything here yet. Try another member.
            </EmptyState>
          }
        />
      ) : (
        <Panel>
          <EmptyState title="This member is offline">Their shelf opens here when they are back.</EmptyState>
        </Panel>
      )}
    </Page>
  )
}
