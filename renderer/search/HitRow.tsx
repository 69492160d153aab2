import { Flex } from '@mantine/core'
import type { ReactNode } from 'react'
import type { CircleInfo } from '../../shared/api/circles.ts'
import type { SearchHit } from '../../shared/api/search.ts'
import { CurrentCircle, useCircle } from '../circles/current-circle.ts'
import { openDialog } from '../components/dialog.tsx'
import { Name } from '../components/Name.tsx'
import { memberName } from '../components/plain-text.ts'
import { DownloadButton } from '../items/DownloadButton.tsx'
import { ItemRow } from '../items/ItemRow.tsx'
import { ShelfBrowser } from '../items/ShelfBrowser.tsx'

function lookInside(hit: SearchHit, circle: CircleInfo): void {
  const peer = hit.localPath === undefined ? hit.holders[0]?.peerId : undefined
  openDialog(
    'Inside this folder',
    () => (
      <CurrentCircle value={circle}>
        <Flex h="60vh">
          <ShelfBrowser peer={peer} start={hit} controls={(entry) => <DownloadButton item={entry} />} />
        </Flex>
      </CurrentCircle>
    ),
    { size: '720px' },
  )
}

export function HitRow({ hit }: { readonly hit: SearchHit }): ReactNode {
  const circle = useCircle()
  const [holder, ...others] = hit.holders
  const folder = hit.path.split('/').slice(0, -1).join(' / ')
  return (
    <ItemRow
      item={hit}
      onOpen={hit.kind === 'folder' ? () => lookInside(hit, circle) : undefined}
      note={
        <>
          {holder ? (
            <>
              From <Name>{memberName(holder)}</Name>
            </>
          ) : (
            'On your shelf'
          )}
          {others.length > 0 && ` and ${others.length} more`}
          {folder && (
            <>
              {' '}
              · in <Name>{folder}</Name>
            </>
          )}
        </>
      }
    >
      <DownloadButton item={hit} />
    </ItemRow>
  )
}
