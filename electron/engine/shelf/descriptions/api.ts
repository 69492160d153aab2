import type { descriptionsContract } from '../../../../shared/api/descriptions.ts'
import { procedures, type Handlers } from '../../lib/procedures.ts'
import type { Circles } from '../../network/index.ts'
import type { Descriptions } from './descriptions.ts'

export function descriptionsApi(
  circles: Circles,
  descriptions: Descriptions,
): Handlers<typeof descriptionsContract> {
  const api = procedures.descriptions
  return {
    status: api.status.handler(() => descriptions.status),
    finished: api.finished.handler(({ signal }) => descriptions.idle(signal)),
    failures: api.failures.handler(({ input: { circle, ...page } }) =>
      descriptions.failures(circles.resolve(circle).number, page),
    ),
    retry: api.retry.handler(() => descriptions.retryFailed()),
  }
}
