import { AnnotationEditorType, AnnotationMode, type PDFDocumentProxy } from 'pdfjs-dist'
// It needs the import above to have run.
import { EventBus, PDFLinkService, PDFViewer, type PDFPageView } from 'pdfjs-dist/web/pdf_viewer.mjs'
import { MAX_HEADINGS, type Heading } from '../Contents.tsx'
import type { Sections } from '../find/use-find.ts'
import { ASSETS } from './use-pdf.ts'

/** The page's width, up to 125%. */
const USUAL_SIZE = 'auto'
const NARROW_PIXELS = 600
const ZOOM_DRAWING_MS = 250

export interface ShownPdf {
  readonly sections: Sections
  readonly headings: Heading[]
  /** The first page's width over its height. */
  readonly shape: number
  readonly go: (page: number) => void
  readonly zoomBy: (steps: number) => void
}

interface Options {
  readonly container: HTMLDivElement
  readonly page: number
  readonly signal: AbortSignal
  readonly onPage: (page: number) => void
  readonly onZoom: (zoom: number) => void
}

type Outline = Awaited<ReturnType<PDFDocumentProxy['getOutline']>>

function headingsOf(outline: Outline | null, links: PDFLinkService, depth = 0): Heading[] {
  return (outline ?? []).flatMap(({ title, dest, items }) => [
    ...(dest ? [{ title, depth, go: () => void links.goToDestination(dest) }] : []),
    ...(depth < 3 ? headingsOf(items as Outline, links, depth + 1) : []),
  ])
}

async function textOf(pdf: PDFDocumentProxy, index: number): Promise<string> {
  // As the text layer asks for it, so that both have the same matches.
  const { items } = await (await pdf.getPage(index + 1)).getTextContent({ disableNormalization: true })
  return items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('')
}

/** Draws the pages that are in view, with text that can be selected. No script or form of the file runs. */
export async function showPdf(pdf: PDFDocumentProxy, options: Options): Promise<ShownPdf> {
  const { container, signal } = options
  const eventBus = new EventBus()
  const linkService = new PDFLinkService({ eventBus, ignoreDestinationZoom: true })
  const settings = {
    container,
    eventBus,
    linkService,
    abortSignal: signal,
    // This also takes away the room beside the pages.
    removePageBorders: container.clientWidth < NARROW_PIXELS,
    annotationMode: AnnotationMode.ENABLE,
    annotationEditorMode: AnnotationEditorType.DISABLE,
    imageResourcesPath: ASSETS,
  }
  const viewer = new PDFViewer(settings)
  const go = (page: number): void => viewer.scrollPageIntoView({ pageNumber: Math.min(page, pdf.numPages) })
  const laidOut = new Promise((resolve) => eventBus.on('pagesinit', resolve))
  eventBus.on('pagechanging', () => options.onPage(viewer.currentPageNumber))
  eventBus.on('scalechanging', () => options.onZoom(viewer.currentScale))
  linkService.setViewer(viewer)
  linkService.setDocument(pdf)
  viewer.setDocument(pdf)
  const resizes = new ResizeObserver(() => {
    if (viewer.currentScaleValue === USUAL_SIZE) viewer.currentScaleValue = USUAL_SIZE
    viewer.update()
  })
  signal.addEventListener('abort', () => {
    resizes.disconnect()
    viewer.setDocument(null)
  })
  const { width, height } = (await pdf.getPage(1)).getViewport({ scale: 1 })
  await laidOut
  signal.throwIfAborted()
  viewer.currentScaleValue = USUAL_SIZE
  if (options.page > 1) go(options.page)
  else container.scrollTop = 0
  resizes.observe(container)

  // A pinch on a touchpad comes as the wheel with Ctrl.
  const onWheel = (event: WheelEvent): void => {
    if (!event.ctrlKey) return
    event.preventDefault()
    const scaleFactor = Math.exp(-Math.max(-20, Math.min(20, event.deltaY)) / 100)
    viewer.updateScale({ scaleFactor, drawingDelay: ZOOM_DRAWING_MS, origin: [event.clientX, event.clientY] })
  }
  container.addEventListener('wheel', onWheel, { passive: false, signal })

  const texts: Promise<string>[] = []
  return {
    go,
    shape: width / height,
    headings: headingsOf(await pdf.getOutline().catch(() => null), linkService).slice(0, MAX_HEADINGS),
    zoomBy: (steps) =>
      steps === 0 ? (viewer.currentScaleValue = USUAL_SIZE) : viewer.updateScale({ steps }),
    sections: {
      count: pdf.numPages,
      scroller: container,
      current: () => viewer.currentPageNumber - 1,
      textOf: (index) => (texts[index] ??= textOf(pdf, index).catch(() => '')),
      elementOf: (index) =>
        (viewer.getPageView(index) as PDFPageView | undefined)?.div.querySelector(
          '.textLayer:not([hidden]):has(.endOfContent)',
        ),
      show: (index) => go(index + 1),
    },
  }
}
