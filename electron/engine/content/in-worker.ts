// What other parts may load on a worker thread.
export { decodeHtml, decodeText } from './decode.ts'
export { extract } from './extract.ts'
export { readSitemap } from './sitemap.ts'
export { DESCRIBER_VERSION, describerOf, isDescribable } from './describable.ts'
export { describeFile } from './describe.ts'
export type { Description } from './details.ts'
