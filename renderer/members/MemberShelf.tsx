import { Button } from '@mantine/core'
import { IconArrowLeft } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { PeerInfo } from '../../shared/api/circles.ts'
import { REFUSAL_TEXT } from '../../shared/wording/network-text.ts'
import { hrefOf } from '../app/address.ts'
import { useCircle } from '../circles/current-circle.ts'
import { EmptyState } from '../components/EmptyState.tsx'
import { Page } from '../components/Page.tsx'
import { Name } from '../components/text/Name.tsx'
import { memberName } from '../components/text/plain-text.ts'
import { DownloadButton } from '../items/download/DownloadButton.tsx'
import { ShelfBrowser } from '../items/ShelfBrowser.tsx'

export function MemberShelf({ peer }: { readonly peer: PeerInfo }): ReactNode {
  const absence = useCircle().shutOut
    ? 'is out of reach without a new invite'
    : peer.refusal
      ? REFUSAL_TEXT[peer.refusal]
      : 'is offline'
  return (
    <Page
      title={<Name>{memberName(peer)}</Name>}
      subtitle={
        peer.online
          ? 'What this member shares with the circle.'
          : `This member ${absence}. Their shelf is shown as it last was, and a download starts when someone who has it is online.`
      }
      actions={
        <Button
          component="a"
          href={hrefOf('members')}
          variant="default"
          leftSection={<IconArrowLeft size={17} />}
        >
          All members
        </Button>
      }
    >
      <ShelfBrowser
        peer={peer.peerId}
        start={{ name: peer.online ? 'Their shelf' : 'Their shelf (saved copy)' }}
        controls={(entry) => <DownloadButton item={entry} />}
        empty={
          <EmptyState title="This shelf is empty">
            They have not shared anything here yet. Try another member.
          </EmptyState>
        }
      />
    </Page>
  )
}
