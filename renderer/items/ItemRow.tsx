import type { ReactNode } from 'react'
import { FileIcon } from '../components/FileIcon.tsx'
import { FileName } from '../components/Name.tsx'
import { plainText } from '../components/plain-text.ts'
import { Row } from '../components/Row.tsx'
import { ItemMenu } from './ItemMenu.tsx'
import { describeItem, type RowItem } from './row-item.ts'

interface Props {
  readonly item: RowItem
  /** Follows the item's type and size. */
  readonly note?: ReactNode
  readonly onOpen?: () => void
  /** Controls that stand before the menu. */
  readonly children?: ReactNode
}

export function ItemRow({ item, note, onOpen, children }: Props): ReactNode {
  return (
    <Row
      icon={<FileIcon item={item} />}
      title={<FileName>{item.name}</FileName>}
      detail={
        <>
          {describeItem(item)}
          {note && <> · {note}</>}
        </>
      }
      open={onOpen && { label: `Open ${plainText(item.name)}`, run: onOpen }}
    >
      {children}
      <ItemMenu item={item} />
    </Row>
  )
}
