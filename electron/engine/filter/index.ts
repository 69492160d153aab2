import type { topicsContract } from '../../../shared/api/topics.ts'
import type { Core } from '../store/core.ts'
import type { Handlers } from '../store/procedures.ts'

export interface Filter {
  readonly api: Handlers<typeof topicsContract>
  stop(): Promise<void>
}

export function createFilter(_parts: { core: Core; localOnly: boolean }): Filter {
  return { api: {}, stop: () => Promise.resolve() }
}
