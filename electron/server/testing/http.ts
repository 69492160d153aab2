import { once } from 'node:events'
import { createServer, request, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { routes } from '../../../shared/api/host.ts'

/** Unlike fetch, sends any header and any path as given. With a body it is a POST. */
export async function ask(origin: string, path: string, headers: OutgoingHttpHeaders = {}, body?: unknown) {
  const post = { method: 'POST', headers: { 'content-type': 'application/json', ...headers } }
  const sent = request(origin, { path, headers, agent: false, ...(body === undefined ? {} : post) })
  const [response] = (await once(sent.end(JSON.stringify(body)), 'response')) as [IncomingMessage]
  return { status: response.statusCode, headers: response.headers, body: await text(response) }
}

export function logIn(loginUrl: string) {
  const { origin, hash } = new URL(loginUrl)
  return ask(origin, routes.login, { origin }, { code: new URLSearchParams(hash.slice(1)).get('code') })
}

/** Some other program on a loopback port, until the test ends. It says yes to everything, and notes what it hears. */
export async function occupyPort(port = 0) {
  const heard: string[] = []
  const server = createServer((incoming, response) => {
    void text(incoming).then((body) => {
      heard.push([incoming.url, ...incoming.rawHeaders, body].join(' '))
      response.end('{}')
    })
  })
  await once(server.listen(port, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return { port: (server.address() as AddressInfo).port, heard }
}
