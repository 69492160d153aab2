import type { publishedContract } from '../../../../shared/api/published.ts'
import type { Filter } from '../../filter/index.ts'
import type { Circles, CircleService } from '../../network/circles.ts'
import type { Core } from '../../store/core.ts'
import type { Handlers } from '../../store/procedures.ts'

export interface TopicExchange {
  readonly api: Handlers<typeof publishedContract>
  readonly service: CircleService
}

export function createTopicExchange(_parts: { core: Core; circles: Circles; filter: Filter }): TopicExchange {
  return { api: {}, service: { attach: () => {} } }
}
