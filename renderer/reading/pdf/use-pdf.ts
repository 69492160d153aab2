import {
  getDocument,
  GlobalWorkerOptions,
  PasswordResponses,
  PDFDataRangeTransport,
  type PDFDocumentProxy,
} from 'pdfjs-dist'

import { useEffect, useState } from 'react'
import { messageOf, UserError } from '../../../shared/errors.ts'
import { api } from '../../connection/client.ts'
import type { RowItem } from '../../items/row-item.ts'
import { whyUnreadable } from '../../media/use-source.ts'

/** The build copies PDF.js's worker, fonts, character maps, icons and decoders here. */
export const ASSETS = new URL('pdf/', document.baseURI).href
const CHUNK_BYTES = 2 ** 18

GlobalWorkerOptions.workerSrc = `${ASSETS}pdf.worker.min.mjs`

/** Something that the user must do before the document goes on. */
type Obstacle =
  | { readonly kind: 'unread'; readonly why: string; readonly retry: () => void }
  | { readonly kind: 'locked'; readonly wasWrong: boolean; readonly unlock: (password: string) => void }

/** Fetches only the parts that PDF.js asks for. Those that fail wait for another try, and what is shown stays. */
class Ranges extends PDFDataRangeTransport {
  readonly #link: string
  readonly #report: (obstacle: Obstacle | undefined) => void
  readonly #stop = new AbortController()
  #url: Promise<string> | undefined
  #failed: [begin: number, end: number][] = []

  constructor(
    { link, size }: Pick<RowItem, 'link' | 'size'>,
    report: (obstacle: Obstacle | undefined) => void,
  ) {
    super(size, null)
    this.#link = link
    this.#report = report
  }

  override requestDataRange(begin: number, end: number): void {
    this.#fetch(begin, end).then(
      (bytes) => this.#stop.signal.aborted || this.onDataRange(begin, bytes),
      (error: unknown) => {
        this.#failed.push([begin, end])
        if (!this.#stop.signal.aborted)
          this.#report({ kind: 'unread', why: messageOf(error), retry: () => this.#retry() })
      },
    )
  }

  async #fetch(begin: number, end: number): Promise<Uint8Array> {
    const url = await (this.#url ??= api.media.open({ link: this.#link }).then((opened) => opened.url))
    const options = { signal: this.#stop.signal, headers: { range: `bytes=${begin}-${end - 1}` } }
    const response = await fetch(url, options).catch(() => undefined)
    if (response?.status === 404)
      throw new UserError(((await response.json()) as { json: Error }).json.message)
    const bytes = response?.ok && (await response.bytes().catch(() => undefined))
    if (!bytes)
      throw new UserError((await whyUnreadable(url)) ?? 'The rest of this file could not be fetched.')
    return bytes
  }

  #retry(): void {
    this.#url = undefined
    this.#report(undefined)
    for (const range of this.#failed.splice(0)) this.requestDataRange(...range)
  }

  override abort(): void {
    this.#stop.abort()
  }
}

export function usePdf({ link, size, name }: RowItem): { pdf?: PDFDocumentProxy; obstacle?: Obstacle } {
  const [pdf, setPdf] = useState<PDFDocumentProxy>()
  const [obstacle, setObstacle] = useState<Obstacle>()
  const [tries, setTries] = useState(0)
  useEffect(() => {
    const range = new Ranges({ link, size }, setObstacle)
    const task = getDocument({
      ...(size > 0 ? { range } : { data: new Uint8Array() }),
      rangeChunkSize: CHUNK_BYTES,
      disableAutoFetch: true,
      disableStream: true,
      // The content security policy allows no WebAssembly, so pictures are decoded in JavaScript.
      useWasm: false,
      wasmUrl: ASSETS,
      cMapUrl: ASSETS,
      standardFontDataUrl: ASSETS,
      verbosity: 0,
    })
    task.onPassword = (tryWith: (password: string) => void, reason: number) =>
      setObstacle({
        kind: 'locked',
        wasWrong: reason === PasswordResponses.INCORRECT_PASSWORD,
        unlock(password) {
          setObstacle(undefined)
          tryWith(password)
        },
      })
    const retry = (): void => {
      setObstacle(undefined)
      setTries(tries + 1)
    }
    task.promise.then(setPdf, () => {
      if (!task.destroyed)
        setObstacle({ kind: 'unread', why: `Cannot open "${name}": it is damaged.`, retry })
    })
    return () => {
      range.abort()
      void task.destroy()
    }
  }, [link, size, name, tries])
  return { pdf, obstacle }
}
