import { implement, ORPCError, type AnyRouter } from '@orpc/server'
import { hostContract } from '../../shared/api/host.ts'
import { messageOf } from '../../shared/errors.ts'
import type { DemoSlot } from './demo-slot.ts'

interface HostParts {
  readonly version: string
  readonly profileDir: string
  readonly demo: DemoSlot
  readonly loginUrl: () => string
}

function failWith(lead: string): (cause: unknown) => never {
  return (cause) => {
    throw new ORPCError('CONFLICT', { message: `${lead} ${messageOf(cause)}`, cause })
  }
}

export function hostRouter({ version, profileDir, demo, loginUrl }: HostParts): AnyRouter {
  const host = implement(hostContract)
  return host.router({
    info: host.info.handler(() => ({ version, profileDir, demo: demo.state })),
    loginUrl: host.loginUrl.handler(() => ({ ui: loginUrl() })),
    startDemo: host.startDemo.handler(() => demo.start().catch(failWith('The demo could not start.'))),
    stopDemo: host.stopDemo.handler(() => demo.stop().catch(failWith('The demo could not stop.'))),
  })
}
