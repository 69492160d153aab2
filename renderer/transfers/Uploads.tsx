import { Anchor, Text } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { Upload } from '../../shared/api/uploads.ts'
import { formatBytes } from '../../shared/format.ts'
import { hrefOf, ScreenScroll } from '../app/address.ts'
import { useCircle } from '../circles/current-circle.ts'
import { Answered } from '../components/Answered.tsx'
import { FileIcon } from '../components/icons/FileIcon.tsx'
import { ListBar } from '../components/lists/ListBar.tsx'
import { Row } from '../components/lists/Row.tsx'
import { VirtualList } from '../components/lists/VirtualList.tsx'
import { Panel } from '../components/Page.tsx'
import { FileName, Name } from '../components/text/Name.tsx'
import { memberName } from '../components/text/plain-text.ts'
import { timeAgo } from '../components/text/time.ts'
import { queries } from '../connection/queries.ts'

type TakenFile = Upload['files'][number] & Pick<Upload, 'peerId' | 'peerName'>

/** Those being sent come first. The engine's order is kept among them, so that they do not change places. */
function filesOf(uploads: Upload[]): TakenFile[] {
  const files = uploads.flatMap(({ peerId, peerName, files: taken }) =>
    taken.map((file) => ({ ...file, peerId, peerName })),
  )
  const earlier = files.filter(({ isActive }) => !isActive).toSorted((a, b) => b.activeAt - a.activeAt)
  return [...files.filter(({ isActive }) => isActive), ...earlier]
}

/** The files that members are taking, or took in the last minutes. */
export function Uploads(): ReactNode {
  const circle = useCircle().id
  const answer = useQuery(queries.uploads.list.queryOptions({ input: { circle }, select: filesOf }))
  return (
    <Panel>
      <ListBar total={0}>
        <Text fw={600} truncate>
          Taken from you
        </Text>
        <Anchor href={hrefOf('settings', 'speed')} size="xs" ml="auto" mr={6} underline="always">
          Limit the speed
        </Anchor>
      </ListBar>
      <Answered answer={answer}>
        {(files) =>
          files.length === 0 ? (
            <Text c="dimmed" ta="center" m="auto" p="md" maw="22rem">
              Nobody is taking anything. Keep Shelfmate running, so that members can download from your shelf.
            </Text>
          ) : (
            // The address keeps the position of the downloads.
            <ScreenScroll value={undefined}>
              <VirtualList
                label="Taken from you"
                rows={files}
                keyOf={({ peerId, id, size }) => `${peerId} ${id} ${size}`}
              >
                {(file) => <UploadRow {...file} />}
              </VirtualList>
            </ScreenScroll>
          )
        }
      </Answered>
    </Panel>
  )
}

function UploadRow({
  peerName,
  name,
  size,
  bytes,
  bytesPerSecond,
  isActive,
  activeAt,
}: TakenFile): ReactNode {
  return (
    <Row
      icon={<FileIcon item={{ kind: 'file', name }} />}
      title={<FileName>{name}</FileName>}
      detail={
        <>
          <Name>{memberName({ name: peerName })}</Name> · {bytes < size && `${formatBytes(bytes)} of `}
          {formatBytes(size)}
        </>
      }
    >
      <Text size="xs" px={6} fw={isActive ? 600 : undefined} c={isActive ? 'var(--good)' : 'dimmed'}>
        {isActive ? `${formatBytes(bytesPerSecond)}/s` : timeAgo(activeAt)}
      </Text>
    </Row>
  )
}
