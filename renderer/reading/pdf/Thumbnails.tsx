import { useIntersection } from '@mantine/hooks'
import type { PDFDocumentProxy, RenderTask } from 'pdfjs-dist'
import { memo, useEffect, useRef, type ReactNode } from 'react'
import classes from './Pdf.module.css'

const PIXELS = 264
/** Pages that fly past are not drawn. */
const SETTLE_MS = 120

interface Props {
  readonly pdf: PDFDocumentProxy
  /** From 1. */
  readonly page: number
  /** The first page's width over its height, which holds each page's place. */
  readonly shape: number
  readonly go: (page: number) => void
}

const Thumbnail = memo(({ pdf, page, shape, go, isCurrent }: Props & { readonly isCurrent: boolean }) => {
  const { ref, entry } = useIntersection()
  const canvas = useRef<HTMLCanvasElement>(null)
  const isSeen = entry?.isIntersecting ?? false
  useEffect(() => {
    const target = canvas.current
    if (!isSeen || !target) return undefined
    let task: RenderTask | undefined
    let isGone = false
    async function draw(into: HTMLCanvasElement): Promise<void> {
      const source = await pdf.getPage(page)
      if (isGone) return
      const { width, height } = source.getViewport({ scale: 1 })
      const viewport = source.getViewport({ scale: PIXELS / Math.max(width, height / 2) })
      Object.assign(into, { width: viewport.width, height: viewport.height })
      await (task = source.render({ canvas: into, viewport })).promise
    }
    const timer = setTimeout(() => void draw(target).catch(() => {}), SETTLE_MS)
    return () => {
      isGone = true
      clearTimeout(timer)
      task?.cancel()
      // Or a long book would keep every page's pixels.
      Object.assign(target, { width: 1, height: 1 })
    }
  }, [pdf, page, isSeen])
  useEffect(() => {
    if (isCurrent) canvas.current?.closest('li')?.scrollIntoView({ block: 'nearest' })
  }, [isCurrent])
  return (
    <li ref={ref}>
      <button
        type="button"
        aria-label={`Page ${page}`}
        aria-current={isCurrent && 'page'}
        // One stop for the keyboard, which has the page field.
        tabIndex={isCurrent ? 0 : -1}
        onClick={() => go(page)}
      >
        <canvas
          ref={canvas}
          width={1}
          height={1}
          style={{ height: PIXELS / 2 / shape, objectFit: 'contain' }}
        />
        {page}
      </button>
    </li>
  )
})

export function Thumbnails({ page: current, ...shared }: Props): ReactNode {
  return (
    <ul className={classes.thumbnails}>
      {Array.from({ length: shared.pdf.numPages }, (_, index) => (
        <Thumbnail key={index} {...shared} page={index + 1} isCurrent={index + 1 === current} />
      ))}
    </ul>
  )
}
