import { createServer, type AddressInfo } from 'node:net'
import { codeOf, messageOf, UserError } from '../../../shared/errors.ts'

/** Checks that a port can be listened on and returns it; 0 finds a free one. */
export function probePort(host: string, port: number): Promise<number> {
  return new Promise((resolve, reject) => {
    const server = createServer((socket) => socket.destroy())
    server.once('error', (cause) => {
      const reason = codeOf(cause) === 'EADDRINUSE' ? 'it is already in use' : messageOf(cause)
      reject(
        new UserError(`Cannot listen on port ${port}: ${reason}. Choose another with --port.`, { cause }),
      )
    })
    server.listen({ host, port }, () => {
      const found = (server.address() as AddressInfo).port
      server.close(() => resolve(found))
    })
  })
}
