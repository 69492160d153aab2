import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { expect, test } from 'vitest'
import { startOn } from './member.ts'
import { Machine, newBridge, newHome } from './namespaces.ts'

const KUBO = process.env.SHELFMATE_KUBO!

/** A DHT server that knows of no other node than `bootstrap`. */
async function startKubo(internet: string, host: string, bootstrap: string[]) {
  const machine = new Machine().plug(internet, `${host}/8`)
  const env = { IPFS_PATH: machine.dir, IPFS_TELEMETRY: 'off' }
  const ipfs = (...args: string[]) =>
    execFileSync('ip', machine.inside(KUBO, ...args), { env: { ...process.env, ...env }, encoding: 'utf8' })
  ipfs('init', '--empty-repo', '--profile', 'test')
  const path = join(machine.dir, 'config')
  const config = JSON.parse(readFileSync(path, 'utf8'))
  Object.assign(config, { Bootstrap: bootstrap, Routing: { Type: 'dhtserver' } })
  config.Addresses.Swarm = [`/ip4/${host}/tcp/4001`]
  writeFileSync(path, JSON.stringify(config))
  const daemon = machine.spawn([KUBO, 'daemon'], env)
  for await (const line of createInterface(daemon.stdout))
    if (line.includes('Daemon is ready'))
      return { ipfs, address: `/ip4/${host}/tcp/4001/p2p/${config.Identity.PeerID}` }
  throw new Error('Kubo ended before it was ready')
}

test("members that have lost each other meet through Kubo's DHT, and only once they turn that on", async () => {
  const internet = newBridge()
  const first = await startKubo(internet, '11.1.0.1', [])
  // Kubo keeps few peers from any one /16.
  const others = await Promise.all(
    [2, 3, 4].map((network) => startKubo(internet, `11.${network}.0.1`, [first.address])),
  )
  const server = new Machine().plug(internet, '11.8.0.1/8')
  const { machine } = newHome(internet, '11.9.0.1/8')
  const toKubo = [server, machine].map((one) => one.count('th dport 4001'))
  const [ann, bo] = await startOn(server, machine)
  await bo.join(ann)

  await ann.stop()
  server.ip('address flush dev eth0')
  server.ip('address add 11.7.0.1/8 dev eth0')
  await ann.start()
  await ann.status('--bootstrap', first.address)
  await bo.status('--bootstrap', others.at(-1)!.address)
  expect(await bo.links()).toEqual(['offline'])
  expect(toKubo.map((count) => count())).toEqual([0, 0])

  for (const member of [ann, bo]) await member.status('--public-dht', 'on')
  await expect.poll(() => bo.links()).toEqual(['direct'])
  const { peerId } = (await bo.run<{ peerId: string }[]>('peers'))[0]!
  const known = [first, ...others].map(({ ipfs }) => ipfs('swarm', 'addrs')).join()
  expect(known).toContain('/ip4/11.7.0.1/')
  expect(known).not.toContain(peerId)
  expect(await Promise.all([ann.stop(), bo.stop()])).toEqual([0, 0])
})
