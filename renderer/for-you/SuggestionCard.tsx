import { Button } from '@mantine/core'
import {
  IconArrowBackUp,
  IconDots,
  IconEyeOff,
  IconFolderOpen,
  IconTagOff,
  IconUserOff,
} from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Recommendation } from '../../shared/api/recommend.ts'
import { SECTION_OF } from '../../shared/works.ts'
import { hrefWith } from '../app/address.ts'
import { useCircle } from '../circles/current-circle.ts'
import { focusIfLost } from '../components/focus.ts'
import { fileTypeOf } from '../components/icons/file-types.ts'
import { openMenu, type MenuEntry } from '../components/popup-menu.tsx'
import { Name } from '../components/text/Name.tsx'
import { plainText } from '../components/text/plain-text.ts'
import { menuOf } from '../items/item-menu.ts'
import { describeItem } from '../items/row-item.ts'
import { DownloadButton } from '../items/download/DownloadButton.tsx'
import { lookInside } from '../items/look-inside.tsx'
import { joinFacts } from '../library/wording.ts'
import cards from '../library/works/Cards.module.css'
import { WorkCard } from '../library/works/WorkCard.tsx'
import { withHue } from '../look/hue.ts'
import { Picture } from '../pictures/Picture.tsx'
import { suggestionKey, type Dismissal, type Dismissals } from './dismissals.ts'
import classes from './ForYou.module.css'

interface Props {
  readonly item: Recommendation
  readonly dismissals: Dismissals
}

const sectionOf = ({ workKind }: Recommendation): string | undefined =>
  workKind ? SECTION_OF[workKind] : undefined

export function SuggestionCard({ item, dismissals }: Props): ReactNode {
  const circle = useCircle()
  const dismissal = dismissals.of(item)
  const { work, title, creator, genres, workKind, copyKey } = item

  function entries(): MenuEntry[] {
    const entry = (
      kind: Dismissal['kind'],
      name: string,
      label: string,
      icon: MenuEntry['icon'],
    ): MenuEntry => ({
      label: plainText(label),
      icon,
      run: () => dismissals.set({ item, kind, name }, false),
    })
    const canHideCreator = creator !== null && workKind !== 'document' && copyKey === undefined
    const inside = { label: 'Look inside', icon: IconFolderOpen, run: () => lookInside(item, circle) }
    const others = [...(!work && item.kind === 'folder' ? [inside] : []), ...menuOf(item, circle)]
    return [
      entry('item', title, 'Not interested', IconEyeOff),
      ...(canHideCreator
        ? [
            entry(
              'creator',
              creator,
              `Nothing ${workKind === 'season' ? 'of' : 'by'} ${creator}`,
              IconUserOff,
            ),
          ]
        : []),
      ...(copyKey === undefined ? genres.slice(0, 2) : []).map((genre) =>
        entry('genre', genre, `No ${genre}`, IconTagOff),
      ),
      ...others.map((other, index) => ({ ...other, startsGroup: index === 0 })),
    ]
  }

  return (
    <div className={classes.suggestion}>
      {dismissal && (
        <Dismissed item={item} dismissal={dismissal} onUndo={() => dismissals.set(dismissal, true)} />
      )}
      {work ? (
        <WorkCard work={work} href={copyKey && hrefWith({ work: work.key, copy: copyKey }, 'library')} />
      ) : (
        <ItemCard item={item} />
      )}
      <p className={classes.why} title={plainText(item.why)}>
        <Name>{item.why}</Name>
      </p>
      {!work && <DownloadButton item={item} />}
      <button
        ref={!dismissal && dismissals.restored === suggestionKey(item) ? focusIfLost : undefined}
        type="button"
        className={classes.more}
        aria-haspopup="menu"
        aria-label={`More for ${plainText(title)}`}
        onClick={(event) => openMenu(event, entries())}
      >
        <IconDots size="1.1em" />
      </button>
    </div>
  )
}

/** What has no page in the library: a plain file or folder, or a work that is known from the cards alone. */
function ItemCard({ item }: Pick<Props, 'item'>): ReactNode {
  const { icon: Icon, hue } = fileTypeOf(item)
  const { title, creator, year, workKind, available } = item
  return (
    <div className={cards.card} data-section={sectionOf(item)} data-away={!available || undefined}>
      <div className={cards.cover}>
        {workKind ? (
          <Picture source={null} kind={workKind} title={title} />
        ) : (
          <div className={classes.icon} style={withHue(hue)}>
            <Icon size="40%" stroke={1.2} aria-hidden />
          </div>
        )}
      </div>
      <b className={classes.name} title={plainText(title)}>
        <Name>{title}</Name>
      </b>
      <div className={cards.facts}>
        <Name>{joinFacts(!available && 'Offline', joinFacts(creator, year) || describeItem(item))}</Name>
      </div>
    </div>
  )
}

interface DismissedProps extends Pick<Props, 'item'> {
  readonly dismissal: Dismissal
  readonly onUndo: () => void
}

function Dismissed({ item, dismissal, onUndo }: DismissedProps): ReactNode {
  const isChosen = suggestionKey(dismissal.item) === suggestionKey(item)
  return (
    <div className={classes.dismissed}>
      <p role={isChosen ? 'status' : undefined}>
        <Name bold>{dismissal.name}</Name> will not be suggested again.
      </p>
      <Button
        autoFocus={isChosen}
        size="xs"
        variant="default"
        leftSection={<IconArrowBackUp size={15} />}
        onClick={onUndo}
      >
        Undo
      </Button>
    </div>
  )
}
