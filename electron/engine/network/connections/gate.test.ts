import { createHmac, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { generateKeyPair } from '@libp2p/crypto/keys'
import type { ConnectionEncrypter, MessageStream, SecuredConnection } from '@libp2p/interface'
import { peerIdFromPrivateKey } from '@libp2p/peer-id'
import { tcp } from '@libp2p/tcp'
import { createLibp2p } from 'libp2p'
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { formatInvite, parseInvite } from '../../../../shared/links.ts'
import { circleOf, Peer } from '../../testing/engines.ts'
import { dhtProtocol } from '../dht/keys.ts'
import { encrypters, muxers } from '../libp2p/node.ts'
import { helloProtocol } from '../membership/presence.ts'
import { decodeMessage } from '../rpc/messages.ts'
import { addressOf, namesOf, outsider, secretInviteOf } from '../testing/peers.ts'
import { answerField, framed, openingField } from './gate-messages.ts'

function greeting(secret: Uint8Array, dialler: string, listener: string, role = 'dialler') {
  const proof = createHmac('sha256', secret).update(`shelfmate gate ${role} ${dialler} ${listener}`).digest()
  return Buffer.concat([
    Buffer.of(1, 2),
    framed(openingField, { proof, envelope: null, hasNotice: false, claim: null }),
  ])
}

function answer(message: Parameters<typeof answerField.parse>[0]) {
  return Buffer.concat([Buffer.of(255, 2), framed(answerField, message)])
}

const REFUSED = [...answer({ verdict: 'refused', cause: 'secret', notice: null })]

/** Finishes the encrypter's handshake, sends `says`, and keeps every byte that comes back until the end or `enough`. */
async function stranger(useTls: boolean, says: (self: string) => Uint8Array, enough = Infinity) {
  const privateKey = await generateKeyPair('Ed25519')
  const self = peerIdFromPrivateKey(privateKey).toString()
  const heard = Promise.withResolvers<number[]>()
  const talk = async ({ connection }: SecuredConnection<unknown>): Promise<never> => {
    const bytes: number[] = []
    connection.addEventListener('message', ({ data }) => {
      if (bytes.push(...data.subarray()) >= enough) connection.abort(new Error('Enough'))
    })
    connection.send(says(self))
    await once(connection as MessageStream & EventTarget, 'close')
    heard.resolve(bytes)
    throw new Error('Done')
  }
  const node = await createLibp2p({
    privateKey,
    addresses: { listen: ['/ip4/127.0.0.1/tcp/0'] },
    transports: [tcp()],
    streamMuxers: muxers(),
    connectionEncrypters: encrypters(useTls).map((create) => (components): ConnectionEncrypter => {
      const inner = create(components)
      return {
        protocol: inner.protocol,
        secureOutbound: async (wire, options) => talk(await inner.secureOutbound(wire, options)),
        secureInbound: async (wire, options) => talk(await inner.secureInbound(wire, options)),
      }
    }),
  })
  onTestFinished(async () => node.stop())
  return { node, self, heard: heard.promise }
}

describe.each(['tls', 'noise'] as const)('on %s', (encryption) => {
  const useTls = encryption === 'tls'
  beforeEach(() => void vi.stubEnv('SHELFMATE_NOISE_ONLY', useTls ? '0' : '1'))
  afterEach(() => void vi.unstubAllEnvs())

  test('a peer with the address but not the secret gets a bare refusal, whatever it says', async () => {
    const [ann, bo] = await circleOf('Ann', 'Bo')
    expect(ann.circle.node.getConnections()[0]?.encryption).toContain(encryption)
    const { peerId, row } = ann.circle
    const knock = async (says: (self: string) => Uint8Array, enough?: number) => {
      const { node, heard } = await stranger(useTls, says, enough)
      await expect(node.dial(addressOf(ann))).rejects.toThrow('Done')
      return heard
    }

    expect(await knock((self) => greeting(randomBytes(32), self, peerId))).toEqual(REFUSED)
    // A member's own proof, and the listener's, are of no use to anyone else.
    expect(await knock(() => greeting(row.secret, bo.circle.peerId, peerId))).toEqual(REFUSED)
    expect(await knock((self) => greeting(row.secret, self, peerId, 'listener'))).toEqual(REFUSED)
    expect(await knock(() => Buffer.concat([Buffer.of(1, 2), Buffer.alloc(500, 1)]))).toEqual([])
    expect(await knock(() => Buffer.alloc(100, 9))).toEqual([])
    const admitted = Buffer.from(await knock((self) => greeting(row.secret, self, peerId), 33))
    expect(decodeMessage(answerField, admitted.subarray(4, 4 + admitted.readUInt16BE(2)))).toMatchObject({
      verdict: 'admitted',
    })
    expect(await namesOf(ann)).toEqual(['Bo'])
  })

  test('a stock libp2p node opens no protocol, the DHT and the relay included', async () => {
    const [ann] = await circleOf('Ann')
    const node = await outsider(encryption)
    const connections = vi.fn()
    ann.circle.node.addEventListener('connection:open', connections)

    expect(ann.circle.node.getProtocols()).toContain(dhtProtocol(ann.circle.id))
    for (const protocol of [
      helloProtocol.id,
      dhtProtocol(ann.circle.id),
      '/libp2p/circuit/relay/0.2.0/hop',
    ]) {
      const signal = AbortSignal.timeout(5000)
      await expect(node.dialProtocol(addressOf(ann), protocol, { signal })).rejects.toThrow()
    }
    expect(connections).not.toHaveBeenCalled()
    for (const { protocols } of await node.peerStore.all()) expect(protocols).toEqual([])
  })

  test('a stranger that is dialled gets a proof and no more, and cannot pass by saying yes', async () => {
    const [ann] = await circleOf('Ann')
    const { node, self, heard } = await stranger(useTls, () =>
      answer({ verdict: 'admitted', proof: randomBytes(32) }),
    )
    const at = node.getMultiaddrs().map((address) => address.toString().replace(/\/p2p.*/, ''))

    expect(await ann.circle.reach(self, undefined, at)).toBe(false)
    expect(await heard).toEqual([...greeting(ann.circle.row.secret, ann.circle.peerId, self)])
    expect(await namesOf(ann)).toEqual([])
  })

  test("a member of one of the user's circles is a stranger to the other", async () => {
    const [ann, bo] = await circleOf('Ann', 'Bo')
    const shared = ann.circle
    await ann.api.circles.create({ name: 'Private' })
    await ann.share('Diary', { 'secret-plans.txt': 'words' })
    ann.circle.dht.announce('topics', ['plans'])
    const other = ann.circle
    expect(other.peerId).not.toBe(shared.peerId)

    expect(await bo.circle.reach(other.peerId, undefined, other.addresses())).toBe(false)
    const guessed = secretInviteOf(ann, shared.secrets.current)
    const cy = await Peer.start('Cy')
    await expect(cy.api.circles.join(guessed)).rejects.toThrow(/was refused/)
    expect(JSON.stringify(await bo.search('plans'))).not.toContain('secret-plans')
    expect(await bo.shelfPaths(shared.peerId)).toEqual([])
    expect(await bo.circle.dht.findProviders('plans')).toEqual([])
    expect(await bo.circle.dht.findPeer(other.peerId)).toBe(false)
    expect(bo.circle.members.list().map(({ peerId }) => peerId)).toEqual([shared.peerId])
    expect(other.members.list()).toEqual([])
  })
})

test.each([
  { refusal: 'older', dials: Buffer.concat([Buffer.of(1, 0), randomBytes(32)]), answers: Buffer.of(0) },
  { refusal: 'newer', dials: Buffer.of(1, 3), answers: Buffer.of(255, 3) },
])(
  'a member whose gate is $refusal is shown so, whoever dials, and so is a join',
  async ({ refusal, dials, answers }) => {
    const [[ann], bo] = await Promise.all([circleOf('Ann'), Peer.start('Bo')])
    const [dialler, listener] = [await stranger(true, () => dials), await stranger(true, () => answers)]
    const addresses = listener.node
      .getMultiaddrs()
      .map((address) => address.toString().replace(/\/p2p.*/, ''))
    const members = [{ peerId: listener.self, addresses }]
    ann.circle.members.heardOf(
      [...members, { peerId: dialler.self, addresses: [] }].map((one) => ({ ...one, name: '' })),
    )

    await expect(dialler.node.dial(addressOf(ann))).rejects.toThrow('Done')
    expect(await dialler.heard).toEqual([255, 2])
    expect(await ann.circle.reach(listener.self, undefined, addresses)).toBe(false)
    await expect.poll(() => ann.api.circles.peers({})).toMatchObject([{ refusal }, { refusal }])
    expect((await ann.api.circles.status({})).trouble).toBe(refusal)

    const invite = formatInvite({ ...parseInvite((await ann.api.circles.invite({})).invite), members })
    await expect(bo.api.circles.join({ invite })).rejects.toThrow(`${refusal} version of Shelfmate`)
  },
)

test('a member whose greeting is not understood is shown as newer, until this app starts again', async () => {
  const [ann, bo] = await circleOf('Ann', 'Bo')
  await bo.circle.node.unhandle(helloProtocol.id)
  bo.circle.isLeaving = true
  // A request that is under way dials again at once, so that one cut may pass unseen.
  const afterCut = () => {
    if (ann.circle.isOnline(bo.circle.peerId)) ann.circle.monitor.abort()
    return ann.api.circles.peers({})
  }
  await expect.poll(afterCut).toMatchObject([{ online: false, refusal: 'newer' }])

  await bo.stop()
  await ann.restart()
  expect(await ann.api.circles.peers({})).toMatchObject([{ refusal: null }])
})
