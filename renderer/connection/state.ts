import { create } from 'zustand'
import type { HostInfo } from '../../shared/api/host.ts'

interface Connection {
  /** `lost`: the engine does not answer, and the page keeps trying. */
  readonly status: 'connecting' | 'connected' | 'lost' | 'logged-out'
  readonly host?: HostInfo
}

export const useConnection = create<Connection>(() => ({ status: 'connecting' }))

export function inDemo({ host }: Connection = useConnection.getState()): boolean {
  return host !== undefined && host.demo !== 'off'
}
