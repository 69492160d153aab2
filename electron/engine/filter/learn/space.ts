import { kindOf, placeOf, TERM_KINDS, type Bag, type TermTable } from '../text/terms.ts'
import { normalise, range, type SparseVector } from './sparse.ts'
import { project } from './svd.ts'

/**
 * A topic's lexicon, and what its texts alone say about each term. Ids below `TERM_KINDS` stand for the unknown
 * terms of each kind: they add to a text's length, so that one familiar word cannot speak for a foreign page.
 */
export interface Space {
  readonly lexicon: TermTable
  /** By id. */
  readonly terms: Int32Array
  readonly idf: Float32Array
  /** How many concepts there are. None if the texts are too few to show any. */
  readonly rank: number
  /** The lowest ids are those of the terms that concepts are made of. This has a row for each. */
  readonly basis: Float32Array
}

/** A text in a space. */
export interface Encoded {
  readonly terms: SparseVector
  readonly concepts: SparseVector
}

const conceptIds = new Map<number, Int32Array>()
let scratchIds = new Int32Array(0)
let scratchValues = new Float32Array(0)

function reserve(length: number): void {
  if (scratchIds.length >= length) return
  scratchIds = new Int32Array(2 * length)
  scratchValues = new Float32Array(2 * length)
}

function taken(length: number): SparseVector {
  const memory = new ArrayBuffer(8 * length)
  const vector = { ids: new Int32Array(memory, 0, length), values: new Float32Array(memory, 4 * length) }
  for (let index = 0; index < length; index++) {
    vector.ids[index] = scratchIds[index]!
    vector.values[index] = scratchValues[index]!
  }
  return vector
}

/** 0 for an unknown term. */
export function idOf({ lexicon }: Pick<Space, 'lexicon'>, term: number): number {
  return lexicon[placeOf(lexicon, term) + 1]!
}

export function termVector(space: Pick<Space, 'lexicon'>, { terms, weights }: Bag): SparseVector {
  reserve(terms.length + TERM_KINDS)
  scratchValues.fill(0, 0, TERM_KINDS)
  let length = TERM_KINDS
  for (let index = 0; index < terms.length; index++) {
    const id = idOf(space, terms[index]!)
    if (id === 0) scratchValues[kindOf(terms[index]!)]! += weights[index]! ** 2
    else {
      scratchIds[length] = id
      scratchValues[length++] = weights[index]!
    }
  }
  for (let kind = 0; kind < TERM_KINDS; kind++) {
    scratchIds[kind] = kind
    scratchValues[kind] = Math.sqrt(scratchValues[kind]!)
  }
  return taken(length)
}

/** Multiplied by `scale` and brought to length 1. Ids past its end are left out, and those below `firstId` only add length. */
export function scaled({ ids, values }: SparseVector, scale: Float32Array, firstId: number): SparseVector {
  reserve(ids.length)
  let squares = 0
  let length = 0
  for (let index = 0; index < ids.length; index++) {
    const id = ids[index]!
    if (id >= scale.length || scale[id] === 0) continue
    const value = values[index]! * scale[id]!
    squares += value * value
    if (id < firstId) continue
    scratchIds[length] = id
    scratchValues[length++] = value
  }
  const factor = squares === 0 ? 0 : 1 / Math.sqrt(squares)
  for (let index = 0; index < length; index++) scratchValues[index]! *= factor
  return taken(length)
}

/** The dot product of `weights` and the scaled vector, without making that vector. */
export function scaledDot({ ids, values }: SparseVector, scale: Float32Array, weights: Float32Array): number {
  let squares = 0
  let sum = 0
  for (let index = 0; index < ids.length; index++) {
    const id = ids[index]!
    const value = values[index]! * scale[id]!
    squares += value * value
    sum += value * weights[id]!
  }
  return squares === 0 ? 0 : sum / Math.sqrt(squares)
}

/** The rows that the SVD is fitted on and applied to. */
export function conceptInput({ idf }: Pick<Space, 'idf'>, terms: SparseVector, width: number): SparseVector {
  return scaled(terms, idf.subarray(0, width), TERM_KINDS)
}

export function encodeTerms(space: Space, terms: SparseVector): Encoded {
  const { rank, basis } = space
  let ids = conceptIds.get(rank)
  if (!ids) conceptIds.set(rank, (ids = range(rank)))
  const values =
    rank === 0 ? new Float32Array(0) : project(conceptInput(space, terms, basis.length / rank), basis, rank)
  return { terms, concepts: { ids, values: normalise(values) } }
}

export function encode(space: Space, bag: Bag): Encoded {
  return encodeTerms(space, termVector(space, bag))
}
