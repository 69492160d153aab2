import { CATEGORIES } from '../../../shared/taxonomy.ts'
import { tokenise } from './text/tokens.ts'

const LEAVES = CATEGORIES.filter(({ parent }) => parent !== null)

let leavesByWord: Map<number, Set<number>> | undefined

/** Whole words and their plurals: with so few keywords, one stem shared by chance would decide. */
function indexKeywords(): Map<number, Set<number>> {
  const index = new Map<number, Set<number>>()
  LEAVES.forEach(({ keywords }, leaf) => {
    const plurals = keywords.replace(/(?<=[^aeiou])y\b/g, 'ie').replace(/\w+/g, '$&s')
    const { words, count } = tokenise(`${keywords} ${plurals}`)
    for (const word of words.subarray(0, count)) index.set(word, (index.get(word) ?? new Set()).add(leaf))
  })
  return index
}

/** The second-level categories whose keywords a text uses most, best first. Scores compare within one text only. */
export function likeliestCategories(text: string, limit = 3): { id: string; score: number }[] {
  leavesByWord ??= indexKeywords()
  const { words, count } = tokenise(text)
  const uses = new Map<Set<number>, number>()
  for (let token = 0; token < count; token++) {
    const leaves = leavesByWord.get(words[token]!)
    if (leaves) uses.set(leaves, (uses.get(leaves) ?? 0) + 1)
  }
  const scores = new Map<number, number>()
  for (const [leaves, times] of uses)
    for (const leaf of leaves) scores.set(leaf, (scores.get(leaf) ?? 0) + (1 + Math.log(times)) / leaves.size)
  return [...scores]
    .sort(([leafA, a], [leafB, b]) => b - a || leafA - leafB)
    .slice(0, limit)
    .map(([leaf, score]) => ({ id: LEAVES[leaf]!.id, score }))
}
