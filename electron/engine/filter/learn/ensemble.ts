import type { ViewName } from '../../../../shared/api/topics.ts'
import { growNetwork, startNetwork, type Fit } from './cascade.ts'
import { K } from './corpus.ts'
import { inputOf, type Member, type View } from './member.ts'
import type { Lesson } from './output-unit.ts'
import { shuffle, type Random } from './random.ts'
import type { Encoded, Space } from './space.ts'
import { range } from './sparse.ts'
import { addToTally, emptyTally, learnsFromLabels, makeView, type Tally } from './views.ts'

export const FOLDS = 5
/** A row in this fold is never held out. */
const NO_FOLD = -1
/** A hidden unit stays if it lowers both the held-out loss and the held-out mistakes by this share. */
const LEAST_GAIN = K.gain ?? 0.05
const SELECTION_ROUNDS = 20

export interface Row {
  readonly text: Encoded
  readonly relevant: boolean
  readonly cost: number
  /** False for what only stands in for a label, such as keywords. Those rows are never tested on. */
  readonly labelled: boolean
}

export interface Schooling {
  readonly space: Space
  readonly rows: readonly Row[]
  /** The strength of the negative-correlation penalty, from 0 to below 1. */
  readonly penalty: number
  readonly mostHiddenUnits: number
  readonly random: Random
}

/** A network that has been cross-validated, and may be asked to join. */
export interface Candidate {
  readonly view: ViewName
  readonly hiddenUnits: number
  /** By row, from the network that did not learn from that row. */
  readonly heldOut: Float32Array
  /** Trains it on every row. */
  finish(weight: number): Member
}

/**
 * The margin that a new member should reach on a row where those before it reach `reached`. Minimising
 * ½(y − f)² − ½λ(f − F)² over its output f, with their output F fixed, is aiming at y + λ/(1 − λ) · (y − F).
 */
export function penalisedMargin(reached: number, penalty: number): number {
  return 1 + (penalty / (1 - penalty)) * (1 - Math.min(1, Math.max(-1, reached)))
}

function squaredHinge(margin: number): number {
  return margin < 1 ? (1 - margin) * (1 - margin) : 0
}

/** A unit can lower the loss just by making right answers louder, which this does not reward. */
function mistake(margin: number): number {
  return margin > 0 ? 0 : 1
}

/** Trains candidates one after another, each against the errors of those before it. */
export class School {
  readonly candidates: Candidate[] = []
  readonly #schooling: Schooling
  readonly #signs: Int8Array
  readonly #folds: Int8Array
  readonly #tallies = new Map<number, Tally>()

  constructor(schooling: Schooling) {
    const { rows, random } = schooling
    this.#schooling = schooling
    this.#signs = Int8Array.from(rows, ({ relevant }) => (relevant ? 1 : -1))
    this.#folds = new Int8Array(rows.length).fill(NO_FOLD)
    const order = shuffle(range(rows.length), random).filter((row) => rows[row]!.labelled)
    const byClass = [
      ...order.filter((row) => rows[row]!.relevant),
      ...order.filter((row) => !rows[row]!.relevant),
    ]
    byClass.forEach((row, place) => (this.#folds[row] = place % FOLDS))
  }

  #tallyWithout(fold: number): Tally {
    const { space, rows } = this.#schooling
    let tally = this.#tallies.get(fold)
    if (tally) return tally
    tally = fold === FOLDS ? emptyTally(space) : structuredClone(this.#tallyWithout(FOLDS))
    for (const [row, { text, relevant, labelled }] of rows.entries()) {
      if (fold === FOLDS && labelled) addToTally(tally, text.terms, relevant)
      else if (this.#folds[row] === fold) addToTally(tally, text.terms, relevant, -1)
    }
    this.#tallies.set(fold, tally)
    return tally
  }

  /** Gives each fold's view and lesson. The fold `FOLDS` holds nothing out. */
  #lessons(name: ViewName): (fold: number) => { view: View; lesson: Lesson } {
    const { space, rows, penalty } = this.#schooling
    const signs = this.#signs
    const soFar = this.vote(this.candidates.map(() => 1 / this.candidates.length))
    const margins = soFar.map((output, row) =>
      this.candidates.length > 0 && rows[row]!.labelled ? penalisedMargin(signs[row]! * output, penalty) : 1,
    )
    let shared: { view: View; inputs: Lesson['rows'] } | undefined
    return (fold) => {
      const view = shared?.view ?? makeView(name, space, () => this.#tallyWithout(fold))
      const inputs = shared?.inputs ?? rows.map(({ text }) => inputOf(view, text))
      if (!learnsFromLabels(name)) shared = { view, inputs }
      const costs = Float32Array.from(rows, ({ cost }, row) => (this.#folds[row] === fold ? 0 : cost))
      return { view, lesson: { rows: inputs, width: view.scale.length, signs, margins, costs } }
    }
  }

  /** On the rows of one fold, or of all. */
  #loss(outputs: Float32Array, fold?: number, penalty = squaredHinge): number {
    let loss = 0
    for (let row = 0; row < outputs.length; row++) {
      if (fold === undefined ? this.#folds[row] === NO_FOLD : this.#folds[row] !== fold) continue
      loss += this.#schooling.rows[row]!.cost * penalty(this.#signs[row]! * outputs[row]!)
    }
    return loss
  }

  /** Adds a unit in each fold, and gives up as soon as the held-out loss so far is no better for it. */
  #grown(lessons: readonly Lesson[], fits: readonly Fit[]): Fit[] | undefined {
    const grown: Fit[] = []
    const shortfalls = [0, 0]
    for (const [fold, fit] of fits.entries()) {
      grown.push(growNetwork(lessons[fold]!, fit, this.#schooling.random))
      for (const [index, penalty] of [squaredHinge, mistake].entries()) {
        shortfalls[index]! +=
          this.#loss(grown[fold]!.outputs, fold, penalty) -
          (1 - LEAST_GAIN) * this.#loss(fit.outputs, fold, penalty)
      }
      if (shortfalls.some((shortfall) => shortfall >= 0)) return undefined
    }
    return grown
  }

  train(name: ViewName): void {
    const { random, mostHiddenUnits } = this.#schooling
    const lessonFor = this.#lessons(name)
    const lessons = Array.from({ length: FOLDS }, (_, fold) => lessonFor(fold).lesson)
    let fits = lessons.map((lesson) => startNetwork(lesson, random))
    let hiddenUnits = 0
    for (; hiddenUnits < mostHiddenUnits; hiddenUnits++) {
      const grown = this.#grown(lessons, fits)
      if (!grown) break
      fits = grown
    }
    const heldOut = Float32Array.from(this.#folds, (fold, row) => fits[fold]?.outputs[row] ?? 0)
    this.candidates.push({
      view: name,
      hiddenUnits,
      heldOut,
      finish: finisher(lessonFor, hiddenUnits, random),
    })
  }

  /** The candidates' held-out outputs, weighted and summed. */
  vote(weights: readonly number[]): Float32Array {
    const outputs = new Float32Array(this.#signs.length)
    this.candidates.forEach(({ heldOut }, index) => {
      for (let row = 0; row < outputs.length; row++) outputs[row]! += weights[index]! * heldOut[row]!
    })
    return outputs
  }

  /** Each round gives a vote to the candidate that lowers the held-out loss most. Those with none stay out. */
  select(): number[] {
    const votes = this.candidates.map(() => 0)
    for (let round = 1; round <= SELECTION_ROUNDS; round++) {
      const losses = votes.map((count, index) =>
        this.#loss(this.vote(votes.with(index, count + 1).map((each) => each / round))),
      )
      votes[losses.indexOf(Math.min(...losses))]!++
    }
    return votes.map((count) => count / SELECTION_ROUNDS)
  }
}

/** Outside the class, so that a candidate does not keep its folds' inputs alive. */
function finisher(
  lessonFor: (fold: number) => { view: View; lesson: Lesson },
  hiddenUnits: number,
  random: Random,
): Candidate['finish'] {
  return (weight) => {
    const { view, lesson } = lessonFor(FOLDS)
    let fit = startNetwork(lesson, random)
    for (let unit = 0; unit < hiddenUnits; unit++) fit = growNetwork(lesson, fit, random)
    return { view, network: fit.network, weight }
  }
}
