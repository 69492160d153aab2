import { zipSync } from 'fflate'
import type { Text } from './text.ts'

const DUBLIN_CORE = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
const OFFICE = 'http://schemas.openxmlformats.org'
const WORD = `xmlns:w="${OFFICE}/wordprocessingml/2006/main"`
const WORD_TYPE = 'application/vnd.openxmlformats-officedocument.wordprocessingml'

/** Uncompressed, as the first file of an EPUB must be. */
function zip({ year }: Text, files: [path: string, content: string | Buffer][]): Uint8Array {
  const entries = files.map(([path, content]) => [path, Buffer.from(content)] as const)
  return zipSync(Object.fromEntries(entries), { level: 0, mtime: `${year}-06-01` })
}

export function markdown({ title, sections }: Text): string {
  const blocks = sections.flatMap(({ heading, paragraphs }) => [`## ${heading}`, ...paragraphs])
  return `# ${title}\n\n${blocks.join('\n\n')}\n`
}

/** A section is a chapter. `cover` is a JPEG. */
export function epub(text: Text, cover: Buffer): Uint8Array {
  const { title, author, year, sections } = text
  const page = (heading: string, body: string): string =>
    `<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"><head><title>${heading}</title></head><body><h1>${heading}</h1>${body}</body></html>`
  const each = (write: (id: string, heading: string) => string): string =>
    sections.map(({ heading }, index) => write(`chapter${index}`, heading)).join('')
  const contents = each((id, heading) => `<li><a href="${id}.xhtml">${heading}</a></li>`)
  return zip(text, [
    ['mimetype', 'application/epub+zip'],
    [
      'META-INF/container.xml',
      `<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container" version="1.0">
        <rootfiles><rootfile full-path="content.opf" media-type="application/oebps-package+xml"/></rootfiles></container>`,
    ],
    [
      'content.opf',
      `<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id">
        <metadata ${DUBLIN_CORE}><dc:identifier id="id">${title}</dc:identifier><dc:title>${title}</dc:title>
          <dc:creator>${author}</dc:creator><dc:date>${year}</dc:date><dc:language>en</dc:language>
          <meta property="dcterms:modified">${year}-06-01T00:00:00Z</meta></metadata>
        <manifest><item id="cover" href="cover.jpg" media-type="image/jpeg" properties="cover-image"/>
          <item id="contents" href="contents.xhtml" media-type="application/xhtml+xml" properties="nav"/>
          ${each((id) => `<item id="${id}" href="${id}.xhtml" media-type="application/xhtml+xml"/>`)}</manifest>
        <spine>${each((id) => `<itemref idref="${id}"/>`)}</spine></package>`,
    ],
    ['cover.jpg', cover],
    ['contents.xhtml', page('Contents', `<nav epub:type="toc"><ol>${contents}</ol></nav>`)],
    ...sections.map(({ heading, paragraphs }, index): [string, string] => [
      `chapter${index}.xhtml`,
      page(heading, `<p>${paragraphs.join('</p><p>')}</p>`),
    ]),
  ])
}

export function docx(text: Text): Uint8Array {
  const { title, author, year, sections } = text
  const paragraph = (words: string, style = 'Normal'): string =>
    `<w:p><w:pPr><w:pStyle w:val="${style}"/></w:pPr><w:r><w:t>${words}</w:t></w:r></w:p>`
  const style = (id: string, name: string, points: number): string =>
    `<w:style w:type="paragraph" w:styleId="${id}"><w:name w:val="${name}"/><w:pPr><w:spacing w:after="160"/></w:pPr><w:rPr><w:sz w:val="${2 * points}"/></w:rPr></w:style>`
  const related = (...parts: [type: string, target: string][]): string =>
    `<Relationships xmlns="${OFFICE}/package/2006/relationships">${parts
      .map(
        ([type, target], index) =>
          `<Relationship Id="part${index}" Type="${OFFICE}/${type}" Target="${target}"/>`,
      )
      .join('')}</Relationships>`
  const body = sections.flatMap(({ heading, paragraphs }) => [
    paragraph(heading, 'Heading1'),
    ...paragraphs.map((words) => paragraph(words)),
  ])
  return zip(text, [
    [
      '[Content_Types].xml',
      `<Types xmlns="${OFFICE}/package/2006/content-types">
        <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
        <Override PartName="/docProps/core.xml" ContentType="application/vnd.openxmlformats-package.core-properties+xml"/>
        <Override PartName="/word/styles.xml" ContentType="${WORD_TYPE}.styles+xml"/>
        <Override PartName="/word/document.xml" ContentType="${WORD_TYPE}.document.main+xml"/></Types>`,
    ],
    [
      '_rels/.rels',
      related(
        ['officeDocument/2006/relationships/officeDocument', 'word/document.xml'],
        ['package/2006/relationships/metadata/core-properties', 'docProps/core.xml'],
      ),
    ],
    ['word/_rels/document.xml.rels', related(['officeDocument/2006/relationships/styles', 'styles.xml'])],
    [
      'docProps/core.xml',
      `<cp:coreProperties xmlns:cp="${OFFICE}/package/2006/metadata/core-properties" ${DUBLIN_CORE}
        xmlns:dcterms="http://purl.org/dc/terms/" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
        <dc:title>${title}</dc:title><dc:creator>${author}</dc:creator>
        <dcterms:created xsi:type="dcterms:W3CDTF">${year}-06-01T00:00:00Z</dcterms:created></cp:coreProperties>`,
    ],
    [
      'word/styles.xml',
      `<w:styles ${WORD}>${style('Normal', 'Normal', 11)}${style('Title', 'Title', 24)}${style('Heading1', 'heading 1', 15)}</w:styles>`,
    ],
    [
      'word/document.xml',
      `<w:document ${WORD}><w:body>${paragraph(title, 'Title')}${body.join('')}</w:body></w:document>`,
    ],
  ])
}
