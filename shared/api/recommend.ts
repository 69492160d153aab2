import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { LinkedItem } from '../items.ts'
import { inCircle, linkInput } from './common.ts'

export interface Recommendation extends LinkedItem {
  readonly score: number
  /** Names of the user's own items that led here, strongest first. */
  readonly because: string[]
  /** How many members are known to have taken it. */
  readonly takenBy: number
  /** Whether a member who holds it is online. */
  readonly available: boolean
}

const limited = inCircle.extend({ limit: z.int().min(1).max(500).default(50) })

export const recommendContract = {
  /** From stored buddy tables, best first. Sends nothing to anyone. */
  list: oc.input(limited).output(type<Recommendation[]>()),
  /** Syncs the buddy tables of the cart's items with their holders. */
  refresh: oc.input(inCircle).output(type<void>()),
  /** An item's buddy table: what is most often taken with it. */
  buddies: oc.input(z.object({ link: linkInput })).output(type<Recommendation[]>()),
  /** Exactly what the user's card in this circle says now. */
  card: oc.input(inCircle).output(type<{ version: number; items: LinkedItem[] }>()),
}
