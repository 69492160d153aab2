import { expect, test } from 'vitest'
import { circleOf, Peer } from '../../testing/engines.ts'
import { moveToAnotherPort } from '../testing/peers.ts'
import { MAX_ANNOUNCED_KEYS, MAX_PROVIDERS, ProviderRecords } from './records.ts'

test('in a small circle every provider is found at once, and nothing is published', async () => {
  const [ann, bo, cy] = await circleOf('Ann', 'Bo', 'Cy')
  bo.circle.dht.announce('topics', ['birds'])
  cy.circle.dht.announce('topics', ['birds', 'bees'])

  const found = await ann.circle.dht.findProviders('birds', { enough: 5 })
  expect(found.toSorted()).toEqual([bo.circle.peerId, cy.circle.peerId].toSorted())
  expect(await ann.circle.dht.findProviders('wasps')).toEqual([])

  cy.circle.dht.announce('topics', ['birds'])
  await cy.circle.dht.settled()
  expect(await ann.circle.dht.findProviders('bees')).toEqual([])
  expect((await ann.circle.dht.size()).records).toBe(0)
})

test('a peer announces and stores a bounded number of keys', async () => {
  const [ann] = await circleOf('Ann')
  const keys = Array.from({ length: MAX_ANNOUNCED_KEYS + 10 }, (_, index) => `key ${index}`)
  ann.circle.dht.announce('some', keys.slice(0, MAX_ANNOUNCED_KEYS))
  expect(() => ann.circle.dht.announce('more', ['one more'])).toThrow(/up to 128/)

  const records = new ProviderRecords(ann.parts.core.store, ann.circle.number)
  for (const key of keys) records.add(key, 'greedy')
  expect(records.count()).toBe(MAX_ANNOUNCED_KEYS)
  for (const peerId of keys) records.add('popular', peerId)
  expect(records.providersOf('popular')).toHaveLength(MAX_PROVIDERS)
})

test('a circle larger than the cap finds keys and moved members, also with a third of it gone', async () => {
  const CAP = 5
  const peers = await Promise.all(Array.from({ length: 15 }, (_, index) => Peer.start(`Peer ${index}`)))
  for (const peer of peers) await peer.api.circles.configure({ maxConnections: CAP })
  const [founder, seeker, holder] = peers as [Peer, Peer, Peer]
  await founder.api.circles.create({ name: 'Large' })
  for (const peer of peers.slice(1)) await peer.join(founder)
  holder.circle.dht.announce('items', ['rare'])
  for (const peer of peers) await peer.circle.dht.settled()
  await holder.circle.dht.settled({ again: true })
  await expect
    .poll(() => Math.max(...peers.map(({ circle }) => circle.node.getConnections().length)))
    .toBeLessThanOrEqual(CAP)

  const { peerId } = holder.circle
  const contacted = new Set<string>()
  seeker.circle.on('contacted', (other, protocol) => protocol.includes('/kad/') && contacted.add(other))
  expect(await seeker.circle.dht.findProviders('rare')).toEqual([peerId])
  expect(contacted.size).toBeLessThan(peers.length / 2)

  await seeker.stop()
  await moveToAnotherPort(holder)
  await expect.poll(() => holder.circle.onlinePeers().length).toBeGreaterThan(0)
  holder.circle.dht.announce('items', ['rare'])
  await holder.circle.dht.settled({ again: true })
  await Promise.all(peers.slice(-5).map((peer) => peer.stop()))
  // On a new port, so that the holder cannot be the one who dials.
  await moveToAnotherPort(seeker)
  await expect.poll(() => seeker.circle.onlinePeers().length).toBeGreaterThan(0)
  expect(await seeker.circle.dht.findProviders('rare')).toEqual([peerId])
  expect(await seeker.circle.reach(peerId)).toBe(true)
})

test('a member whose remembered address is stale is reached through a lookup', async () => {
  const [ann, bo] = await circleOf('Ann', 'Bo', 'Cy')
  const { peerId } = bo.circle
  bo.circle.members.left(ann.circle.peerId)
  ann.circle.members.met({ peerId, name: 'Bo', addresses: [] })
  ann.circle.wires.cut(peerId)

  expect(await ann.circle.reach(peerId, undefined, ann.circle.dht.addressesOf(peerId))).toBe(false)
  expect(await ann.circle.reach(peerId)).toBe(true)
})
