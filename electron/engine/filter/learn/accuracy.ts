import type { Accuracy } from '../../../../shared/api/topics.ts'

/** Of keeping what scores `strictness` or more. `truth` holds 1 for relevant and 0 for not. */
export function accuracyOf(
  scores: ArrayLike<number>,
  truth: ArrayLike<number>,
  strictness: number,
): Accuracy {
  let [kept, relevant, both] = [0, 0, 0]
  for (let index = 0; index < scores.length; index++) {
    const keeps = Number(scores[index]! >= strictness)
    kept += keeps
    relevant += truth[index]!
    both += keeps * truth[index]!
  }
  return {
    precision: both / (kept || 1),
    recall: both / (relevant || 1),
    f1: (2 * both) / (kept + relevant || 1),
  }
}
