import { ORPCError } from '@orpc/server'
import type { FastifyReply, FastifyRequest } from 'fastify'
import { isSameSecret, LOOPBACK } from './access.ts'

type Guard = (request: FastifyRequest, reply: FastifyReply) => Promise<void>

const SECURITY_HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    // Mantine sets its theme and sizes through inline styles.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "media-src 'self'",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'cache-control': 'no-store',
}

/** Any web page can aim requests at loopback: directly (Origin shows it) or under its own DNS name (Host does). */
export const ownOriginOnly: Guard = async ({ headers: { host, origin }, socket }, reply) => {
  reply.headers(SECURITY_HEADERS)
  // Through URL, because browsers leave port 80 out.
  const ownHosts = [LOOPBACK, 'localhost'].map((name) => new URL(`http://${name}:${socket.localPort}`).host)
  if (!ownHosts.includes(host ?? '')) {
    throw new ORPCError('FORBIDDEN', {
      message: `Shelfmate answers only as ${ownHosts.join(' or ')}. A forwarded port must keep its number.`,
    })
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new ORPCError('FORBIDDEN', { message: 'Shelfmate does not answer pages from other sites.' })
  }
}

export function tokenHoldersOnly(token: string): Guard {
  return async ({ headers }) => {
    if (isSameSecret(headers.authorization ?? '', `Bearer ${token}`)) return
    throw new ORPCError('UNAUTHORIZED', {
      message: 'You are not logged in. Run "shelfmate ui" for a log-in link.',
    })
  }
}
