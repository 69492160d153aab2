import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import type * as Package from '@embedpdf/pdfium'
import { damaged, locked, unpacksTooMuch, type Bytes } from '../bytes.ts'

/** A thread's limits do not cover WebAssembly's memory, and PDFium unpacks a stream whole however large it is. */
const MAX_MEMORY_BYTES = 256e6
/** That memory never shrinks, so past this it is let go after the file. */
const KEPT_MEMORY_BYTES = 64e6
/** PDFium keeps all that it has read, a scan's pictures too, until the file is closed. */
const REOPEN_AFTER_BYTES = 24e6
const SCRATCH_BYTES = 4096
const PASSWORD_ERRORS = [4, 5]

export type Api = Package.WrappedPdfiumModule

interface Instance {
  readonly api: Api
  readonly memory: WebAssembly.Memory
  readonly scratch: number
  /** An FPDF_FILEACCESS, through which PDFium reads `file`. */
  readonly access: number
  file: Bytes | undefined
  bytesRead: number
}

let compiled: WebAssembly.Module | undefined
let idle: Instance | undefined

async function instantiate(): Promise<Instance> {
  // Node's own `require` and `fs`, which in Electron look inside the app's archive.
  const require = createRequire(import.meta.url)
  const module = (compiled ??= new WebAssembly.Module(
    readFileSync(require.resolve('@embedpdf/pdfium/pdfium.wasm')),
  ))
  let memory!: WebAssembly.Memory
  const instantiateWasm = (
    imports: WebAssembly.Imports,
    done: (made: WebAssembly.Instance) => void,
  ): void => {
    const grow = imports['env']?.['emscripten_resize_heap'] as (bytes: number) => boolean
    const growWithinLimit = (bytes: number): boolean => {
      if (bytes >>> 0 <= MAX_MEMORY_BYTES) return grow(bytes)
      throw unpacksTooMuch()
    }
    const env = { ...imports['env'], emscripten_resize_heap: growWithinLimit }
    const made = new WebAssembly.Instance(module, { ...imports, env })
    memory = made.exports['memory'] as WebAssembly.Memory
    // Emscripten overwrites its exports with what this function returns.
    queueMicrotask(() => done(made))
  }
  const { init } = require('@embedpdf/pdfium') as typeof Package
  const api = await init({ instantiateWasm, print: () => {}, printErr: () => {} })
  api.PDFiumExt_Init()
  const { malloc } = api.pdfium.wasmExports
  const instance: Instance = {
    api,
    memory,
    scratch: malloc(SCRATCH_BYTES),
    access: malloc(12),
    file: undefined,
    bytesRead: 0,
  }
  const readBlock = (_unused: number, at: number, into: number, length: number): number => {
    const bytes = instance.file?.read(at >>> 0, length) ?? []
    new Uint8Array(memory.buffer).set(bytes, into)
    instance.bytesRead += length
    return Number(bytes.length === length)
  }
  const { addFunction } = api.pdfium as unknown as {
    addFunction: (call: unknown, signature: string) => number
  }
  new DataView(memory.buffer).setUint32(instance.access + 4, addFunction(readBlock, 'iiiii'), true)
  return instance
}

/** An open PDF. Pages and other objects are PDFium's handles. */
export class Pdf {
  readonly api: Api
  /** Room for what a call gives back through a pointer. */
  readonly scratch: number
  readonly pageCount: number
  readonly #instance: Instance
  #handle = 0

  constructor(instance: Instance) {
    this.#instance = instance
    this.api = instance.api
    this.scratch = instance.scratch
    this.#open()
    this.pageCount = this.api.FPDF_GetPageCount(this.#handle)
  }

  #open(): void {
    this.#handle = this.api.FPDF_LoadCustomDocument(this.#instance.access, '')
    this.#instance.bytesRead = 0
    if (!this.#handle) throw PASSWORD_ERRORS.includes(this.api.FPDF_GetLastError()) ? locked() : damaged()
  }

  close(): void {
    this.api.FPDF_CloseDocument(this.#handle)
  }

  /** Valid until the next call of PDFium. */
  memory(at = this.scratch, length = SCRATCH_BYTES): Buffer {
    return Buffer.from(this.#instance.memory.buffer, at, length)
  }

  /** A field such as `Title`. */
  info(field: string): string {
    return this.#string(
      'utf16le',
      this.api.FPDF_GetMetaText(this.#handle, field, this.scratch, SCRATCH_BYTES),
    )
  }

  #string(encoding: 'utf16le' | 'utf8', length: number): string {
    return length > SCRATCH_BYTES ? '' : this.memory().toString(encoding, 0, length).replace(/\0$/, '')
  }

  /** Undefined for a page that is damaged. */
  withPage<Result>(index: number, work: (page: number, textPage: number) => Result): Result | undefined {
    if (this.#instance.bytesRead > REOPEN_AFTER_BYTES) {
      this.close()
      this.#open()
    }
    const page = this.api.FPDF_LoadPage(this.#handle, index)
    if (!page) return undefined
    const textPage = this.api.FPDFText_LoadPage(page)
    const result = work(page, textPage)
    this.api.FPDFText_ClosePage(textPage)
    this.api.FPDF_ClosePage(page)
    return result
  }

  text(textPage: number): string {
    const count = this.api.FPDFText_CountChars(textPage)
    if (count <= 0) return ''
    const { malloc, free } = this.api.pdfium.wasmExports
    // A character may take two units.
    const at = malloc(4 * count + 2)
    const units = this.api.FPDFText_GetText(textPage, 0, count, at)
    const text = this.memory(at, 2 * Math.max(0, units - 1)).toString('utf16le')
    free(at)
    return text
  }

  fontName(textPage: number, character: number): string {
    return this.#string(
      'utf8',
      this.api.FPDFText_GetFontInfo(textPage, character, this.scratch, SCRATCH_BYTES, 0),
    )
  }

  /** The web addresses that a page links to. */
  links(page: number): string[] {
    const urls: string[] = []
    const [position, found] = [this.scratch, this.scratch + 4]
    for (let next = 0; ;) {
      this.memory().writeInt32LE(next)
      if (!this.api.FPDFLink_Enumerate(page, position, found)) return urls
      next = this.memory().readInt32LE(0)
      const action = this.api.FPDFLink_GetAction(this.memory().readUInt32LE(4))
      const length =
        action && this.api.FPDFAction_GetURIPath(this.#handle, action, this.scratch, SCRATCH_BYTES)
      if (length > 1) urls.push(this.#string('utf8', length))
    }
  }
}

/** PDFium reads only the parts of the file that it needs. */
export async function withPdf<Result>(file: Bytes, work: (pdf: Pdf) => Result): Promise<Result> {
  if (file.size >= 2 ** 31) throw new Error('it is larger than 2 GB')
  const waiting = idle
  idle = undefined
  const instance = waiting ?? (await instantiate())
  instance.file = file
  new DataView(instance.memory.buffer).setUint32(instance.access, file.size, true)
  try {
    const pdf = new Pdf(instance)
    const result = work(pdf)
    pdf.close()
    instance.file = undefined
    // After a failure its state is unknown, so only this path keeps the instance.
    if (instance.memory.buffer.byteLength <= KEPT_MEMORY_BYTES) idle = instance
    return result
  } catch (cause) {
    throw cause instanceof WebAssembly.RuntimeError ? damaged(cause) : cause
  }
}
