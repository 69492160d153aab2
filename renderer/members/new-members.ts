import { useQuery } from '@tanstack/react-query'
import { useEffect, useState, type ReactNode } from 'react'
import type { PeerInfo } from '../../shared/api/circles.ts'
import { useCircle } from '../circles/current-circle.ts'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'

/** How many members have joined since the user last saw the list. */
export function MembersBadge(): ReactNode {
  const { data = [] } = useQuery(queries.circles.peers.queryOptions({ input: { circle: useCircle().id } }))
  const count = data.filter(({ isNew }) => isNew).length
  return count > 0 ? `${count} new` : null
}

/** Tells the engine that the user has seen the new ones among `peers`, and keeps their ids while the list is shown. */
export function useNewMembers(circle: string, peers: readonly PeerInfo[]): readonly string[] {
  const [kept, setKept] = useState<string[]>([])
  const unkept = peers.filter(({ isNew, peerId }) => isNew && !kept.includes(peerId))
  if (unkept.length > 0) setKept([...kept, ...unkept.map(({ peerId }) => peerId)])
  useEffect(() => {
    // After a failure they are only shown as new once more.
    if (kept.length > 0) api.circles.noticeMembers({ circle, peers: kept }).catch(() => {})
  }, [circle, kept])
  return kept
}
