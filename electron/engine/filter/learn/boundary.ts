import type { Boundary } from '../judge.ts'
import { mean, quantile, sigmoid } from './sparse.ts'

/** Fewer waiting texts say too little about what the filter will meet. */
export const LEAST_POOL = 30
/** Least-sure labels lie on both sides of zero, and so pin the boundary there. */
const USUAL_THRESHOLD = -0.05
/** F1 is smoothed over this much output, so that no single text decides the threshold. */
const BLUR = 0.08
const THRESHOLDS = Array.from({ length: 71 }, (_, step) => -0.6 + 0.02 * step)
/** The log-odds of a typical relevant example. */
const TYPICAL_MARGIN = 3.5

/** The ensemble's outputs on what is known. */
export interface Outputs {
  /** Held out. */
  readonly yes: Float32Array
  readonly no: Float32Array
  /** The mean over the relevant examples and keywords that it learnt from. */
  readonly learnt: number
  readonly pool: Float32Array
  /** On a text with nothing in it. */
  readonly blank: number
}

function between(from: number, to: number, share: number): number {
  return from + share * (to - from)
}

/** How many outputs pass a threshold, those near it counting in part. */
function passing(outputs: Float32Array, threshold: number): number {
  let count = 0
  for (const output of outputs) count += sigmoid((output - threshold) / BLUR)
  return count
}

function bestThreshold(merit: (threshold: number) => number): number {
  const merits = THRESHOLDS.map(merit)
  return THRESHOLDS[merits.indexOf(Math.max(...merits))]!
}

export function bestF1Threshold(yes: Float32Array, no: Float32Array): number {
  return bestThreshold((threshold) => {
    const found = passing(yes, threshold)
    return found / (yes.length + found + passing(no, threshold))
  })
}

/**
 * Recall² over the share of the pool that passes is proportional to precision times recall (Lee and Liu, 2003).
 * It needs no negative label, so it holds when the labels have far more yes in them than the pool has.
 */
function bestOnPool({ yes, pool }: Outputs): number {
  const sorted = pool.toSorted()
  let below = 0
  const best = bestThreshold((threshold) => {
    while (below < sorted.length && sorted[below]! <= threshold) below++
    return passing(yes, threshold) ** 2 / (1.003 - below / sorted.length)
  })
  return Math.min(best, between(quantile(sorted, 0.25), mean(yes), 0.75))
}

/** With nothing to hold out on one side: part of the way from ordinary text up to the relevant examples. */
function oneSided({ yes, no, learnt, pool, blank }: Outputs): number {
  // The more examples there are, the more a new one resembles them.
  const known = Math.max(1, yes.length)
  if (pool.length >= LEAST_POOL)
    return between(quantile(pool, 0.25), learnt, (0.85 * (known + 0.7)) / (known + 3.7))
  return between(Math.max(blank, ...no.subarray(0, 1000)), learnt, (0.55 * known) / (known + 4))
}

function thresholdOf(outputs: Outputs, trust: number): number {
  const { yes, no, pool } = outputs
  if (yes.length < 2 || no.length === 0) return oneSided(outputs)
  const tested = trust > 0 ? bestF1Threshold(yes, no) : 0
  if (pool.length < LEAST_POOL) return between(between(mean(no), mean(yes), 0.6), tested, trust)
  return Math.max(between(USUAL_THRESHOLD, Math.max(tested, -0.25), trust), bestOnPool(outputs))
}

/** `trust` is how far cross-validation can be believed, from 0 to 1. */
export function findBoundary(outputs: Outputs, trust: number): Boundary {
  const threshold = thresholdOf(outputs, trust)
  return { threshold, slope: TYPICAL_MARGIN / Math.max(0.2, outputs.learnt - threshold) }
}
