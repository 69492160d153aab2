import { Parser } from 'htmlparser2'
import { decodeText } from '../decode.ts'
import type { Attributes } from '../html/main-text.ts'

const MAX_DEPTH = 500

/** Elements go by their names without a prefix, which differs from one program to another. */
export interface XmlVisitor {
  /** Returning `skip` leaves out all that is inside, and the element's end. */
  open?(name: string, attributes: Attributes, parent: string | undefined): 'skip' | void
  text?(text: string, parent: string | undefined): void
  close?(name: string): void
}

export function visitXml(bytes: Buffer | undefined, visitor: XmlVisitor): void {
  if (!bytes) return
  const open: string[] = []
  let skippedFrom = 0
  new Parser(
    {
      onopentag(tag, attributes) {
        const parent = open.at(-1)
        const name = tag.slice(tag.indexOf(':') + 1)
        if (open.push(name) > MAX_DEPTH)
          throw new Error(`its elements are nested more than ${MAX_DEPTH} deep`)
        if (!skippedFrom && visitor.open?.(name, attributes, parent) === 'skip') skippedFrom = open.length
      },
      ontext(text) {
        if (!skippedFrom) visitor.text?.(text, open.at(-1))
      },
      onclosetag() {
        const name = open.pop() ?? ''
        if (!skippedFrom) visitor.close?.(name)
        else if (skippedFrom > open.length) skippedFrom = 0
      },
    },
    { xmlMode: true },
  ).end(decodeText(bytes, 'utf-8'))
}

interface XmlElement {
  readonly attributes: Attributes
  /** Of what follows its start, up to the next element. */
  text: string
}

/** For a small file of facts: its elements by name, in their order. */
export function elementsOf(bytes: Buffer | undefined): (name: string) => XmlElement[] {
  const all = new Map<string, XmlElement[]>()
  let current: XmlElement | undefined
  visitXml(bytes, {
    open(name, attributes) {
      current = { attributes, text: '' }
      if (!all.get(name)?.push(current)) all.set(name, [current])
    },
    text(text) {
      if (current) current.text += text
    },
    close: () => (current = undefined),
  })
  return (name) => all.get(name) ?? []
}
