import { Badge, Text } from '@mantine/core'
import { upperFirst, useDebouncedValue } from '@mantine/hooks'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { CircleInfo, PeerInfo } from '../../shared/api/circles.ts'
import { inviteWords } from '../../shared/wording/member-text.ts'
import { OBSTACLE_TEXT, PATH_TEXT, REFUSAL_TEXT } from '../../shared/wording/network-text.ts'
import { goTo, useRoute } from '../app/address.ts'
import { useCircle } from '../circles/current-circle.ts'
import { InviteButton } from '../circles/invite.tsx'
import { Answered } from '../components/Answered.tsx'
import { EmptyState } from '../components/EmptyState.tsx'
import { Initial } from '../components/icons/Tile.tsx'
import { Row, RowButton } from '../components/lists/Row.tsx'
import { VirtualList } from '../components/lists/VirtualList.tsx'
import { Page, Panel } from '../components/Page.tsx'
import { Name } from '../components/text/Name.tsx'
import { memberName } from '../components/text/plain-text.ts'
import { timeAgo } from '../components/text/time.ts'
import { queries } from '../connection/queries.ts'
import { useNewMembers } from './new-members.ts'
import { memberMenu } from './member-menu.tsx'
import classes from './Members.module.css'
import { MemberShelf } from './MemberShelf.tsx'
import { TroubleNote } from './TroubleNote.tsx'

const ROW_HEIGHT = 76
const RECONNECT_MS = 2000

export function MembersScreen(): ReactNode {
  const circle = useCircle()
  const [, openedId] = useRoute()
  const answer = useQuery(queries.circles.peers.queryOptions({ input: { circle: circle.id } }))
  const status = useQuery(queries.circles.status.queryOptions({ input: { circle: circle.id } })).data
  // Everyone reconnects after a removal, and that moment is no trouble.
  const [wasConnected] = useDebouncedValue(status?.trouble === null, RECONNECT_MS)
  const opened = answer.data?.find(({ peerId }) => peerId === openedId)
  const newIds = useNewMembers(circle.id, (!opened && answer.data) || [])
  if (opened) return <MemberShelf peer={opened} />

  return (
    <Page
      title="Members"
      subtitle={
        <>
          The other members of <Name>{circle.name}</Name>.
          {circle.shownAs.includes('#') && (
            <>
              {' '}
              They see you as <Name bold>{circle.shownAs}</Name>.
            </>
          )}
          {circle.mayRemove && !circle.isFounder && ' The founder allows you to remove members.'}
          {status?.isLarge && ' In a circle this large, you are connected to only some at a time.'}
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
              <VirtualList
                label="Members"
                holdsStill
                rows={peers}
                rowHeight={ROW_HEIGHT}
                keyOf={({ peerId }) => peerId}
              >
                {(peer) => (
                  <MemberRow
                    peer={peer}
                    isNew={newIds.includes(peer.peerId)}
                    isLarge={status?.isLarge ?? false}
                  />
                )}
              </VirtualList>
            )
          }
        </Answered>
      </Panel>
      {status?.trouble && !wasConnected && !circle.shutOut && <TroubleNote trouble={status.trouble} />}
    </Page>
  )
}

function stateOf(peer: PeerInfo, { shutOut }: CircleInfo, isLarge: boolean): ReactNode {
  const { path, obstacle, isBlocked, hasLeft, refusal, lastSeen } = peer
  if (isBlocked) return hasLeft ? 'Blocked, and no longer in the circle' : 'Blocked'
  if (hasLeft) return 'No longer in the circle'
  if (shutOut) return 'Out of reach without a new invite'
  if (refusal) return upperFirst(REFUSAL_TEXT[refusal])
  if (obstacle) return upperFirst(OBSTACLE_TEXT[obstacle])
  if (!path)
    return `${isLarge ? 'Not connected' : 'Offline'}${lastSeen === null ? '' : `, last seen ${timeAgo(lastSeen)}`}`
  return (
    <>
      <Text span inherit c="var(--good)" fw={600}>
        Online
      </Text>
      , {PATH_TEXT[path]}
    </>
  )
}

function Joined({ peer: { joinedAt, invitedBy } }: { readonly peer: PeerInfo }): ReactNode {
  if (joinedAt === null || !invitedBy) return null
  const [before, inviter, after] = inviteWords(invitedBy)
  return (
    <div className={classes.line} title={new Date(joinedAt).toLocaleString()}>
      Joined {timeAgo(joinedAt)} {before}
      <Name>{inviter}</Name>
      {after}
    </div>
  )
}

interface RowProps {
  readonly peer: PeerInfo
  readonly isNew: boolean
  readonly isLarge: boolean
}

function MemberRow({ peer, isNew, isLarge }: RowProps): ReactNode {
  const { peerId, isFounder, mayRemove } = peer
  const circle = useCircle()
  const name = memberName(peer)
  const hasShelf = !peer.isBlocked && !peer.hasLeft
  const browse = (): void => goTo('members', peerId)
  return (
    <Row
      icon={<Initial id={peerId} name={peer.name} />}
      title={
        <div className={classes.title}>
          <span className={classes.line} title={peerId}>
            <Name>{name}</Name>
          </span>
          {mayRemove && <Badge variant="default">{isFounder ? 'Founder' : 'May remove members'}</Badge>}
          {isNew && <Badge>New</Badge>}
        </div>
      }
      onClick={hasShelf ? browse : undefined}
      menu={{ name, entries: () => memberMenu(circle, peer) }}
      detail={
        <>
          <div className={classes.line}>{stateOf(peer, circle, isLarge)}</div>
          <Joined peer={peer} />
        </>
      }
    >
      {hasShelf && (
        <RowButton label={`Browse shelf of ${name}`} onClick={browse}>
          <span>
            Browse<span className="if-room"> shelf</span>
          </span>
        </RowButton>
      )}
    </Row>
  )
}
