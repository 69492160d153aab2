import { ORPCError, ValidationError, type AnyRouter } from '@orpc/server'
import { RPCHandler } from '@orpc/server/fastify'
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify'
import type { Logger } from 'pino'

export type RpcRoute = (request: FastifyRequest, reply: FastifyReply) => Promise<void>

// The contract's own messages are sentences for the user. Zod's are not, and need the field's name.
function describeIssue({ message, path = [] }: ValidationError['issues'][number]): string {
  if (message.endsWith('.')) return message
  const field = path.map((step) => String(typeof step === 'object' ? step.key : step)).join('.')
  return `${field === '' ? 'The input' : `"${field}"`} is not valid (${message}).`
}

function nameTheCause(error: unknown): never {
  if (error instanceof ORPCError && error.code === 'BAD_REQUEST' && error.cause instanceof ValidationError) {
    throw new ORPCError('BAD_REQUEST', { message: error.cause.issues.map(describeIssue).join(' ') })
  }
  throw error
}

/** Answers `router` below `prefix`. A call has no deadline; its signal aborts when the client goes away. */
export function rpcRoute(prefix: `/${string}`, router: AnyRouter): RpcRoute {
  const handler = new RPCHandler(router, { clientInterceptors: [(call) => call.next().catch(nameTheCause)] })
  return async (request, reply) => {
    const { matched } = await handler.handle(request, reply, { prefix, context: {} })
    if (matched) return
    throw new ORPCError('NOT_FOUND', {
      message: 'The running Shelfmate does not know this call. If you have just updated it, restart it.',
    })
  }
}

/** Gives the server's own refusals the shape of oRPC's, so that clients read one kind of error. */
export function sendError(error: FastifyError, reply: FastifyReply, log: Logger): void {
  const status = error instanceof ORPCError ? error.status : (error.statusCode ?? 500)
  if (status >= 500) log.error({ err: error }, 'A request failed')
  const message = status >= 500 ? "Something went wrong. The profile's log has the details." : error.message
  reply.status(status).send({ json: new ORPCError(error.code, { status, message }).toJSON() })
}
