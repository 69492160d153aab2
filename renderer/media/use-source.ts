import { useQuery, type UseQueryResult } from '@tanstack/react-query'
import { listSome } from '../../shared/format.ts'
import { parseItemLink } from '../../shared/links.ts'
import { memberName } from '../components/text/plain-text.ts'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'
import { useLocalCopy } from '../items/local-copy.ts'
import type { Opened } from './open-media.ts'

/** Where a file can be read. The address changes when the engine restarts. */
export function useSource(link: string, retries = 0, enabled = true): UseQueryResult<string> {
  return useQuery({
    queryKey: ['source', link, retries],
    queryFn: async () => (await api.media.open({ link })).url,
    placeholderData: undefined,
    enabled,
  })
}

export function offlineText(holders: readonly { readonly name: string }[]): string {
  const names = holders.slice(0, 2).map(memberName)
  const who = holders.length === 2 ? names.join(' and ') : listSome(names, holders.length)
  return `${who} ${holders.length === 1 ? 'is' : 'are'} offline`
}

/** Says who is offline, if the file is not on this disk and none of those who have it is online. */
export function useAbsence({ item, circleId }: Opened): string | undefined {
  const { have } = useLocalCopy(circleId, item)
  const members = useQuery(queries.circles.peers.queryOptions({ input: { circle: circleId } })).data ?? []
  const { holders: ids } = parseItemLink(item.link)
  const holders = members.filter(({ peerId }) => ids.includes(peerId))
  if (have || holders.length === 0 || holders.some(({ online }) => online)) return undefined
  return offlineText(holders)
}

/** Why the engine cannot give the file, if it cannot. A browser reports that as it does a format that it cannot read. */
export async function whyUnreadable(url: string): Promise<string | undefined> {
  try {
    const response = await fetch(url, { headers: { range: 'bytes=0-0' } })
    if (response.ok || response.status === 416) return undefined
    return ((await response.json()) as { json: { message: string } }).json.message
  } catch {
    return 'Shelfmate is not answering. Check that it is still running.'
  }
}
