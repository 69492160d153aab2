import { randomBytes } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { test } from 'vitest'
import { Member, startOn } from './member.ts'
import { Machine, newBridge, newHome } from './namespaces.ts'

const MULTICAST = '224.0.0.0/4'

async function sharedFile(member: Member, bytes: number) {
  const [path, content] = [join(member.machine.dir, `${bytes}.bin`), randomBytes(bytes)]
  writeFileSync(path, content)
  const { link } = await member.run<{ link: string }>('share', path)
  return async (taker: Member) =>
    readFileSync((await taker.run<{ path: string }>('get', link)).path).equals(content)
}

test.concurrent('members on one bridge find each other by mDNS, and contact nothing beyond it', async ({
  expect,
}) => {
  const lan = newBridge()
  const machines = [2, 3].map((host) => new Machine().plug(lan, `10.1.0.${host}/16`, { gateway: '10.1.0.1' }))
  const outside = machines.map((machine) => machine.count(`ip daddr != { 10.1.0.0/16, ${MULTICAST} }`))
  const asked = machines[0]!.count('th dport 5353')
  const [ann, bo] = await startOn(machines[0]!, machines[1]!)
  await bo.join(ann)
  expect((await ann.status()).reach).toBe('network')

  // Both at once, so that no remembered address is of any use.
  for (const [index, machine] of machines.entries()) {
    machine.ip('address flush dev eth0')
    machine.ip(`address add 10.1.7.${index + 2}/16 dev eth0`)
    machine.ip('route add default via 10.1.0.1')
  }
  expect(await bo.stop()).toBe(0)
  await bo.start()
  await expect.poll(() => bo.links()).toEqual(['direct'])
  expect(await (await sharedFile(ann, 100_000))(bo)).toBe(true)
  expect(asked()).toBeGreaterThan(0)
  expect(outside.map((count) => count())).toEqual([0, 0])
  await Promise.all([ann.stop(), bo.stop()])
})

test.concurrent('two members behind NAT transfer through a third, and recover from a partition', async ({
  expect,
}) => {
  const internet = newBridge()
  const [left, right] = [newHome(internet, '203.0.113.2/24'), newHome(internet, '203.0.113.3/24')]
  const strangers = left.machine.count(`ip daddr != { 192.168.1.0/24, 203.0.113.1, ${MULTICAST} }`)
  const [[ann, bo], hub] = await Promise.all([
    startOn(left.machine, right.machine),
    new Member(new Machine().plug(internet, '203.0.113.1/24')).start('--relay'),
  ])
  await ann.join(hub)
  await expect.poll(async () => (await ann.status()).reach).toBe('member')
  await bo.join(ann)
  await expect.poll(() => bo.links()).toEqual(['direct', 'relayed'])
  expect(await hub.status()).toMatchObject({
    reach: 'direct',
    isConfirmed: true,
    settings: { relayLimit: 0 },
  })
  expect(await (await sharedFile(ann, 20_000_000))(bo)).toBe(true)

  left.router.connect(undefined, 'wan')
  const takeLater = await sharedFile(ann, 1_000_000)
  await sleep(30_000)
  await expect.poll(() => bo.links()).toEqual(['direct', 'offline'])
  await expect.poll(async () => (await ann.status()).trouble).toBe('away')
  const taking = takeLater(bo)
  left.router.connect(internet, 'wan')
  expect(await taking).toBe(true)
  expect(await ann.links()).toEqual(['direct', 'relayed'])
  expect(strangers()).toBe(0)
  expect(await Promise.all([ann.stop(), bo.stop(), hub.stop()])).toEqual([0, 0, 0])
})

test.concurrent("a reply link and a router with UPnP join two homes, and the router's port closes again", async ({
  expect,
}) => {
  const internet = newBridge()
  const [closed, open] = [newHome(internet, '11.0.0.2/24'), newHome(internet, '11.0.0.3/24')]
  open.router.rules(`table inet filter {
    chain miniupnpd {}
    chain prerouting_miniupnpd {}
    chain postrouting_miniupnpd {}
    chain pre { type nat hook prerouting priority -100; jump prerouting_miniupnpd; }
  }`)
  const config = join(open.router.dir, 'miniupnpd.conf')
  writeFileSync(
    config,
    'ext_ifname=wan\nlistening_ip=lan\nipv6_disable=yes\nenable_natpmp=no\nuuid=00000000-0000-4000-8000-000000000001\n',
  )
  open.router.spawn(['miniupnpd', '-f', config, '-P', `${config}.pid`])
  const [ann, bo] = await startOn(closed.machine, open.machine)
  expect((await ann.status()).reach).toBe('network')

  const { reply } = await bo.run<{ reply: string }>('reply', await ann.invite())
  expect(await ann.run('join', reply)).toMatchObject({ peers: 1 })
  expect(await bo.status()).toMatchObject({ reach: 'direct', isConfirmed: true })

  expect(open.router.listRules()).toContain('192.168.1.2')
  await bo.status('--upnp', 'off')
  await expect.poll(() => open.router.listRules()).not.toContain('192.168.1.2')
  await Promise.all([ann.stop(), bo.stop()])
})

test.concurrent('bound to a VPN, on IPv6, a member sends nothing elsewhere, also while the VPN is down', async ({
  expect,
}) => {
  const [lan, vpn] = [newBridge(), newBridge()]
  const onBoth = (host: number) =>
    new Machine()
      .plug(lan, `10.2.0.${host}/24`, { gateway: '10.2.0.1' })
      .plug(vpn, `fd00:2::${host}/64`, { device: 'vpn0' })
  const [ann, bo] = await startOn(onBoth(2), onBoth(3))
  const [leaked, tunnelled] = [bo.machine.count('oifname != "vpn0"'), bo.machine.count('oifname "vpn0"')]
  await bo.status('--interface', 'vpn0')
  await bo.run('circle', 'leave')
  const before = leaked()

  await bo.run('join', await ann.invite())
  expect((await bo.status()).addresses).toEqual([expect.stringContaining('/ip6/fd00:2::3/')])
  expect(await (await sharedFile(ann, 100_000))(bo)).toBe(true)
  bo.machine.ip('link set vpn0 down')
  await expect.poll(async () => bo.status()).toMatchObject({ trouble: 'interface', connections: 0 })
  await sleep(5000)
  bo.machine.ip('link set vpn0 up')
  bo.machine.ip('address add fd00:2::9/64 dev vpn0 nodad')
  await expect.poll(() => bo.links()).toEqual(['direct'])
  expect(tunnelled()).toBeGreaterThan(0)
  expect(leaked()).toBe(before)
  await Promise.all([ann.stop(), bo.stop()])
})
