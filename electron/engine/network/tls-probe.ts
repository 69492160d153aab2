import { generateKeyPair } from '@libp2p/crypto/keys'
import { defaultLogger } from '@libp2p/logger'
import type { ConnectionEncrypter, Upgrader } from '@libp2p/interface'
import { tls } from '@libp2p/tls'
import { multiaddrConnectionPair } from '@libp2p/utils'

async function encrypter(): Promise<ConnectionEncrypter> {
  return tls()({
    privateKey: await generateKeyPair('Ed25519'),
    logger: defaultLogger(),
    upgrader: { getStreamMuxers: () => new Map() } as Upgrader,
  })
}

/** Tries one handshake in memory. Electron's TLS library is not Node's, and libp2p's certificates may not suit it. */
export async function tlsWorks(): Promise<boolean> {
  const [outbound, inbound] = multiaddrConnectionPair()
  const options = { signal: AbortSignal.timeout(5000) }
  try {
    const [dialler, listener] = await Promise.all([encrypter(), encrypter()])
    await Promise.all([dialler.secureOutbound(outbound, options), listener.secureInbound(inbound, options)])
    return true
  } catch {
    return false
  } finally {
    for (const end of [outbound, inbound]) end.abort(new Error('The probe is over'))
  }
}
