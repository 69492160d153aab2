import { createORPCClient } from '@orpc/client'
import { RPCLink } from '@orpc/client/fetch'
import type { Api } from '../../shared/api/contract.ts'
import { routes, type HostApi } from '../../shared/api/host.ts'
import { UserError } from '../../shared/errors.ts'
import { token } from './login.ts'
import { inDemo } from './state.ts'

async function send(request: Request): Promise<Response> {
  try {
    return await fetch(request, { credentials: 'omit' })
  } catch (cause) {
    throw new UserError('Shelfmate is not answering. Check that it is still running.', { cause })
  }
}

function linkTo(route: () => string): RPCLink<object> {
  return new RPCLink({
    url: () => location.origin + route(),
    headers: () => ({ authorization: `Bearer ${token()}` }),
    fetch: send,
  })
}

/** The user's engine, or the demo's while that runs. */
export const api: Api = createORPCClient(linkTo(() => (inDemo() ? routes.demoApi : routes.api)))

export const hostApi: HostApi = createORPCClient(linkTo(() => routes.host))
