import type { ReactNode } from 'react'
import type { SearchHit } from '../../shared/api/search.ts'
import { useCircle } from '../circles/current-circle.ts'
import { Name } from '../components/Name.tsx'
import { memberName } from '../components/plain-text.ts'
import { DownloadButton } from '../items/DownloadButton.tsx'
import { ItemRow } from '../items/ItemRow.tsx'
import { lookInside } from '../items/look-inside.tsx'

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
