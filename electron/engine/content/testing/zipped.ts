import { zipSync } from 'fflate'

interface About {
  title?: string
  authors?: string[]
  year?: number
}

const escape = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')
const DC = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
const OOXML = 'http://schemas.openxmlformats.org'

/** The same files give the same bytes. */
export function zipOf(files: Record<string, string | Uint8Array>) {
  const entries = Object.entries(files).map(([name, content]) => [name, Buffer.from(content)] as const)
  return Buffer.from(zipSync(Object.fromEntries(entries), { mtime: '2020-01-02', level: 1 }))
}

/** An Office file's list of what a part refers to, by id: each is the last word of its type, and its target. */
export function relationshipsOf(targets: Record<string, [type: string, target: string]>) {
  const all = Object.entries(targets).map(
    ([id, [type, target]]) =>
      `<Relationship Id="${id}" Type="${OOXML}/officeDocument/2006/relationships/${type}" Target="${target}"/>`,
  )
  return `<Relationships xmlns="${OOXML}/package/2006/relationships">${all.join('')}</Relationships>`
}

/** A Word file. A paragraph that starts with `<` is taken as XML, one with `# ` as a heading, and `\f` as a page break. */
export function docxOf(paragraphs: string[], { title = '', authors = [], year }: About = {}) {
  const body = paragraphs.map((text) => {
    if (text.startsWith('<')) return text
    if (text === '\f') return '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'
    const style = text.startsWith('# ') ? '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' : ''
    return `<w:p>${style}<w:r><w:t>${escape(text.replace(/^# /, ''))}</w:t></w:r></w:p>`
  })
  const word = `xmlns:w="${OOXML}/wordprocessingml/2006/main"`
  return zipOf({
    '[Content_Types].xml': `<Types xmlns="${OOXML}/package/2006/content-types">
      <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
      <Override PartName="/word/document.xml"
        ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>`,
    '_rels/.rels': relationshipsOf({ main: ['officeDocument', 'word/document.xml'] }),
    'docProps/core.xml': `<cp:coreProperties xmlns:cp="${OOXML}/package/2006/metadata/core-properties" ${DC}
      xmlns:dcterms="http://purl.org/dc/terms/"><dc:title>${escape(title)}</dc:title>
      <dc:creator>${escape(authors.join('; '))}</dc:creator>
      ${year ? `<dcterms:created>${year}-06-01T00:00:00Z</dcterms:created>` : ''}</cp:coreProperties>`,
    'word/_rels/document.xml.rels': relationshipsOf({ styles: ['styles', 'styles.xml'] }),
    'word/styles.xml': `<w:styles ${word}><w:style w:styleId="Heading1"><w:name w:val="heading 1"/></w:style></w:styles>`,
    'word/document.xml': `<w:document ${word}><w:body>${body.join('')}</w:body></w:document>`,
  })
}

/** A book. Each chapter is the HTML of a body. `cover` is a JPEG. */
export function epubOf(
  chapters: string[],
  { title = '', authors = [], year, cover }: About & { cover?: Uint8Array } = {},
) {
  const pages = chapters.map((body, index) => [
    `OEBPS/chapter ${index}.xhtml`,
    `<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>${body}</body></html>`,
  ])
  const each = (xml: (index: number) => string) => chapters.map((_, index) => xml(index)).join('')
  return zipOf({
    mimetype: 'application/epub+zip',
    'META-INF/container.xml': `<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>
      <rootfile full-path="OEBPS/book.opf" media-type="application/oebps-package+xml"/></rootfiles></container>`,
    'OEBPS/book.opf': `<package version="3.0" xmlns="http://www.idpf.org/2007/opf"><metadata ${DC}>
      <dc:title>${escape(title)}</dc:title>${year ? `<dc:date>${year}</dc:date>` : ''}
      ${authors.map((name) => `<dc:creator>${escape(name)}</dc:creator>`).join('')}</metadata><manifest>
      ${cover ? '<item id="cover" href="cover.jpg" media-type="image/jpeg" properties="cover-image"/>' : ''}
      ${each((index) => `<item id="c${index}" href="chapter%20${index}.xhtml" media-type="application/xhtml+xml"/>`)}
      </manifest><spine>${each((index) => `<itemref idref="c${index}"/>`)}</spine></package>`,
    ...(cover && { 'OEBPS/cover.jpg': cover }),
    ...(Object.fromEntries(pages) as Record<string, string>),
  })
}
