import type { RawDetails } from '../details.ts'
import { officeDetails, Part } from './office.ts'
import type { BlockWriter } from './writer.ts'
import { elementsOf, visitXml } from './xml.ts'
import type { Zip } from './zip.ts'

function writeSlide(slide: Part, writer: BlockWriter): void {
  let placeholder: string | undefined
  visitXml(slide.read(), {
    open(name, attributes): 'skip' | void {
      // A field holds the slide's number or the date.
      if (name === 'Fallback' || name === 'fld') return 'skip'
      if (name === 'ph') placeholder = attributes['type']
      else if (name === 'p' && (placeholder === 'title' || placeholder === 'ctrTitle'))
        writer.shape = { kind: 'heading', level: 2 }
      else if (name === 'br') writer.write('\n')
      else if (name === 'blip')
        writer.picture((most) => slide.zip.read(slide.pathOf(attributes['r:embed']), most))
      else if (name === 'tbl') writer.startTable()
      else if (name === 'tr') writer.startRow()
      else if (name === 'tc') writer.startCell()
    },
    text(text, parent) {
      if (parent === 't') writer.write(text)
    },
    close(name) {
      if (name === 'p') writer.end()
      else if (name === 'sp') placeholder = undefined
      else if (name === 'tbl') writer.endTable()
    },
  })
}

/** Each slide is a page, with the speaker's notes. */
export function readSlides(zip: Zip, writer: BlockWriter): RawDetails {
  const main = Part.main(zip)
  // Sections list the slides again, with no relation.
  const paths = elementsOf(main.read())('sldId').flatMap(
    ({ attributes }) => main.pathOf(attributes['r:id']) || [],
  )
  for (const [index, path] of paths.entries()) {
    if (writer.isFull) break
    if (index > 0) writer.newPage()
    const slide = new Part(zip, path)
    writeSlide(slide, writer)
    const notes = slide.pathOfType('notesSlide')
    if (notes) writeSlide(new Part(zip, notes), writer)
  }
  return { ...officeDetails(zip), pages: paths.length }
}
