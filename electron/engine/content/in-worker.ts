// What other parts may load on a worker thread. One that reads only audio tags loads tags.ts, and so no HTML parser.
export { decodeHtml, decodeText } from './decode.ts'
export { extract } from './extract.ts'
export { readSitemap } from './sitemap.ts'
export { DESCRIBER_VERSION, describerOf, isDescribable } from './describable.ts'
export { describeFile } from './describe.ts'
export type { Description } from './details.ts'
