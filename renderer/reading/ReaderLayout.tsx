import { useHotkeys, useMediaQuery } from '@mantine/hooks'
import { IconLayoutSidebar, IconMinus, IconPlus } from '@tabler/icons-react'
import { useEffect, useState, type MouseEvent, type ReactNode, type RefObject } from 'react'
import { RoundButton } from '../media/RoundButton.tsx'
import { FindBox } from './find/FindBox.tsx'
import type { Find } from './find/use-find.ts'
import { LinkQuestion } from './LinkQuestion.tsx'
import classes from './Reader.module.css'

interface Paging {
  /** From 1. */
  readonly page: number
  readonly count: number
  readonly go: (page: number) => void
}

function PageField({ page, count, go }: Paging): ReactNode {
  const [typed, setTyped] = useState<string>()
  function send(): void {
    const number = Number.parseInt(typed ?? '')
    if (!Number.isNaN(number)) go(Math.max(1, Math.min(count, number)))
    setTyped(undefined)
  }
  return (
    <span className={classes.paging}>
      <input
        aria-label="Page"
        inputMode="numeric"
        value={typed ?? page}
        onFocus={({ target }) => target.select()}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={({ key }) => key === 'Enter' && send()}
        onBlur={send}
      />
      of {count}
    </span>
  )
}

interface Props {
  readonly scroller: RefObject<HTMLDivElement | null>
  readonly paging: Paging | undefined
  /** `zoomBy(0)` goes back to the usual size. */
  readonly zoom: number
  readonly zoomBy: (steps: -1 | 0 | 1) => void
  readonly find: Find
  /** The side panel. */
  readonly aside: ReactNode
  /** Lies over the foot of the document. */
  readonly note?: ReactNode
  readonly kind: 'pages' | 'text'
  readonly children: ReactNode
}

/** The toolbar, the side panel and the scrolling document, for PDFs and reading text alike. */
export function ReaderLayout({
  scroller,
  paging,
  zoom,
  zoomBy,
  find,
  aside,
  note,
  kind,
  children,
}: Props): ReactNode {
  const isWide = useMediaQuery('(min-width: 64em)', true, { getInitialValueInEffect: false })
  const [isChosen, setChosen] = useState<boolean>()
  const isAsideShown = !!aside && (isChosen ?? isWide)
  const [link, setLink] = useState<URL>()
  const focusDocument = (): void => scroller.current?.focus({ preventScroll: true })
  useHotkeys(
    [
      ['mod+Equal', () => zoomBy(1), { usePhysicalKeys: true }],
      ['mod+Minus', () => zoomBy(-1), { usePhysicalKeys: true }],
      ['mod+0', () => zoomBy(0)],
    ],
    [],
  )
  // After the viewer has put the focus on its first button.
  useEffect(() => {
    const timer = setTimeout(() => {
      if (!document.activeElement?.matches('input')) scroller.current?.focus({ preventScroll: true })
    }, 50)
    return () => clearTimeout(timer)
  }, [scroller])

  function onLinkClick(event: MouseEvent): void {
    const href = (event.target as Element).closest('a')?.getAttribute('href')
    if (typeof href !== 'string' || event.button > 1) return
    event.preventDefault()
    const url = URL.parse(href)
    if (url?.protocol === 'https:' || url?.protocol === 'http:') setLink(url)
  }
  function onAsideClick({ target }: MouseEvent): void {
    if (isWide || !(target as Element).closest('li')) return
    setChosen(false)
    focusDocument()
  }

  return (
    <div className={classes.reader}>
      <div className={classes.toolbar}>
        <div className={classes.tools}>
          <RoundButton
            icon={IconLayoutSidebar}
            label="Contents"
            aria-pressed={isAsideShown}
            aria-disabled={!aside}
            onClick={() => setChosen(!isAsideShown)}
          />
          {paging && <PageField {...paging} />}
        </div>
        <div className={classes.tools}>
          <RoundButton icon={IconMinus} label="Smaller" onClick={() => zoomBy(-1)} />
          <button
            type="button"
            className={classes.zoom}
            title="Back to the usual size"
            onClick={() => zoomBy(0)}
          >
            {Math.round(100 * zoom)}%
          </button>
          <RoundButton icon={IconPlus} label="Larger" onClick={() => zoomBy(1)} />
        </div>
        <FindBox find={find} onLeave={focusDocument} />
      </div>
      <div className={classes.body}>
        {isAsideShown && (
          <nav
            aria-label="Contents"
            className={classes.aside}
            data-over={!isWide || undefined}
            onClickCapture={onAsideClick}
          >
            {aside}
          </nav>
        )}
        <div className={classes.desk}>
          <div
            ref={scroller}
            role="document"
            aria-label={kind === 'text' ? 'Text' : 'Pages'}
            // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard scrolls it
            tabIndex={0}
            className={classes.scroller}
            data-kind={kind}
            onClickCapture={onLinkClick}
            onAuxClickCapture={onLinkClick}
          >
            {children}
          </div>
          {note && <div className={classes.note}>{note}</div>}
        </div>
      </div>
      {link && (
        <LinkQuestion
          url={link}
          onClose={() => {
            setLink(undefined)
            focusDocument()
          }}
        />
      )}
    </div>
  )
}
