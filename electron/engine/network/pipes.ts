import { noise } from '@libp2p/noise'
import { tls } from '@libp2p/tls'
import { yamux } from '@libp2p/yamux'
import type { Libp2pOptions } from 'libp2p'

/** In order of preference. Each must be wrapped in the gate. */
export function encrypters(useTls: boolean): NonNullable<Libp2pOptions['connectionEncrypters']> {
  return useTls ? [tls(), noise()] : [noise()]
}

export function muxers(): NonNullable<Libp2pOptions['streamMuxers']> {
  return [yamux({ maxEarlyStreams: 64 })]
}
