import { IconArrowLeft, IconFile, IconFolderFilled } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { Holder } from '../../shared/api/search.ts'
import { plural } from '../../shared/format.ts'
import { hrefWith, useParams } from '../app/address.ts'
import { useCircle } from '../circles/current-circle.ts'
import { Answered } from '../components/Answered.tsx'
import { EmptyState } from '../components/EmptyState.tsx'
import { Initial } from '../components/icons/Tile.tsx'
import { Name } from '../components/text/Name.tsx'
import { memberName } from '../components/text/plain-text.ts'
import { useKeptScroll } from '../components/use-kept-scroll.ts'
import { queries } from '../connection/queries.ts'
import { DownloadButton } from '../items/download/DownloadButton.tsx'
import { describeItem } from '../items/row-item.ts'
import { ShelfBrowser } from '../items/ShelfBrowser.tsx'
import { seedOf, withHue } from '../look/hue.ts'
import classes from './Folders.module.css'
import library from './Library.module.css'

const FOLDERS_SHOWN = 4
/** In a larger circle, a shelf is fetched only when it is opened. */
const MAX_MEMBERS_SHOWN_WHOLE = 40

/** Every member's shared folders, as they lie on their disks. */
export function Folders(): ReactNode {
  const circle = useCircle()
  const [params, setParams] = useParams()
  const answer = useQuery(queries.circles.peers.queryOptions({ input: { circle: circle.id } }))
  const keptScroll = useKeptScroll()
  return (
    <Answered answer={answer} keepsData>
      {(peers) => {
        const others = peers
          .filter(({ hasLeft, isBlocked }) => !hasLeft && !isBlocked)
          .toSorted((a, b) => a.name.localeCompare(b.name))
        const members = [...others, { peerId: circle.peerId, name: circle.shownAs, online: true }]
        const open = members.find(({ peerId }) => peerId === params.shelf)
        if (open === undefined)
          return (
            <div ref={keptScroll} className={classes.members}>
              {members.map((member) => (
                <MemberCard
                  key={member.peerId}
                  member={member}
                  isListed={members.length <= MAX_MEMBERS_SHOWN_WHOLE}
                />
              ))}
            </div>
          )
        const isOwn = open.peerId === circle.peerId
        return (
          <div className={library.body} data-spaced>
            <div className={classes.open}>
              <button
                type="button"
                className={library.back}
                onClick={() => setParams({ tab: 'folders' }, 'push')}
              >
                <IconArrowLeft size="1.2em" />
                All members
              </button>
              {!open.online && <span>Offline. These are the folders as they were last seen.</span>}
            </div>
            <ShelfBrowser
              key={open.peerId}
              peer={isOwn ? undefined : open.peerId}
              start={{ name: isOwn ? 'Your shelf' : memberName(open) }}
              controls={(entry) => !isOwn && <DownloadButton item={entry} />}
              empty={<EmptyState title="This shelf is empty">Nothing is shared here yet.</EmptyState>}
            />
          </div>
        )
      }}
    </Answered>
  )
}

function MemberCard({
  member,
  isListed,
}: {
  readonly member: Holder
  readonly isListed: boolean
}): ReactNode {
  const circle = useCircle()
  const isOwn = member.peerId === circle.peerId
  const { data, error } = useQuery(
    queries.shelf.browse.queryOptions({
      input: { circle: circle.id, peer: isOwn ? undefined : member.peerId, limit: FOLDERS_SHOWN },
      enabled: isListed,
    }),
  )
  const hrefOf = (folder?: string): string =>
    hrefWith({ tab: 'folders', shelf: member.peerId, folder }, 'library')
  const more = (data?.total ?? 0) - FOLDERS_SHOWN
  return (
    <div className={classes.member} style={withHue(seedOf(member.peerId) % 360)}>
      <a href={hrefOf()} className={classes.owner}>
        <Initial id={member.peerId} name={member.name} />
        <h2>{isOwn ? 'You' : <Name>{memberName(member)}</Name>}</h2>
        {!isOwn && <small data-online={member.online}>{member.online ? 'Online' : 'Offline'}</small>}
      </a>
      {isListed && (
        <div className={classes.folders}>
          {data?.rows.map((entry, at) => {
            const Icon = entry.kind === 'folder' ? IconFolderFilled : IconFile
            return (
              <a key={at} href={hrefOf(entry.kind === 'folder' ? entry.id : undefined)}>
                <Icon size="1.4em" />
                <b>
                  <Name>{entry.name}</Name>
                </b>
                <small>{describeItem(entry)}</small>
              </a>
            )
          })}
          {more > 0 && (
            <a href={hrefOf()}>
              <small>{plural(more, 'more', 'more')}</small>
            </a>
          )}
          {data?.total === 0 && <p>Nothing shared yet</p>}
          {error && !data && <p>Not seen yet</p>}
        </div>
      )}
    </div>
  )
}
