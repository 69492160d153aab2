import { IconEye, IconFolderOpen, IconPlayerPlay } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useCircle } from '../circles/current-circle.ts'
import { fileTypeOf } from '../components/file-types.ts'
import { FileIcon } from '../components/FileIcon.tsx'
import { FileName } from '../components/Name.tsx'
import { plainText } from '../components/plain-text.ts'
import { MenuButton, type MenuEntry } from '../components/popup-menu.tsx'
import { Row } from '../components/Row.tsx'
import { AudioFacts } from '../media/AudioFacts.tsx'
import { mediaKindOf, openMedia, verbFor, type Place } from '../media/open-media.ts'
import { Thumbnail } from '../media/Thumbnail.tsx'
import { menuOf } from './ItemMenu.tsx'
import { describeItem, type RowItem } from './row-item.ts'

const OPEN_ICONS = { Open: IconFolderOpen, Play: IconPlayerPlay, View: IconEye }

interface Props {
  readonly item: RowItem
  /** Follows the item's type and size. */
  readonly note?: ReactNode
  /** Left out, a file that the user has opens in the player or the viewer. */
  readonly onOpen?: () => void
  /** Where the item is in its list, so that the player and the viewer can go on to its neighbours. */
  readonly place?: Place
  /** What this list can do with the item, before what any list can. */
  readonly entries?: readonly MenuEntry[]
  /** Controls that stand before the menu. */
  readonly children?: ReactNode
}

export function ItemRow({ item, note, onOpen, place, entries = [], children }: Props): ReactNode {
  const circle = useCircle()
  const name = plainText(item.name)
  const kind = mediaKindOf(item)
  const verb = kind ? verbFor(kind) : 'Open'
  const run =
    onOpen ?? (kind && item.have ? () => openMedia({ item, circleId: circle.id, place }) : undefined)
  const menu = (): MenuEntry[] => [
    ...(run ? [{ label: verb, icon: OPEN_ICONS[verb], run }] : []),
    ...entries,
    ...menuOf(item, circle).map((entry, index) => ({ ...entry, startsGroup: index === 0 })),
  ]

  return (
    <Row
      icon={kind === 'image' && item.localPath ? <Thumbnail item={item} /> : <FileIcon item={item} />}
      title={<FileName>{item.name}</FileName>}
      detail={
        <>
          {fileTypeOf(item).label === 'Audio' && item.tags ? (
            <AudioFacts tags={item.tags} size={item.size} />
          ) : (
            describeItem(item)
          )}
          {note && <> · {note}</>}
        </>
      }
      open={run && { label: `${verb} ${name}`, run }}
      menu={menu}
    >
      {children}
      <MenuButton label={`More for ${name}`} entries={menu} />
    </Row>
  )
}
