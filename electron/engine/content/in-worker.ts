// What other parts may load on a worker thread.
export { decodeHtml, decodeText } from './decode.ts'
export { extract } from './extract.ts'
export { readSitemap } from './sitemap.ts'
export { describeFile } from './describe.ts'
