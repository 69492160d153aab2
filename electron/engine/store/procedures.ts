import type { AnyContractRouter } from '@orpc/contract'
import { implement, type Router } from '@orpc/server'
import { contract } from '../../../shared/api/contract.ts'

/** Each part builds its table of handlers from this. */
export const procedures = implement(contract)

export type Handlers<Contract extends AnyContractRouter> = Router<Contract, Record<never, never>>
