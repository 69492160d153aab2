import { createMultibyteEncoder } from '@exodus/bytes/multi-byte.js'
import { createSinglebyteEncoder } from '@exodus/bytes/single-byte.js'
import { expect, test } from 'vitest'
import { decodeText } from './decode-text.ts'

const utf8 = (text: string) => new TextEncoder().encode(text)

test.each([
  ['UTF-8 with a mark', utf8('\uFEFFCafé'), 'Café'],
  ['UTF-16, low byte first', Uint8Array.of(0xff, 0xfe, 0xe9, 0, 0x71, 0x67), 'é東'],
  ['UTF-16, high byte first', Uint8Array.of(0xfe, 0xff, 0, 0xe9, 0x67, 0x71), 'é東'],
  ['an old Western file', Uint8Array.of(0x43, 0x61, 0x66, 0xe9), 'Café'],
])('%s is read', async (_, bytes, text) => expect(await decodeText(bytes, false)).toBe(text))

test.each([
  ['windows-1251', 'Я не знаю, что он хотел сказать, но это было очень давно.'],
  ['windows-1252', 'Je ne sais pas où il est allé, mais c’était déjà très tôt après l’été.'],
  ['windows-1253', 'Δεν ξέρω τι ήθελε να πει, αλλά αυτό ήταν πριν από πολύ καιρό.'],
  ['shift_jis', '彼が何を言いたかったのか分からないが、それはずっと昔のことだった。'],
  ['gbk', '我不知道他想说什么，但那是很久以前的事了，我们都在这个地方。'],
])('subtitles in %s are read', async (encoding, line) => {
  const file = `1\n00:00:01,000 --> 00:00:02,000\n${line}\n`
  const encode = encoding.startsWith('windows') ? createSinglebyteEncoder : createMultibyteEncoder
  expect(await decodeText(encode(encoding)(file), false)).toBe(file)
})

test('a cut within a character loses only that character', async () => {
  expect(await decodeText(utf8('東京').subarray(0, 5), true)).toBe('東')
})
