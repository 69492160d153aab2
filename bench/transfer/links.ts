import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { connect, createServer, type AddressInfo } from 'node:net'
import { join } from 'node:path'
import { formatInvite, parseInvite } from '../../shared/links.ts'
import { largeFile, type Input } from './inputs.ts'
import { seconds, verify } from './measure.ts'
import { circle, withNodes, type Node } from './nodes.ts'

const FAST_LINK = { bits: 100e6, roundTripSeconds: 0.1 }

async function share(holders: Node[], { path }: Input): Promise<string> {
  const shared = await Promise.all(holders.map((holder) => holder.call<{ link: string }>('share', path)))
  return shared[0]?.link ?? ''
}

async function report(
  what: string,
  taker: Node,
  link: string,
  input: Input,
  mostBytesPerSecond: number,
): Promise<void> {
  let path = ''
  const rate =
    input.bytes / (await seconds(async () => ({ path } = await taker.call<{ path: string }>('get', link))))
  verify(input.path, path)
  console.log(
    `${what}: ${(rate / 1e6).toFixed(2)} MB/s, ${((100 * rate) / mostBytesPerSecond).toFixed(1)}% of it`,
  )
}

export async function cappedHolders(dir: string): Promise<void> {
  const [input, kib] = [largeFile(dir, 512), Math.round(10e6 / 1024)]
  await withNodes(async (serve) => {
    const [taker, ...holders] = await circle(serve, 'taker', 'a', 'b', 'c', 'd')
    for (const holder of holders) await holder.call('limit', '--up', `${kib}`)
    await report(
      'Four holders capped at 10 MB/s each',
      taker,
      await share(holders, input),
      input,
      4 * kib * 1024,
    )
  })
}

export async function limits(dir: string): Promise<void> {
  for (const [kib, mebibytes] of [
    [200, 2],
    [20_000, 128],
  ] as const) {
    const input = largeFile(dir, mebibytes)
    for (const way of ['up', 'down']) {
      await withNodes(async (serve) => {
        const [owner, taker] = await circle(serve, 'owner', 'taker')
        await (way === 'up' ? owner : taker).call('limit', `--${way}`, `${kib}`)
        await report(`A limit of ${kib} KiB/s ${way}`, taker, await share([owner], input), input, kib * 1024)
      })
    }
  }
}

/** Listens on a free port, and passes each connection on. */
async function forward(host: string, to: { host: string; port: number }): Promise<number> {
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ ...to, noDelay: true })
    for (const socket of [near, far]) socket.on('error', () => [near, far].forEach((end) => end.destroy()))
    near.pipe(far).pipe(near)
  })
  await once(server.listen(0, host).unref(), 'listening')
  return (server.address() as AddressInfo).port
}

/** Runs `work` with two members of a circle whose packets are paced and delayed. */
export async function overSlowLink(
  { bits, roundTripSeconds }: typeof FAST_LINK,
  work: (owner: Node, taker: Node) => Promise<void>,
): Promise<void> {
  const link = spawn(
    'python3',
    [join(import.meta.dirname, 'slow_link.py'), `${bits}`, `${roundTripSeconds}`],
    { stdio: ['ignore', 'pipe', 'inherit'] },
  )
  await once(link.stdout, 'data', { signal: AbortSignal.timeout(10_000) })
  await withNodes(async (serve) => {
    const [owner, taker] = await Promise.all([serve('owner'), serve('taker')])
    const invite = parseInvite((await owner.api.circles.invite({})).invite)
    if (invite.kind !== 'ticket') throw new Error('The owner made no invite')
    const { peerId = '', addresses = [] } = invite.members[0] ?? {}
    // Local-only nodes use loopback alone, so their connection is led over the link and back.
    const farEnd = await forward('10.9.0.1', {
      host: '127.0.0.1',
      port: Number(/tcp\/(\d+)/.exec(addresses[0] ?? '')?.[1]),
    })
    const nearEnd = await forward('127.0.0.1', { host: '10.9.0.2', port: farEnd })
    await taker.call(
      'join',
      formatInvite({ ...invite, members: [{ peerId, addresses: [`/ip4/127.0.0.1/tcp/${nearEnd}`] }] }),
    )
    await work(owner, taker)
  }).finally(() => link.kill())
}

export async function slowLink(dir: string): Promise<void> {
  const input = largeFile(dir, 256)
  await overSlowLink(FAST_LINK, async (owner, taker) =>
    report(
      '100 ms round trip on a 100 Mbit/s link',
      taker,
      await share([owner], input),
      input,
      FAST_LINK.bits / 8,
    ),
  )
}
