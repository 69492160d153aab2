import Database from 'better-sqlite3'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { UserError } from '../../../shared/errors.ts'
import { decodeMessage, encodeMessage } from '../network/rpc/messages.ts'
import { searchProtocol } from './messages.ts'
import { formsOf, singular } from './page-scores.ts'
import { textExpression } from './page-search.ts'
import { parseQuery } from './parse-query.ts'
import { ofText } from './query.ts'

const shape = (text: string) =>
  parseQuery(text).groups.map((group) =>
    group.map(({ words, isExact }) => (isExact ? `"${words}"` : words)).join('|'),
  )

test.each([
  ['Crème brûlée.txt', ['creme', 'brulee', 'txt']],
  ['“Blue  Train” live', ['"blue train"', 'live']],
  ['a OR b OR "c d" e', ['a|b|"c d"', 'e']],
  ['this or that', ['this', 'or', 'that']],
  ['Artist - Song', ['artist', 'song']],
  ['e-mail OR post', ['e mail|post']],
  ['"half typed', ['"half typed"']],
  ["R.E.M. Don't J. R. R.", ['rem|r e m', 'dont|don t', 'jrr|j r r']],
  ['Spider-Man', ['spider|spiderman', 'man|spiderman']],
  ['tea OR', ['tea']],
  ['tea type: size:>', ['tea']],
  ['東京 prototype:one', ['東 京', 'prototype', 'one']],
])('%s', (text, groups) => expect(shape(text)).toEqual(groups))

test('filters and exclusions', () => {
  expect(
    parseQuery('-wasp -"killer bee" TYPE:Music,.PDF type:folders site:https://Example.org/a topic:"My bees"'),
  ).toEqual({
    groups: [],
    excluded: ['wasp', 'killer bee'].map((words) => ({ words, isExact: true })),
    types: ['audio', 'pdf', 'folder'],
    size: null,
    years: null,
    from: null,
    site: 'example.org',
    topic: 'My bees',
  })
  const size = (text: string) => parseQuery(text).size
  expect(size('size:>1kb size:<=2KiB')).toEqual([1001, 2048])
  expect(size('size:1.5mb..2g')).toEqual([1.5e6, 2e9])
  expect(size('size:100')?.[0]).toBe(90)
})

test.each([
  ['year:soon', /not a year/],
  ['size:big', /not a size/],
  ['type:a/b', /not a type/],
  ['site:[', /not a site/],
  ['-site:example.org', /Only words/],
  [Array.from({ length: 40 }, (_, at) => `w${at}`).join(' '), /up to 32/],
])('%s is refused with the reason', (text, reason) => expect(() => parseQuery(text)).toThrow(reason))

test.each([
  ['1959', 1959, 1959],
  ['195', 1950, 1959],
  ['1950s', 1950, 1959],
  ["80's", 1980, 1989],
  ['1957-1961', 1957, 1961],
  ['1957.', 1957, 9999],
  ['..1961', 0, 1961],
  ['>2020', 2021, 9999],
  ['>20', 2000, 9999],
  ['<=1970', 0, 1970],
  ['>1950 year:<1960', 1951, 1959],
])('year:%s', (text, ...years) => expect(parseQuery(`year:${text}`).years).toEqual(years))

test('a word and its plural find each other', () => {
  for (const pair of ['bee bees', 'index indexes', 'company companies', 'class classes', 'cache caches'].map(
    (two) => two.split(' '),
  )) {
    for (const words of pair) expect(formsOf({ words, isExact: false })).toEqual(expect.arrayContaining(pair))
    expect(singular(pair[1]!)).toBe(pair[0])
  }
  expect(formsOf({ words: 'bees', isExact: true })).toEqual(['bees'])
})

test('whatever is typed is refused in words, or survives the wire and the index', async () => {
  const db = new Database(':memory:').exec(
    `CREATE VIRTUAL TABLE words USING fts5 (title, body, tokenize = 'ascii')`,
  )
  const bits = fc.constantFrom(
    ' ',
    '"',
    '-',
    ' OR ',
    'NOT',
    '*',
    '(',
    'type:',
    'size:',
    'site:',
    'topic:',
    'artist:',
    'year:',
    '>',
    '..',
    '9',
    'a',
  )
  const texts = fc
    .array(fc.oneof(bits, bits, fc.string({ unit: 'binary', maxLength: 3 })))
    .map((parts) => parts.join(''))
  const check = (text: string) => {
    let query
    try {
      query = parseQuery(text)
    } catch (error) {
      return error instanceof UserError
    }
    const sent = decodeMessage(
      searchProtocol.request,
      encodeMessage(searchProtocol.request, { query, scale: null }),
    ).query
    const match = ofText(sent).groups.length > 0 ? textExpression(ofText(sent)) : 'a'
    return db.prepare('SELECT * FROM words WHERE words MATCH ?').all(match).length === 0
  }
  await fc.assert(
    fc.property(texts, (text) => {
      expect(check(text), text).toBe(true)
    }),
    { seed: 1, numRuns: 1000 },
  )
})
