import { Button, Text } from '@mantine/core'
import { IconUsers } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { PeerInfo } from '../../shared/api/circles.ts'
import { goTo, useRoute, type Screen } from '../app/navigation.ts'
import { useCircle } from '../circles/current-circle.ts'
import { InviteButton } from '../circles/invite.tsx'
import { Answered } from '../components/Answered.tsx'
import { EmptyState } from '../components/EmptyState.tsx'
import { Name } from '../components/Name.tsx'
import { Page, Panel } from '../components/Page.tsx'
import { memberName } from '../components/plain-text.ts'
import { Row } from '../components/Row.tsx'
import { Initial } from '../components/Tile.tsx'
import { timeAgo } from '../components/time.ts'
import { VirtualList } from '../components/VirtualList.tsx'
import { api } from '../connection/client.ts'
import { useAsk } from '../connection/use-ask.ts'
import { PeerShelf } from './PeerShelf.tsx'

export const peersScreen: Screen = { id: 'peers', label: 'Peers', icon: IconUsers, View: Peers }

function Peers(): ReactNode {
  const circle = useCircle()
  const [, openedId] = useRoute()
  const answer = useAsk(() => api.circles.peers({ circle: circle.id }), ['peers'])
  const opened = answer.data?.find(({ peerId }) => peerId === openedId)
  if (opened) return <PeerShelf key={opened.peerId} peer={opened} />

  return (
    <Page
      title="Peers"
      subtitle={
        <>
          The other members of <Name>{circle.name}</Name>. You can browse the shelf of anyone who is online.
        </>
      }
      actions={<InviteButton />}
    >
      <Panel>
        <Answered answer={answer}>
          {(peers) =>
            peers.length === 0 ? (
              <EmptyState title="Only you so far">
                Choose “Invite someone” and send the link to a friend. They paste it into Shelfmate and show
                up here.
              </EmptyState>
            ) : (
              <VirtualList label="Members" rows={peers} keyOf={({ peerId }) => peerId}>
                {(peer) => <PeerRow peer={peer} />}
              </VirtualList>
            )
          }
        </Answered>
      </Panel>
    </Page>
  )
}

function PeerRow({ peer }: { readonly peer: PeerInfo }): ReactNode {
  const { peerId, online, lastSeen, isFounder } = peer
  const name = memberName(peer)
  return (
    <Row
      icon={<Initial id={peerId} name={peer.name} />}
      title={<Name>{name}</Name>}
      detail={
        <>
          {online ? (
            <Text span inherit c="var(--good)" fw={600}>
              Online
            </Text>
          ) : (
            `Offline${lastSeen === null ? '' : `, last seen ${timeAgo(lastSeen)}`}`
          )}
          {/* Anyone can take any name; the id tells namesakes apart. */}
          <span title={peerId}> · id {peerId.slice(-6)}</span>
          {isFounder && ' · Founder'}
        </>
      }
    >
      {online && (
        <Button
          size="xs"
          variant="default"
          aria-label={`Browse shelf of ${name}`}
          onClick={() => goTo('peers', peerId)}
        >
          Browse shelf
        </Button>
      )}
    </Row>
  )
}
