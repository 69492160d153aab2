import { expect, onTestFinished, test } from 'vitest'
import { isPublic } from './addresses.ts'
import { Web } from './index.ts'
import { answer, PretendWire, serve } from './testing/sites.ts'

// These addresses are only ever handed to PretendWire, which dials none of them.
const PUBLIC = '11.0.0.1'
const PRIVATE = '10.0.0.1'

function webOn(wire: PretendWire, localOnly = false) {
  const web = new Web({ localOnly, wire })
  onTestFinished(() => web.close())
  return web
}

test('tells public addresses from all others', () => {
  const others =
    `127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255
    198.18.0.1 :: ::1 ::a00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fe80::1 fc00::1 fec0::1 ff02::1`.split(
      /\s+/,
    )
  expect(others.filter(isPublic)).toEqual([])
  expect([PUBLIC, '::ffff:11.0.0.1', '64:ff9b::b00:1', '2a00::1'].every(isPublic)).toBe(true)
})

test('a typed address may be private, may redirect within its site, and is marked', async () => {
  const wire = new PretendWire()
  await wire.host('wiki.test', PRIVATE, { '/': answer(302, { location: '/home' }), '/home': 'Inside' })
  await wire.host('news.test', PUBLIC, { '/': 'Outside' })
  const web = webOn(wire)
  expect(await web.read('http://wiki.test')).toMatchObject({ text: 'Inside', isPrivate: true })
  expect(await web.read('http://news.test')).toMatchObject({ text: 'Outside', isPrivate: false })
  // Not even over the connection that is now open.
  await expect(web.read('http://wiki.test', undefined, { fromUser: false })).rejects.toThrow(
    'private address',
  )
})

test.each(['wiki.test', PRIVATE, '0xa000001', '167772161', '[::ffff:a00:1]', 'localhost', 'a.localhost'])(
  'a redirect to %s is not followed',
  async (host) => {
    const wire = new PretendWire()
    await wire.host('wiki.test', PRIVATE, { '/': 'Inside' })
    await wire.host('news.test', PUBLIC, { '/': answer(302, { location: `http://${host}/` }) })
    await expect(webOn(wire).read('http://news.test')).rejects.toThrow('private address')
    expect(wire.dialled).toEqual([PUBLIC])
  },
)

test('a name that turns private after its first answer is not followed there', async () => {
  const wire = new PretendWire()
  await wire.host('news.test', PUBLIC, { '/': answer(302, { location: '/next', connection: 'close' }) })
  wire.names.set('news.test', () => (wire.lookups.length > 1 ? [PRIVATE] : [PRIVATE, PUBLIC]))
  await expect(webOn(wire).read('http://news.test')).rejects.toThrow('private address')
  expect(wire.dialled).toEqual([PUBLIC])
})

test('a proxy carries public requests, and is never asked for a private address', async () => {
  const wire = new PretendWire()
  const proxy = await serve({ 'http://news.test/': 'By proxy' })
  await wire.host('wiki.test', PRIVATE, { '/': 'Inside' })
  wire.proxies = { ...wire.proxies, httpProxy: proxy.origin }
  const web = webOn(wire)
  expect((await web.read('http://news.test')).text).toBe('By proxy')
  for (const url of ['http://wiki.test', 'http://printer', `http://${PRIVATE}`])
    await expect(web.read(url, undefined, { fromUser: false })).rejects.toThrow('private address')
  expect((await web.read('http://wiki.test')).text).toBe('Inside')
  expect(proxy.requests).toEqual(['http://news.test/'])
})

test('local-only looks nothing up, dials loopback alone and ignores proxies', async () => {
  const wire = new PretendWire()
  const proxy = await serve({ '*': 'By proxy' })
  await wire.host('news.test', PUBLIC, { '/': 'Outside' })
  await wire.host('here.test', '127.0.0.1', { '/': 'Here' })
  wire.proxies = { ...wire.proxies, httpProxy: proxy.origin }
  const web = webOn(wire, true)
  for (const host of ['news.test', PUBLIC, PRIVATE])
    await expect(web.read(`http://${host}`)).rejects.toThrow('local-only')
  expect((await web.read('localhost')).text).toBe('Here')
  expect([wire.lookups, wire.dialled, proxy.requests]).toEqual([[], ['127.0.0.1', '::1'], []])
})
