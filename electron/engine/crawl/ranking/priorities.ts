import { sigmoid } from '../../filter/learn/sparse.ts'
import { distil } from './distiller.ts'
import type { Graph } from './graph.ts'
import { linkEvidence } from './link-evidence.ts'
import { tokenEvidence } from './wording.ts'

/** A logistic regression's, from `npm run bench:crawl -- --fit`. docs/crawling.md says what each is, and what they were fitted on. */
export const WEIGHTS = {
  bias: -4.3,
  parents: -0.6,
  parentRelevance: 0.5,
  votesFor: 1.3,
  votesAgainst: -1,
  bestParent: 1,
  menuFor: 1.2,
  sequelFor: 1.6,
  sequelAgainst: 1,
  nearFor: 1.5,
  farFor: 0.5,
  between: 0.4,
  authority: 3,
  url: 3,
  urlBest: 1.1,
  folder: 5,
  wording: 0.6,
  nearWording: 1,
}
export type Weights = typeof WEIGHTS
export type Clues = Record<keyof Weights, Float32Array>

/** A filter with few examples hedges, and pages just either side of its boundary would look alike. */
const SHARPNESS = 3

export function relevanceOf(margin: number, label: boolean | undefined): number {
  return label === undefined ? sigmoid(SHARPNESS * margin) : Number(label)
}

/** In standard deviations from the mean, with outliers drawn in. */
function standardised(values: Float32Array): Float32Array {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length
  const spread = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length)
  return values.map((value) => Math.asinh((value - mean) / (spread + 0.01)))
}

/** Each clue, for every node. Only the values of pages yet to be fetched mean anything. */
export function cluesOf(graph: Graph): { clues: Clues; hubs: Float32Array } {
  const wording = standardised(Float32Array.from(graph, (node) => node.wording.similarity))
  const links = linkEvidence(graph, wording)
  const { hubs, authorities } = distil(graph)
  const url = tokenEvidence(graph, 'urlGrams')
  const clues = {
    ...links,
    bias: new Float32Array(graph.length).fill(1),
    parents: links.parents.map(Math.log1p),
    parentRelevance: links.parentRelevance.map((sum, index) => sum / (links.parents[index]! + 1)),
    votesFor: links.votesFor.map(Math.log1p),
    votesAgainst: links.votesAgainst.map(Math.log1p),
    authority: authorities.map(Math.sqrt),
    url: url.mean,
    urlBest: url.best,
    folder: tokenEvidence(graph, 'folder').mean,
    wording,
  }
  return { clues, hubs }
}

/** The log-odds that each page is relevant. */
export function prioritiesOf(clues: Clues, weights = WEIGHTS): Float32Array {
  const priorities = new Float32Array(clues.bias.length)
  for (const [name, weight] of Object.entries(weights)) {
    const values = clues[name as keyof Weights]
    for (let index = 0; index < values.length; index++) priorities[index]! += weight * values[index]!
  }
  return priorities
}
