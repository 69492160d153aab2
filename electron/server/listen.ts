import type { FastifyInstance } from 'fastify'
import { codeOf, UserError } from '../../shared/errors.ts'
import { LOOPBACK } from './access.ts'

const REFUSALS: Record<string, string> = {
  EADDRINUSE: 'is taken by another program',
  EACCES: 'is not one that this user may open',
}

async function listenOn(server: FastifyInstance, port: number): Promise<void> {
  try {
    await server.listen({ host: LOOPBACK, port })
  } catch (cause) {
    const refusal = REFUSALS[codeOf(cause) ?? '']
    if (refusal === undefined) throw cause
    throw new UserError(`Port ${port} ${refusal}. Choose another with --ui-port, or 0 for any free one.`, {
      cause,
    })
  }
}

/** With no port asked for, the last one comes first, so that a page left open finds the node again. */
export function listen(server: FastifyInstance, asked = 0, last = 0): Promise<void> {
  return asked === 0 ? listenOn(server, last).catch(() => listenOn(server, 0)) : listenOn(server, asked)
}
