import { multiaddr, type Multiaddr } from '@multiformats/multiaddr'
import { MAX_MEMBER_ADDRESSES } from '../../../shared/links.ts'

const TCP_ADDRESS = /^\/(?:ip[46]|dns[46]?)\/[^/]+\/tcp\/\d+(?:\/p2p\/\w+)?$/

function isLoopback(address: string): boolean {
  return /^\/(?:ip4\/127\.|ip6\/::1\/)/.test(address)
}

/** Peers choose the addresses that we dial, so only TCP is allowed: never a socket file on this machine. */
export function mayDial(address: string, localOnly: boolean): boolean {
  return TCP_ADDRESS.test(address) && (!localOnly || isLoopback(address))
}

/** Addresses as they are stored and passed on: no peer id, and those that work from other machines first. */
export function bareAddresses(addresses: Multiaddr[]): string[] {
  return [...new Set(addresses.map((address) => address.toString().replace(/\/p2p\/\w+$/, '')))]
    .toSorted((a, b) => Number(isLoopback(a)) - Number(isLoopback(b)))
    .slice(0, MAX_MEMBER_ADDRESSES)
}

export function dialableAddresses(peerId: string, addresses: string[], localOnly: boolean): Multiaddr[] {
  return addresses.flatMap((address) => {
    try {
      return mayDial(address, localOnly) ? [multiaddr(`${address}/p2p/${peerId}`)] : []
    } catch {
      return []
    }
  })
}
