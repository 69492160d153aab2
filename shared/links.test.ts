import { createHash } from 'node:crypto'
import { encode } from 'cborg'
import * as fc from 'fast-check'
import { toString } from 'uint8arrays'
import { expect, test } from 'vitest'
import { UserError } from './errors.ts'
import { holdsPartOfLink, looksLikeLink } from './link-text.ts'
import { findLinks, formatInvite, formatItemLink, parseInvite, parseItemLink } from './links.ts'

const seeded = { seed: 7, numRuns: 100 }
const bytes = (length: number) => fc.uint8Array({ minLength: length, maxLength: length })
const hex = (length: number) => bytes(length).map((value) => toString(value, 'hex'))
const peerId = fc.stringMatching(/^12D3KooW[1-9A-HJ-NP-Za-km-z]{44}$/)
const name = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 8 })
const direct = fc.oneof(
  fc.tuple(fc.ipV4(), fc.nat(70_000)).map(([host, port]) => `/ip4/${host}/tcp/${port}`),
  fc.ipV6().map((host) => `/ip6/${host}/tcp/4001`),
  hex(32).map((key) => `/hyperdht/${key}`),
  fc.constantFrom('/dns/home.example.org/tcp/1', '/ip6/2001:db8::1/tcp/80', 'nonsense'),
)
const address = fc.oneof(
  direct,
  fc.tuple(direct, peerId).map(([at, relay]) => `${at}/p2p/${relay}/p2p-circuit`),
)

const invites = fc.record({
  kind: fc.constant('ticket'),
  circleId: hex(16),
  circleName: name,
  founder: peerId,
  secretNumber: fc.integer({ min: 1, max: 0xffff_ffff }),
  author: peerId,
  authorName: name,
  madeAt: fc.nat(),
  expiresAt: fc.option(fc.nat()),
  uses: fc.option(fc.integer({ min: 1 })),
  anywhere: fc.boolean(),
  seed: bytes(16),
  tag: bytes(16),
  signature: bytes(64),
  members: fc.array(fc.record({ peerId, addresses: fc.array(address, { maxLength: 12 }) }), { maxLength: 4 }),
})
const itemLinks = fc.record({
  circleId: hex(16),
  item: fc.record({ kind: fc.constantFrom('file', 'folder'), id: hex(32), size: fc.maxSafeNat(), name }),
  holders: fc.array(peerId, { maxLength: 4 }),
})
const links = fc.oneof(invites.map(formatInvite), itemLinks.map(formatItemLink))
const [invite] = await fc.sample(invites, seeded)
const [itemLink] = await fc.sample(itemLinks, seeded)

function parseLink(text: string) {
  const { invites, items, fault } = findLinks(text)
  if (fault) throw fault
  return [...invites, ...items]
}

test('a link gives back what it was made of', async () => {
  await fc.assert(
    fc.property(invites, itemLinks, (oneInvite, oneItem) => {
      expect(parseInvite(formatInvite(oneInvite))).toEqual({
        type: 'join',
        text: formatInvite(oneInvite),
        ...oneInvite,
      })
      expect(parseItemLink(formatItemLink(oneItem))).toEqual({
        type: 'item',
        text: formatItemLink(oneItem),
        ...oneItem,
      })
    }),
    seeded,
  )
})

test('spaces, line breaks and invisible marks anywhere in a link do no harm', async () => {
  const strays = fc.array(
    fc.tuple(fc.nat(), fc.constantFrom(' ', '\r\n', '\n> ', '\t', '\u00a0', '\u200b', '\u00ad')),
  )
  await fc.assert(
    fc.property(links, strays, (link, inserted) => {
      const pieces = link.split('')
      for (const [at, stray] of inserted) pieces[at % link.length] += stray
      expect(looksLikeLink(pieces.join(''))).toBe(true)
      expect(parseLink(pieces.join(''))).toEqual(parseLink(link))
    }),
    seeded,
  )
})

test.each(['<%>', '"%"', '“%”', '‘%’', '«%»', '(%)', '[%]', '`%`', '%.', '%/', '  %\n'])(
  'a link pasted as %j is read',
  (form) => {
    const link = formatInvite(invite!)
    expect(looksLikeLink(form.replace('%', link))).toBe(true)
    expect(parseLink(form.replace('%', link))).toEqual(parseLink(link))
  },
)

test('a link is read out of any message, wrapped and quoted at any width', async () => {
  const before = fc.constantFrom(
    '',
    'Hi!\n\nJoin us: ',
    'Links start with shelfmate:// so (',
    '[here](',
    '_',
    '見て',
  )
  const after = fc.constantFrom(
    '',
    ' See you',
    '\nLove,\nAnn\n-- \nhttp://a.test/b',
    ').',
    '_ ok',
    '/ ok',
    '。ね',
  )
  const breaks = fc.constantFrom('\n', '\r\n> > ', '\n| ', '=\r\n', '%0A', '%20')
  await fc.assert(
    fc.property(links, before, after, breaks, fc.integer({ min: 5, max: 900 }), (link, a, b, gap, width) => {
      const wrapped = link.match(new RegExp(`.{1,${width}}`, 'g'))!.join(gap)
      for (const form of [wrapped, encodeURIComponent(link), link.replaceAll('_', '\\_')])
        expect(parseLink(a + form + b).map(({ text }) => text)).toEqual([link])
    }),
    seeded,
  )
})

test('several links are each read once, and a damaged one among them is told of', async () => {
  const [one, two] = (await fc.sample(itemLinks, seeded)).map(formatItemLink) as [string, string]
  const join = formatInvite(invite!)
  const message = `First ${join}, then [${one.slice(0, 40)}…](${one}) and ${two}${one}\n> ${two}`
  expect(parseLink(message).map(({ text }) => text)).toEqual([join, one, two])
  expect(parseInvite(`${one} ${join}`).text).toBe(join)
  expect(parseItemLink(`${join} ${one}`).text).toBe(one)
  expect(() => parseItemLink(message)).toThrow('2 links')
  expect(findLinks(`${one.slice(0, 30)}\n${one.slice(30, -9)} and ${one}`)).toMatchObject({
    items: [{ text: one }],
    fault: { message: expect.stringContaining('cut short') },
  })
})

test('the piece of an invite that holds its seed is known, and names are not taken for one', async () => {
  await fc.assert(
    fc.property(fc.uuid(), fc.integer({ min: 1, max: 120 }), (seed, lost) => {
      const secret = createHash('sha256').update(seed).digest()
      const piece = formatInvite({
        ...invite!,
        seed: secret.subarray(16),
        signature: createHash('sha512').update(seed).digest(),
      }).slice(lost)
      expect(holdsPartOfLink(`is this it? ${piece.replace(/.{30}/g, '$&\n> ')}`)).toBe(true)
      expect(holdsPartOfLink(`${toString(secret, 'base64url')}`), 'the secret alone').toBe(true)
    }),
    { ...seeded, numRuns: 20 },
  )
  for (const query of [
    'shelfmate manual',
    'The_Beatles-Abbey_Road-2009-Remastered-FLAC',
    'Some.Show.S01E02.1080p.WEB-DL.x264-GROUP IMG_20190704_123456 DSC01234',
    'TheDarkSideOfTheMoon1973Remastered',
    'Donaudampfschifffahrtsgesellschaft Rindfleischetikettierung',
    itemLink!.item.id,
    itemLink!.item.id.toUpperCase(),
  ])
    expect(holdsPartOfLink(query), query).toBe(false)
})

test('a link that is cut short anywhere is refused', async () => {
  await fc.assert(
    fc.property(links, fc.nat(), (link, at) => {
      for (const after of ['', ' See you at eight, and bring something to drink'])
        expect(() => parseLink(link.slice(0, at % link.length) + after)).toThrow(UserError)
    }),
    seeded,
  )
})

test('any other content is refused with a message for the user', async () => {
  const payloads = fc.oneof(
    fc.uint8Array({ maxLength: 200 }),
    fc.jsonValue().map((value) => encode(value)),
  )
  await fc.assert(
    fc.property(fc.constantFrom('join/1', 'join/2', 'item/1'), payloads, (type, payload) => {
      expect(() => parseLink(`shelfmate://${type}/${toString(payload, 'base64url')}`)).toThrow(
        /cut short or damaged/,
      )
    }),
    seeded,
  )
  const nested = toString(new Uint8Array(20_000).fill(0x81), 'base64url')
  expect(() => parseLink(`shelfmate://join/1/${nested}`)).toThrow(/cut short or damaged/)
})

test('each kind of wrong link names its fault', () => {
  const [join, item] = [formatInvite(invite!), formatItemLink(itemLink!)]
  expect(() => parseLink('https://example.org/')).toThrow(/not a Shelfmate link/)
  expect(() => parseLink('')).toThrow(/not a Shelfmate link/)
  expect(() => parseLink(join.replace('/2/', '/3/'))).toThrow(/newer version/)
  expect(() => parseLink(join.replace('/2/', '/0/'))).toThrow(/damaged/)
  expect(() => parseInvite(item)).toThrow(/not an invite/)
  expect(() => parseItemLink(join)).toThrow(/is an invite/)
})

test('a link keeps only as many holders, members and addresses as can be read back', async () => {
  const many = await fc.sample(peerId, { seed: 1, numRuns: 9 })
  const addresses = await fc.sample(address, { seed: 1, numRuns: 20 })
  expect(parseItemLink(formatItemLink({ ...itemLink!, holders: many })).holders).toEqual(many.slice(0, 4))
  const { members } = parseInvite(
    formatInvite({ ...invite!, members: many.map((id) => ({ peerId: id, addresses })) }),
  )
  expect(members.map((member) => member.addresses.length)).toEqual([12, 12, 12, 12])
})

const folder = { ...itemLink!, item: { ...itemLink!.item, kind: 'folder' as const } }

test("a work's link gives back its files and its place, and two works of one folder stay two", async () => {
  const paths = fc.uniqueArray(
    fc.string({ unit: fc.constantFrom('a', 'b', '/', '😀', '😁'), minLength: 1 }),
    { minLength: 1 },
  )
  await fc.assert(
    fc.property(paths, name, (only, within) => {
      const link = formatItemLink({ ...folder, only, within })
      expect(parseItemLink(link)).toMatchObject({ ...folder, only: only.toSorted(), within })
    }),
    seeded,
  )
  const both = ['a.mp3', 'b.mp3', 'a.mp3'].map((path) => formatItemLink({ ...folder, only: [path] }))
  expect(findLinks(both.join(' ')).items.map(({ only }) => only)).toEqual([['a.mp3'], ['b.mp3']])
  expect(formatItemLink(folder)).toMatch(/^shelfmate:\/\/item\/1\//)
})

test("a season's link, and that of thousands of photos, fit in a chat message", () => {
  const episodes = Array.from(
    { length: 24 },
    (_, at) => `The.Harbour.S01E${at + 10}.Part.${at * 977}.1080p.BluRay.x264`,
  )
  const season = episodes.flatMap((episode) => [`${episode}.mkv`, `${episode}.en.srt`])
  expect(formatItemLink({ ...folder, only: season }).length).toBeLessThan(1500)
  const photos = Array.from({ length: 5000 }, (_, at) => `IMG_${at}.${at % 9 ? 'JPG' : 'mov'}`)
  expect(parseItemLink(formatItemLink({ ...folder, only: photos })).only).toEqual(['//jpg', '//mov'])
})

test('a link whose lines would unpack without end is refused', () => {
  const lines = [[1, 0, 0, 'a'], ...Array.from({ length: 40 }, (_, at) => [1, 2 ** at, 2 ** at, ''])]
  const fields = [[new Uint8Array(16), 'folder', new Uint8Array(32), 1, 'a', []], lines, null]
  expect(() => parseItemLink(`shelfmate://item/2/${toString(encode(fields), 'base64url')}`)).toThrow(
    /damaged/,
  )
})
