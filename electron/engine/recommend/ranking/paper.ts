import { buddyTables, byCount } from './buddy-table.ts'
import type { Rank } from './matrix.ts'

/** Only the tables of this many of the newest items are read, which bounds the work. */
const MAX_TABLES = 100

interface Variant {
  /** The N of the paper's top-N. */
  readonly tableSize: number
  /** Eq. 24's ∂, as a number of cards. Without it, a table that lacks the item adds nothing, as in eq. 25. */
  readonly absent?: number
  readonly prior: boolean
}

/** Equations 24 and 25 of Wang, Reinders, Lagendijk and Pouwelse, with the cards held standing for all M carts. */
export function paperRanker({ tableSize, absent, prior }: Variant): Rank {
  return (matrix, query) => {
    const tableOf = buddyTables(matrix, byCount)
    const profile = [...query.keys()].slice(0, MAX_TABLES)
    const evidence = new Float64Array(matrix.width)
    const tablesWithIt = new Int32Array(matrix.width)
    for (const own of profile) {
      for (const { column, together } of tableOf(own, tableSize)) {
        evidence[column]! += Math.log(together / matrix.counts[column]!)
        tablesWithIt[column]!++
      }
    }
    return evidence.map((sum, column) => {
      const [found, takenBy] = [tablesWithIt[column]!, matrix.counts[column]!]
      if (found === 0) return -Infinity
      const defaults = absent === undefined ? 0 : (profile.length - found) * Math.log(absent / takenBy)
      return sum + defaults + (prior ? Math.log(takenBy / matrix.rows.length) : 0)
    })
  }
}
