import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createORPCClient } from '@orpc/client'
import { RPCLink } from '@orpc/client/fetch'
import { onTestFinished } from 'vitest'
import type { Api } from '../../../shared/api/contract.ts'
import { routes, type ChangeNotice, type HostApi } from '../../../shared/api/host.ts'
import { startHost, type Host, type HostOptions } from '../index.ts'
import { logIn } from './http.ts'

export const PAGE = '<!doctype html><title>Shelfmate</title>'

/** Options for a host on a new profile, which is deleted when the test ends. */
export function newOptions(): HostOptions {
  const dir = mkdtempSync(join(tmpdir(), 'shelfmate-host-'))
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }))
  const rendererDir = join(dir, 'renderer')
  mkdirSync(rendererDir)
  writeFileSync(join(rendererDir, 'index.html'), PAGE)
  const downloadsDir = join(dir, 'downloads')
  return { profileDir: join(dir, 'profile'), downloadsDir, rendererDir, localOnly: true, version: '1.2.3' }
}

/** Logs in as a page does. The host stops when the test ends. */
export async function visit(host: Host) {
  onTestFinished(() => host.stop())
  const { token } = JSON.parse((await logIn(host.loginUrl())).body) as { token: string }
  const headers = { authorization: `Bearer ${token}` }
  const link = (route: string) => new RPCLink({ url: host.origin + route, headers })
  return {
    ...host,
    token,
    headers,
    api: createORPCClient<Api>(link(routes.api)),
    demoApi: createORPCClient<Api>(link(routes.demoApi)),
    hostApi: createORPCClient<HostApi>(link(routes.host)),
  }
}

export async function runningHost(options = newOptions()) {
  return visit(await startHost(options))
}

export async function listenTo(origin: string, firstMessage?: string) {
  const socket = new WebSocket(origin + routes.events)
  const notices: ChangeNotice[] = []
  socket.addEventListener('message', ({ data }) => notices.push(JSON.parse(data)))
  const closed = once(socket, 'close').then(([event]) => event.code as number)
  await once(socket, 'open')
  if (firstMessage !== undefined) socket.send(firstMessage)
  return { notices, closed }
}
