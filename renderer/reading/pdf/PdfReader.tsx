import { Button, PasswordInput } from '@mantine/core'
import type { PDFDocumentProxy } from 'pdfjs-dist'
import { useEffect, useRef, useState, type ReactNode } from 'react'
import { Waiting } from '../../components/Answered.tsx'
import { plainText } from '../../components/text/plain-text.ts'
import { SCAN_TEXT } from '../../library/wording.ts'
import type { Opened } from '../../media/open-media.ts'
import { Contents } from '../Contents.tsx'
import { useFind } from '../find/use-find.ts'
import { lastPlaces } from '../last-places.ts'
import shared from '../Reader.module.css'
import { ReaderLayout } from '../ReaderLayout.tsx'
import { Unreadable } from '../Unreadable.tsx'
import classes from './Pdf.module.css'
import './pdfjs.css'
import { showPdf, type ShownPdf } from './show-pdf.ts'
import { Thumbnails } from './Thumbnails.tsx'
import { usePdf } from './use-pdf.ts'

function PasswordForm({
  wasWrong,
  unlock,
}: {
  readonly wasWrong: boolean
  readonly unlock: (password: string) => void
}): ReactNode {
  return (
    <form className={classes.password} action={(form) => unlock(form.get('password') as string)}>
      <PasswordInput
        name="password"
        label="This document has a password"
        error={wasWrong && 'That is not its password.'}
        autoFocus
      />
      <Button type="submit">Open</Button>
    </form>
  )
}

function Aside({
  pdf,
  shown,
  page,
}: {
  readonly pdf: PDFDocumentProxy
  readonly shown: ShownPdf
  readonly page: number
}): ReactNode {
  const { headings, shape, go } = shown
  const [showsPages, setShowsPages] = useState(headings.length === 0)
  return (
    <>
      {headings.length > 0 && (
        <div className={shared.tabs}>
          <button type="button" aria-pressed={!showsPages} onClick={() => setShowsPages(false)}>
            Headings
          </button>
          <button type="button" aria-pressed={showsPages} onClick={() => setShowsPages(true)}>
            Pages
          </button>
        </div>
      )}
      {showsPages ? (
        <Thumbnails pdf={pdf} page={page} shape={shape} go={go} />
      ) : (
        <Contents headings={headings} />
      )}
    </>
  )
}

interface Props {
  readonly opened: Opened
  readonly pdf: PDFDocumentProxy
  readonly note: ReactNode
}

function Pages({ opened: { item, found }, pdf, note }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const [shown, setShown] = useState<ShownPdf>()
  const [page, setPage] = useState(1)
  const [zoom, setZoom] = useState(1)
  const find = useFind(shown?.sections, found)
  const { id } = item
  useEffect(() => {
    const stop = new AbortController()
    const onPage = (number: number): void => {
      setPage(number)
      lastPlaces.set(id, number)
    }
    const start = found?.page ?? lastPlaces.get(id) ?? 1
    const options = {
      container: scroller.current!,
      page: start,
      signal: stop.signal,
      onPage,
      onZoom: setZoom,
    }
    // It fails only when the document is closed meanwhile.
    showPdf(pdf, options).then(setShown, () => {})
    return () => stop.abort()
  }, [pdf, id, found])
  const isScanSearched = item.details?.isScan && find.text !== '' && find.total === 0
  return (
    <ReaderLayout
      kind="pages"
      scroller={scroller}
      paging={{ page, count: pdf.numPages, go: (number) => shown?.go(number) }}
      zoom={zoom}
      zoomBy={(steps) => shown?.zoomBy(steps)}
      find={find}
      aside={pdf.numPages > 1 && (shown ? <Aside pdf={pdf} shown={shown} page={page} /> : <ul />)}
      note={note ?? (isScanSearched && SCAN_TEXT)}
    >
      <div className={`pdfViewer ${classes.pages}`} />
    </ReaderLayout>
  )
}

export function PdfReader({ opened }: { readonly opened: Opened }): ReactNode {
  const { pdf, obstacle } = usePdf(opened.item)
  if (obstacle?.kind === 'locked') return <PasswordForm {...obstacle} />
  if (!pdf) return obstacle ? <Unreadable item={opened.item} {...obstacle} /> : <Waiting />
  const note = obstacle && (
    <>
      <span role="alert">{plainText(obstacle.why)}</span>
      <Button size="compact-sm" onClick={obstacle.retry}>
        Try again
      </Button>
    </>
  )
  return <Pages opened={opened} pdf={pdf} note={note} />
}
