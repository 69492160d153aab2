import { expect, test } from 'vitest'
import { decodeText } from './decode-text.ts'

const utf8 = (text: string) => new TextEncoder().encode(text)

test.each([
  ['UTF-8 with a mark', utf8('\uFEFFCafé'), 'Café'],
  ['UTF-16, low byte first', Uint8Array.of(0xff, 0xfe, 0xe9, 0, 0x71, 0x67), 'é東'],
  ['UTF-16, high byte first', Uint8Array.of(0xfe, 0xff, 0, 0xe9, 0x67, 0x71), 'é東'],
  ['an old Western file', Uint8Array.of(0x43, 0x61, 0x66, 0xe9), 'Café'],
])('%s is read', (_, bytes, text) => expect(decodeText(bytes, false)).toBe(text))

test('a cut within a character loses only that character', () => {
  expect(decodeText(utf8('東京').subarray(0, 5), true)).toBe('東')
})
