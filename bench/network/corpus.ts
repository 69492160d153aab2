import Database from 'better-sqlite3'
import { shuffle, type Random } from '../../electron/engine/lib/random.ts'
import { COMMON_WORDS } from '../../electron/engine/lib/common-words.ts'
import { TITLE_WEIGHT } from '../../electron/engine/lib/term-counts.ts'
import { singular } from '../../electron/engine/search/page-scores.ts'
import { indexedWords } from '../../electron/engine/lib/words.ts'
import { readDataSet } from '../filter/data.ts'
import { pick } from './crowd.ts'

/** All of Reuters-21578 makes 200 such collections. A smaller circle holds less of it. */
const STORIES_PER_PEER = 53
const COMMON = new Set(COMMON_WORDS.english.split(/\s+/))

export interface Story {
  readonly url: string
  readonly title: string
  readonly text: string
  /** Its first label, or `other`. */
  readonly topic: string
}

export function readStories(dir: string): Story[] {
  const { train, test } = readDataSet(dir, false)
  return [...train, ...test].map(({ text, labels }, at) => {
    const [title = '', ...lines] = text.split('\n')
    return {
      url: `http://news.test/${at}`,
      title: title.trim().slice(0, 200),
      text: lines.join(' ').replace(/\s+/g, ' ').trim(),
      topic: labels[0] ?? 'other',
    }
  })
}

/** Each story goes to one peer, among others of its topic. Only where one topic runs out does a peer hold two. */
export function dealOut(stories: Story[], peers: number, random: Random): Story[][] {
  const dealt = shuffle([...stories], random)
    .slice(0, peers * STORIES_PER_PEER)
    .toSorted((a, b) => a.topic.localeCompare(b.topic))
  const hands = Array.from({ length: peers }, (_, peer) =>
    dealt.slice(Math.floor((peer * dealt.length) / peers), Math.floor(((peer + 1) * dealt.length) / peers)),
  )
  return shuffle(hands, random)
}

/** One to three words from the headline of any story, as someone who half remembers it would type them. */
export function makeQuery(stories: Story[], random: Random): string {
  const words = indexedWords(pick(stories, random).title)
    .split(' ')
    .filter((word) => /^[a-z]{3,}$/.test(word) && !COMMON.has(word))
  return (
    shuffle(words, random)
      .slice(0, pick([1, 2, 2, 3], random))
      .join(' ') || makeQuery(stories, random)
  )
}

/** What one server would answer if it had every page: SQLite's own BM25, with the product's plurals and title weight. */
export class CentralIndex {
  readonly #db = new Database(':memory:')

  constructor(stories: Story[]) {
    this.#db.exec(`CREATE VIRTUAL TABLE pages USING fts5 (title, body, url UNINDEXED, tokenize = 'ascii')`)
    const insert = this.#db.prepare('INSERT INTO pages VALUES (?, ?, ?)')
    this.#db.transaction(() => {
      for (const { title, text, url } of stories)
        insert.run(wordsOf(title).join(' '), wordsOf(text).join(' '), url)
    })()
  }

  top(query: string, count: number): string[] {
    return this.#db
      .prepare<[string, number], string>(
        `SELECT url FROM pages WHERE pages MATCH ? ORDER BY bm25(pages, ${TITLE_WEIGHT}, 1) LIMIT ?`,
      )
      .pluck()
      .all(
        wordsOf(query)
          .map((word) => `"${word}"`)
          .join(' '),
        count,
      )
  }
}

function wordsOf(text: string): string[] {
  return indexedWords(text).split(' ').map(singular)
}
