import { oc, type, type ContractRouterClient } from '@orpc/contract'
import type { Subject } from './common.ts'

/** Where things are on the loopback server. Calls carry `Authorization: Bearer <token>`. */
export const routes = {
  /** POST `{code}` as JSON, from `/#code=...`, and get `{token}`. A code works once. */
  login: '/login',
  /** `hostContract`, by oRPC. */
  host: '/host',
  /** `contract`, by oRPC. */
  api: '/api',
  /** `contract` again, answered by the demo's throwaway engine while it runs. */
  demoApi: '/demo/api',
  /** `/media/<key>`, from `media.open`. The key stands in for the token. */
  media: '/media',
  /** A WebSocket. The client's first message is the token; the server then sends `ChangeNotice`s as JSON. */
  events: '/events',
} as const

export interface ChangeNotice {
  /** Whether the change is in the demo's engine. */
  readonly demo: boolean
  readonly changed: Subject[]
}

export interface HostInfo {
  readonly version: string
  readonly profileDir: string
  /** `only`: this whole process is a demo, with no real profile to go back to. */
  readonly demo: 'off' | 'running' | 'only'
}

/** What belongs to the process around the engine. */
export const hostContract = {
  info: oc.output(type<HostInfo>()),
  loginUrl: oc.output(type<{ ui: string }>()),
  /** Returns once the demo's peers are up and `routes.demoApi` answers. */
  startDemo: oc.output(type<void>()),
  /** Stops the demo and deletes its profiles and files. */
  stopDemo: oc.output(type<void>()),
}

export type HostApi = ContractRouterClient<typeof hostContract>
