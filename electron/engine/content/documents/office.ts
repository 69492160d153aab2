import { damaged } from '../bytes.ts'
import type { RawDetails } from '../details.ts'
import type { Attributes } from '../html/main-text.ts'
import { authorsIn, doiIn, realTitle, yearIn } from './titles.ts'
import { elementsOf } from './xml.ts'
import { pathFrom, type Zip } from './zip.ts'

/** A file inside a Word, PowerPoint or Excel file, with the files and addresses that it refers to. */
export class Part {
  readonly zip: Zip
  readonly #path: string
  readonly #relations: Map<string | undefined, Attributes>

  constructor(zip: Zip, path: string) {
    this.zip = zip
    this.#path = path
    const list = elementsOf(zip.read(path.replace(/[^/]*$/, '_rels/$&.rels')))('Relationship')
    this.#relations = new Map(list.map(({ attributes }) => [attributes['Id'], attributes]))
  }

  /** The document, presentation or workbook. */
  static main(zip: Zip): Part {
    const path = new Part(zip, '').pathOfType('officeDocument')
    if (!zip.has(path)) throw damaged()
    return new Part(zip, path)
  }

  read(): Buffer | undefined {
    return this.zip.read(this.#path)
  }

  target(id: string | undefined): string | undefined {
    return this.#relations.get(id)?.['Target']
  }

  pathOf(id: string | undefined): string {
    const target = this.target(id)
    return target === undefined ? '' : pathFrom(this.#path, target)
  }

  /** `type` is the last word of a relation's type. */
  pathOfType(type: string): string {
    return this.pathOf(this.#relations.values().find((each) => each['Type']?.endsWith(`/${type}`))?.['Id'])
  }
}

export function officeDetails(zip: Zip): RawDetails {
  const core = elementsOf(zip.read('docProps/core.xml'))
  const text = (name: string): string | undefined => core(name)[0]?.text
  return {
    title: realTitle(text('title')),
    creators: authorsIn(text('creator')),
    year: yearIn(text('created')),
    doi: doiIn(text('identifier')),
  }
}
