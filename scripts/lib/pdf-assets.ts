import { globSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Plugin } from 'vite'

/** Not the Liberation fonts, which are under the GPL. The system's own stand in for them. */
const FILES = [
  'build/pdf.worker.min.mjs',
  'cmaps/*.bcmap',
  'standard_fonts/{Foxit*,LICENSE_FOXIT}',
  'wasm/{*_nowasm_fallback.js,LICENSE_*{JBIG2,OPENJPEG}}',
  'web/images/annotation-*.svg',
]

/** Copies the files that PDF.js fetches by name, when a document needs them, to the renderer's pdf/ folder. */
export const pdfAssets: Plugin = {
  name: 'shelfmate:pdf-assets',
  generateBundle() {
    const cwd = 'node_modules/pdfjs-dist'
    const emit = (file: string, name: string): string =>
      this.emitFile({ type: 'asset', fileName: `pdf/${name}`, source: readFileSync(join(cwd, file)) })
    for (const file of globSync(FILES, { cwd })) emit(file, basename(file))
    emit('cmaps/LICENSE', 'LICENSE_CMAPS')
  },
}
