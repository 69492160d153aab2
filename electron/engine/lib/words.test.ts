import { expect, test } from 'vitest'
import { indexedWords, marksIn, termsOf, wordsOf } from './words.ts'

test.each([
  ['Crème BRÛLÉE_2.txt', 'creme brulee 2 txt'],
  ['Cre\u0300me', 'creme'],
  ['Straße Łódź Øl İz', 'strasse lodz ol iz'],
  ['東京タワーguide𠮷', '東 京 タ ワ ー guide 𠮷'],
  ['ｶﾞｲﾄﾞ ＡＢＣ ﬁle', 'ガ イ ド abc file'],
  ['서울 지도'.normalize('NFD'), '서울 지도'],
  ['हिन्दी गीत', 'हिन्दी गीत'],
  ["'Tis the dogs' day. I think", 'tis the dogs day i think'],
  ["It's. A.B", 'its ab'],
  ['Plan B. A man', 'plan b a man'],
  ['Shelf™ 1.5', 'shelf 1 5'],
  ['', ''],
])('the words of %s are "%s"', (text, words) => expect(wordsOf(text)).toBe(words))

test.each([
  ['dont wake', "Don't Wake"],
  ['dont', 'Don’t'],
  ['dont', 'Don´t'],
  ['dont', 'Don_t_Wake.mp3'],
  ["Miller's", 'Millers'],
  ['miller', "Miller's"],
  ['amour', 'L’amour'],
  ['hawaii', 'Hawaiʻi'],
  ['rem', 'R.E.M.'],
  ['R.E.M.', 'REM'],
  ['rem', 'R.E.M.mp3'],
  ['jrr tolkien', 'J. R. R. Tolkien'],
  ['annual report 2024', 'AnnualReport2024.pdf'],
  ['annualreport2024', 'AnnualReport2024.pdf'],
  ['xml reader', 'XMLReader'],
  ['mccartney', 'McCartney'],
  ['1234', 'IMG1234.JPG'],
  ['acdc', 'AC/DC'],
  ['spiderman', 'Spider-Man 2'],
  ['information', 'infor-\nmation'],
  ['information', 'in\u00adfor\u00adma\u2060tion'],
  ['محمد', 'مُحَمَّد'],
  ['كِتَاب', 'كتـــاب'],
  ['احمد', 'أَحْمَد'],
  ['שלום', 'שָׁלוֹם'],
  ['צהל', 'צה״ל'],
  ['میخواهم', 'می\u200cخواهم'],
  ['خواهم', 'می\u200cخواهم'],
  ['ශ්රී', 'ශ්\u200dරී'],
])('%s finds %s, and marks it', (query, text) => {
  const terms = termsOf(query)
  expect(indexedWords(text).split(' ')).toEqual(expect.arrayContaining(terms))
  expect(marksIn(`so ${text}`, terms)[0]?.[0]).toBe(3)
})

test('a code is not taken apart, nor a long chain joined', () => {
  expect(indexedWords('a1b2c3d4e5f6 my-own-photo CDs')).toBe('a1b2c3d4e5f6 my own photo cds')
})

test('a long text has the same words as its pieces', () => {
  expect(wordsOf('Straße 東 '.repeat(2000))).toBe('strasse 東 '.repeat(2000).trim())
})

test('a phrase is marked as one, across an apostrophe', () => {
  expect(marksIn('Oh, don’t wake me', ['dont wake'])).toEqual([[4, 14]])
})

test('a query keeps nothing that an index reads as syntax', () => {
  expect(termsOf('"a" NEAR(b*) -c name:^d 東京。')).toEqual(['a', 'near', 'b', 'c', 'name', 'd', '東 京'])
})
