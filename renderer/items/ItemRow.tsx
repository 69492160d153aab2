import { IconEye, IconFolderOpen, IconPlayerPlay } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useCircle } from '../circles/current-circle.ts'
import { fileTypeOf } from '../components/icons/file-types.ts'
import { Row } from '../components/lists/Row.tsx'
import { openMenu, type MenuEntry } from '../components/popup-menu.tsx'
import { FileName, Name } from '../components/text/Name.tsx'
import { plainText } from '../components/text/plain-text.ts'
import { AudioFacts } from '../media/AudioFacts.tsx'
import { MediaIcon } from '../media/MediaIcon.tsx'
import { mediaKindOf, openMedia, verbFor, type ListPosition } from '../media/open-media.ts'
import { openDocument } from '../reading/open-document.ts'
import { menuOf } from './item-menu.ts'
import { useLocalCopy } from './local-copy.ts'
import { openElsewhere } from './open-elsewhere.tsx'
import { describeItem, diskPathOf, type RowItem } from './row-item.ts'

const OPEN_ICONS = { Open: IconFolderOpen, Play: IconPlayerPlay, View: IconEye }

interface Props {
  readonly item: RowItem
  /** These three stand in place of the item's own icon, its name, and all that is said below that. */
  readonly icon?: ReactNode
  readonly title?: string
  readonly detail?: ReactNode
  /** Stands before the item's type and size, where a narrow window does not cut it off. */
  readonly status?: ReactNode
  /** Follows the item's type and size. */
  readonly note?: ReactNode
  /** Left out, the item opens in the player or the viewer, without being downloaded. */
  readonly onOpen?: () => void
  /** Where the item is in its list, so that the player and the viewer can go on to its neighbours. */
  readonly place?: ListPosition
  /** What this list can do with the item, before what any list can. */
  readonly entries?: readonly MenuEntry[]
  /** Controls that stand before the menu. */
  readonly children?: ReactNode
}

export function ItemRow({
  item: listed,
  icon,
  title,
  detail,
  status,
  note,
  onOpen,
  place,
  entries = [],
  children,
}: Props): ReactNode {
  const circle = useCircle()
  const item = useLocalCopy(circle.id, listed)
  const name = plainText(item.name)
  const kind = mediaKindOf(item)
  const verb = kind ? verbFor(kind) : 'Open'
  const opened = { item, circleId: circle.id, place }
  const inApp = kind && (() => (kind === 'document' ? openDocument(opened, item) : openMedia(opened)))
  const elsewhere = diskPathOf(item) ? () => openElsewhere(item, circle) : undefined
  const run = onOpen ?? inApp ?? elsewhere
  const menu = (): MenuEntry[] => [
    ...(run ? [{ label: verb, icon: OPEN_ICONS[verb], run }] : []),
    ...entries,
    ...menuOf(item, circle).map((entry, index) => ({ ...entry, startsGroup: index === 0 })),
  ]

  return (
    <Row
      icon={icon ?? <MediaIcon item={item} />}
      title={title === undefined ? <FileName>{item.name}</FileName> : <Name>{title}</Name>}
      detail={
        detail ?? (
          <>
            {status && <>{status} · </>}
            {fileTypeOf(item).label === 'Audio' && item.details ? (
              <AudioFacts details={item.details} item={item} />
            ) : (
              describeItem(item)
            )}
            {note && <> · {note}</>}
          </>
        )
      }
      open={run && { label: `${verb} ${plainText(title ?? item.name)}`, run }}
      onClick={run ? undefined : (event) => openMenu(event, menu())}
      menu={{ name, entries: menu }}
    >
      {children}
    </Row>
  )
}
