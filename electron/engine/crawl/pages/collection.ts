import type { Store } from '../../store/index.ts'
import { siteOf } from '../../lib/urls.ts'
import type { CrawlRows } from '../run/crawl-rows.ts'
import { digestOf, keyOf, resemblance, type Digest } from './digest.ts'
import type { CrawlEvents } from '../events.ts'

/** How many rejected pages of a topic keep their text, in case a later model accepts them. */
const MAX_SPARES = 2000
const NEAR = 0.9
/** Some sites name their home page as the canonical form of all others, so that alone proves nothing. */
const NEAR_IF_CANONICAL = 0.5
const CHARS_PER_STEP = 100_000
const ROW_BYTES = 150
const KEYS_BYTES = 400
/** The index, and the slack in the database’s pages. */
const INDEX_BYTES_PER_CHAR = 0.9

export interface PageRow {
  readonly id: number
  readonly topic: number
  readonly standing: 'kept' | 'hidden' | 'spare'
  readonly is_shareable: number
  readonly url: string
  readonly title: string
}

interface NewPage {
  readonly url: string
  readonly title: string
  readonly text: string
  readonly score: number
  readonly isShareable: boolean
}

/** Writes pages and their index. A page's text is never changed, and only the user deletes a kept one. */
export class Collection {
  readonly #store: Store
  readonly #rows: CrawlRows
  readonly #events: CrawlEvents

  constructor(store: Store, rows: CrawlRows, events: CrawlEvents) {
    this.#store = store
    this.#rows = rows
    this.#events = events
  }

  get(id: number | null): (PageRow & { text: string }) | undefined {
    return this.#store.get('SELECT * FROM pages JOIN page_texts ON page = id WHERE id = ?', id)
  }

  /** It starts as a spare: stored, but not indexed or listed. */
  add(topic: number, { url, title, text, score, isShareable }: NewPage): PageRow {
    const bytes = Buffer.byteLength(text) + 2 * url.length + title.length + ROW_BYTES
    const id = this.#store.insert(
      `INSERT INTO pages (topic, standing, is_shareable, site, url, title, score, fetched_at, bytes)
       VALUES (?, 'spare', ?, ?, ?, ?, ?, ?, ?)`,
      topic,
      Number(isShareable),
      siteOf(url),
      url,
      title,
      score,
      Date.now(),
      bytes,
    )
    this.#store.run('INSERT INTO page_texts VALUES (?, ?)', id, text)
    this.#rows.addBytes(topic, bytes)
    return { id, topic, standing: 'spare', is_shareable: Number(isShareable), url, title }
  }

  /** The kept page, at another address, of which this is a copy. */
  originalOf(
    { topic, url }: Pick<PageRow, 'topic' | 'url'>,
    digest: Digest,
    canonical = url,
  ): PageRow | undefined {
    const canonicalKey = keyOf(canonical)
    const candidates = this.#store.all<PageRow & { key: number; sketch: Uint8Array }>(
      `SELECT pages.*, page_keys.key, sketch FROM json_each(?) CROSS JOIN page_keys CROSS JOIN pages CROSS JOIN page_sketches
       WHERE page_keys.topic = ? AND page_keys.key = value AND pages.id = page_keys.page AND page_sketches.page = pages.id
         AND standing = 'kept' AND is_latest AND url != ? LIMIT 50`,
      JSON.stringify([digest.textKey, ...digest.nearKeys, canonicalKey]),
      topic,
      url,
    )
    return candidates.find(
      ({ key, sketch }) =>
        key === digest.textKey ||
        resemblance(digest.sketch, new Uint32Array(new Uint8Array(sketch).buffer)) >=
          (key === canonicalKey ? NEAR_IF_CANONICAL : NEAR),
    )
  }

  /** Indexes a spare. What was kept from its address before becomes an earlier version. */
  keep({ id, topic, url }: PageRow, digest: Digest, canonical = url): void {
    const store = this.#store
    const bytes = Math.round(digest.words.length * INDEX_BYTES_PER_CHAR) + KEYS_BYTES
    store.run(`UPDATE pages SET is_latest = 0 WHERE url = ? AND +topic = ? AND id != ?`, url, topic, id)
    store.run(
      `UPDATE pages SET standing = 'kept', kept_at = ?, bytes = bytes + ? WHERE id = ?`,
      Date.now(),
      bytes,
      id,
    )
    this.#index(id, topic, digest)
    store.run('INSERT OR IGNORE INTO page_keys VALUES (?, ?, ?)', topic, keyOf(canonical), id)
    this.#rows.addBytes(topic, bytes)
    this.#announce(topic, 'added')
  }

  /** Indexes again some pages that were indexed by earlier rules for words. Returns whether there were any. */
  reindexSome(): boolean {
    return this.#store.transaction(() => {
      const sql =
        'DELETE FROM pages_to_reindex WHERE page = (SELECT max(page) FROM pages_to_reindex) RETURNING page'
      for (let chars = 0; chars < CHARS_PER_STEP;) {
        const page = this.get(this.#store.count(sql))
        if (!page) return chars > 0
        this.#index(page.id, page.topic, digestOf(page.title, page.text))
        chars += page.text.length + ROW_BYTES
      }
      return true
    })
  }

  #index(id: number, topic: number, digest: Digest): void {
    const store = this.#store
    store.run(
      'REPLACE INTO page_words (rowid, title, body) VALUES (?, ?, ?)',
      id,
      digest.titleWords,
      digest.words,
    )
    store.run('REPLACE INTO page_sketches VALUES (?, ?)', id, Buffer.from(digest.sketch.buffer))
    for (const key of [digest.textKey, ...digest.nearKeys])
      store.run('INSERT OR IGNORE INTO page_keys VALUES (?, ?, ?)', topic, key, id)
  }

  /** A "no" label hides a page with all its versions, and removing the label shows them again. */
  setHidden(topic: number, url: string, isHidden: boolean): void {
    const [from, to] = isHidden ? ['kept', 'hidden'] : ['hidden', 'kept']
    const sql = 'UPDATE pages SET standing = ? WHERE url = ? AND +topic = ? AND standing = ?'
    if (this.#store.run(sql, to, url, topic, from) > 0) this.#announce(topic, isHidden ? 'removed' : 'added')
  }

  setScore(id: number, score: number): void {
    this.#store.run('UPDATE pages SET score = ? WHERE id = ?', score, id)
  }

  trimSpares(topic: number): void {
    const old = this.#store.all<{ id: number }>(
      `SELECT id FROM pages WHERE topic = ? AND standing = 'spare' AND is_latest = 1 AND kept_at IS NULL
       ORDER BY id DESC LIMIT 400 OFFSET ?`,
      topic,
      MAX_SPARES,
    )
    for (const { id } of old) this.remove(id)
  }

  remove(id: number): void {
    const gone = this.#store.get<PageRow & { bytes: number }>(
      'DELETE FROM pages WHERE id = ? RETURNING *',
      id,
    )
    if (!gone) return
    this.#rows.addBytes(gone.topic, -gone.bytes)
    this.#store.run('DELETE FROM crawl_files WHERE page = ?', id)
    if (gone.standing === 'spare') return
    this.#store.run('DELETE FROM page_words WHERE rowid = ?', id)
    this.#announce(gone.topic, 'removed')
  }

  /** After the transaction, so that a listener's query sees the change. */
  #announce(topic: number, change: 'added' | 'removed'): void {
    queueMicrotask(() => this.#events.emit('pages', topic, change))
  }
}
