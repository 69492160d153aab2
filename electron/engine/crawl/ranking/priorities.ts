import { distil } from './distiller.ts'
import type { Graph } from './graph.ts'
import { linkEvidence } from './link-evidence.ts'
import { tokenEvidence } from './wording.ts'

/** A logistic regression's, fitted by `npm run bench:crawl -- --fit`. docs/crawling.md says on what. */
export const WEIGHTS = {
  bias: -4,
  parents: 0,
  parentRelevance: 1,
  votesFor: 1,
  votesAgainst: -1,
  bestParent: 0,
  sequelFor: 2,
  sequelAgainst: 0,
  company: 2,
  nearFor: 1,
  nearAgainst: 0,
  farFor: 1,
  between: 1,
  authority: 1,
  url: 3,
  urlBest: 1,
  folder: 1,
  anchor: 1,
  anchorBest: 0,
  similarity: 3,
}
export type Weights = typeof WEIGHTS

export function relevanceOf(margin: number, label: boolean | undefined): number {
  return label === undefined ? 1 / (1 + Math.exp(-margin)) : Number(label)
}

/** Each clue, for every node. Only the values of pages yet to be fetched mean anything. */
export function cluesOf(graph: Graph): { clues: Record<keyof Weights, Float32Array>; hubs: Float32Array } {
  const links = linkEvidence(graph)
  const { hubs, authorities } = distil(graph)
  const url = tokenEvidence(graph, 'urlGrams')
  const anchor = tokenEvidence(graph, 'anchorWords')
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
    anchor: anchor.mean,
    anchorBest: anchor.best,
    similarity: Float32Array.from(graph, ({ wording }) => wording.similarity),
  }
  return { clues, hubs }
}

/** The log-odds that each page is relevant. */
export function prioritiesOf(clues: Record<keyof Weights, Float32Array>, weights = WEIGHTS): Float32Array {
  const priorities = new Float32Array(clues.bias.length)
  for (const [name, weight] of Object.entries(weights)) {
    const values = clues[name as keyof Weights]
    for (let index = 0; index < values.length; index++) priorities[index]! += weight * values[index]!
  }
  return priorities
}
