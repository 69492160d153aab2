import { hash } from 'node:crypto'
import { MAX_EXAMPLE_CHARS } from '../../../shared/topic-limits.ts'
import { UserError } from '../../../shared/errors.ts'
import type { Core } from '../store/core.ts'
import type { Store } from '../store/store.ts'
import { MAX_TITLE_CHARS, oneLine, type Link } from '../web/content.ts'
import { spread } from './learn/random.ts'
import type { FilterEvents, Topics } from './topics.ts'

const MAX_EXAMPLES = 50_000
const MAX_TOPIC_CHARS = 100_000_000
const MAX_OFFERED = 2000
const MAX_OFFERED_CHARS = 20_000
/** The filter learns from offered pages once there are this many more, and half as many again as it knew. */
const LEAST_NEW_OFFERS = 20
const EXCERPT_CHARS = 200

export interface PageText {
  readonly url: string
  readonly title: string
  readonly text: string
  /** From a private address, so it is never published. */
  readonly isPrivate: boolean
  readonly links?: readonly Link[]
}

export interface NewExample extends Omit<PageText, 'url'> {
  readonly url: string | null
  /** The address that led to `url`, if that was another. */
  readonly givenUrl?: string
  /** The text was not fetched, but given by the trainer. */
  readonly isOwn?: boolean
  readonly origin: 'user' | 'crawl' | 'peer'
  readonly label: boolean | null
}

export interface ExampleRow {
  readonly id: number
  readonly topic: number
  readonly label: 0 | 1 | null
  readonly skipped: number
  readonly url: string | null
  readonly title: string
  readonly excerpt: string
}

export interface ExamplePage {
  readonly id: number
  readonly url: string
  readonly givenUrl?: string
  readonly title: string
  readonly relevant: boolean
  /** The user gave the address. */
  readonly typed: boolean
  readonly isPrivate: boolean
  /** Its text is the trainer's own. */
  readonly isOwn: boolean
}

export function hasWords({ title, text }: { title: string; text: string }): boolean {
  return /[\p{L}\p{N}]/u.test(text) || /[\p{L}\p{N}]/u.test(title)
}

function tidy(text: string): string {
  return text.slice(0, MAX_EXAMPLE_CHARS).replace(/\r\n?/g, '\n').trim().normalize('NFC').toWellFormed()
}

function excerptOf(text: string): string {
  return oneLine(text.slice(0, 4 * EXCERPT_CHARS), EXCERPT_CHARS)
}

function keyOfText(text: string): string {
  return hash('sha256', text, 'base64')
}

/** Every topic's texts, labelled or waiting. */
export class Examples {
  readonly #core: Core
  readonly #store: Store
  readonly #topics: Topics
  readonly #events: FilterEvents
  /** By topic, since its filter was last marked as out of date for them. */
  readonly #newOffers = new Map<number, number>()

  constructor(core: Core, topics: Topics, events: FilterEvents) {
    this.#core = core
    this.#store = core.store
    this.#topics = topics
    this.#events = events
  }

  find(id: number): ExampleRow | undefined {
    return this.#store.get(
      'SELECT id, topic, label, skipped, url, title, excerpt FROM examples WHERE id = ?',
      id,
    )
  }

  get(id: number): ExampleRow {
    const row = this.find(id)
    if (!row) throw new UserError('That example has been deleted.')
    return row
  }

  counts(topic: number): { yes: number; no: number; waiting: number } {
    const count = (label: number | null): number =>
      this.#store.count('SELECT count(*) FROM examples WHERE topic = ? AND label IS ?', topic, label)
    return { yes: count(1), no: count(0), waiting: count(null) }
  }

  /** The labelled examples that have a URL. */
  pages(topic: number): ExamplePage[] {
    type Row = ExampleRow & {
      url: string
      given_url: string | null
      origin: string
      is_private: number
      is_own: number
    }
    return this.#store
      .all<Row>(
        'SELECT * FROM examples WHERE topic = ? AND label IS NOT NULL AND url IS NOT NULL ORDER BY id',
        topic,
      )
      .map((row) => ({
        id: row.id,
        url: row.url,
        givenUrl: row.given_url ?? undefined,
        title: row.title,
        relevant: row.label === 1,
        typed: row.origin === 'user',
        isPrivate: row.is_private === 1,
        isOwn: row.is_own === 1,
      }))
  }

  relevantIds(topic: number): number[] {
    return this.#store
      .all<{ id: number }>('SELECT id FROM examples WHERE topic = ? AND label = 1', topic)
      .map(({ id }) => id)
      .sort((a, b) => a - b)
  }

  /** The texts of up to `most` of these examples, evenly spread. */
  sampleTexts(ids: readonly number[], most = 30): string[] {
    return spread(ids, most).map((id) => this.textOf(id))
  }

  linksOf(example: number): Link[] {
    const row = this.#store.get<{ links: string }>(
      'SELECT links FROM example_texts WHERE example = ?',
      example,
    )
    return JSON.parse(row?.links ?? '[]') as Link[]
  }

  textOf(example: number): string {
    return (
      this.#store.get<{ text: string }>('SELECT text FROM example_texts WHERE example = ?', example)?.text ??
      ''
    )
  }

  labelOf(topic: number, url: string): boolean | undefined {
    const label = this.#known(topic, url)?.label ?? undefined
    return label === undefined ? undefined : label === 1
  }

  #known(
    topic: number,
    key: string,
  ): (Pick<ExampleRow, 'id' | 'label' | 'title'> & { is_own: number }) | undefined {
    return this.#store.get(
      'SELECT id, label, title, is_own FROM examples WHERE topic = ? AND key = ?',
      topic,
      key,
    )
  }

  /** Throws unless so many more texts, of so many characters, fit in the topic. */
  checkRoom(topic: number, texts: number, chars: number): void {
    const used = this.#store.get<{ texts: number; chars: number }>(
      'SELECT count(*) AS texts, total(chars) AS chars FROM examples WHERE topic = ?',
      topic,
    )!
    if (used.texts + texts > MAX_EXAMPLES || used.chars + chars > MAX_TOPIC_CHARS)
      throw new UserError(
        'A topic can hold 50,000 examples and 100 million characters, and these would not fit.',
      )
  }

  /** A page that is fetched again does not replace what the trainer wrote for it. */
  #keepingEdits(topic: number, example: NewExample): NewExample {
    const known = example.url === null || example.isOwn ? undefined : this.#known(topic, example.url)
    return known?.is_own
      ? { ...example, title: known.title, text: this.textOf(known.id), isOwn: true }
      : example
  }

  #write(topic: number, example: NewExample, labelledAt: number): void {
    const text = tidy(example.text)
    const { id } = this.#store.get<{ id: number }>(
      `INSERT INTO examples (topic, key, label, labelled_at, origin, is_private, is_own, chars, url, given_url, title, excerpt)
       VALUES (:topic, :key, :label, :labelledAt, :origin, :isPrivate, :isOwn, :chars, :url, :givenUrl, :title, :excerpt)
       ON CONFLICT DO UPDATE SET label = coalesce(:label, label), labelled_at = :labelledAt, skipped = 0,
         origin = iif(origin = 'user', origin, :origin), is_private = :isPrivate, is_own = :isOwn,
         chars = :chars, edition = edition + 1,
         given_url = coalesce(:givenUrl, given_url), title = :title, excerpt = :excerpt
       RETURNING id`,
      {
        topic,
        key: example.url ?? keyOfText(text || example.title),
        label: example.label === null ? null : Number(example.label),
        labelledAt,
        origin: example.origin,
        isPrivate: Number(example.isPrivate),
        isOwn: Number(example.isOwn === true),
        chars: text.length,
        url: example.url,
        givenUrl: example.givenUrl ?? null,
        title: oneLine(example.title, MAX_TITLE_CHARS),
        excerpt: excerptOf(text),
      },
    )!
    this.#store.run(
      `INSERT INTO example_texts VALUES (:id, :text, coalesce(:links, '[]'))
       ON CONFLICT DO UPDATE SET text = :text, links = coalesce(:links, links)`,
      { id, text, links: example.links ? JSON.stringify(example.links) : null },
    )
  }

  /** One that is already there takes the new text and label. No label is ever taken away by this. */
  put(topic: number, examples: readonly NewExample[]): void {
    const labelledAt = this.#topics.revisionOf(this.#topics.get(topic).id)
    this.#store.transaction(() => {
      for (const example of examples) this.#write(topic, this.#keepingEdits(topic, example), labelledAt)
      this.#topics.revise(topic)
    })
    const labels = new Map(
      examples.filter(({ label }) => label !== null).map(({ url, label }) => [url, label]),
    )
    for (const [url, label] of labels) this.#events.emit('label', topic, url, label)
  }

  labelPage(topic: number, page: PageText, relevant: boolean): void {
    this.put(topic, [{ ...page, origin: 'crawl', label: relevant }])
  }

  /** Pages for the queue, which also show the filter what it will be judging. The oldest make way. */
  offer(topic: number, pages: readonly PageText[]): void {
    if (!this.#topics.find(topic)) return
    const fresh = pages.filter((page) => hasWords(page) && !this.#known(topic, page.url))
    if (fresh.length === 0) return
    const offered = "FROM examples WHERE topic = :topic AND label IS NULL AND origin = 'crawl'"
    this.#store.transaction(() => {
      for (const page of fresh)
        this.#write(
          topic,
          { ...page, text: page.text.slice(0, MAX_OFFERED_CHARS), origin: 'crawl', label: null },
          0,
        )
      this.#store.run(
        `DELETE FROM examples WHERE id IN (SELECT id ${offered} ORDER BY id DESC LIMIT -1 OFFSET ${MAX_OFFERED})`,
        { topic },
      )
    })
    const unlearnt = (this.#newOffers.get(topic) ?? 0) + fresh.length
    const isDue = unlearnt >= Math.max(LEAST_NEW_OFFERS, this.counts(topic).waiting / 3)
    this.#newOffers.set(topic, isDue ? 0 : unlearnt)
    if (isDue) this.#topics.revise(topic)
    else this.#core.changes.notify('topics')
  }

  /** Drops offered pages that have no label. */
  withdraw(topic: number, matches: (url: string) => boolean): void {
    const gone = this.#store
      .all<{ id: number; url: string }>(
        "SELECT id, url FROM examples WHERE topic = ? AND label IS NULL AND origin = 'crawl'",
        topic,
      )
      .filter(({ url }) => matches(url))
      .map(({ id }) => id)
    if (gone.length === 0) return
    this.#store.run('DELETE FROM examples WHERE id IN (SELECT value FROM json_each(?))', JSON.stringify(gone))
    this.#topics.revise(topic)
  }

  label(id: number, label: boolean | null): void {
    const { topic, url } = this.get(id)
    this.#store.transaction(() => {
      this.#store.run(
        'UPDATE examples SET label = ?, skipped = 0, labelled_at = ? WHERE id = ?',
        label === null ? null : Number(label),
        this.#topics.revisionOf(topic),
        id,
      )
      this.#topics.revise(topic)
    })
    this.#events.emit('label', topic, url, label)
  }

  skip(id: number, skipped: boolean): void {
    const { topic } = this.get(id)
    const last = this.#store.count(
      'SELECT max(skipped) FROM examples WHERE topic = ? AND label IS NULL',
      topic,
    )
    this.#store.run(
      'UPDATE examples SET skipped = ? WHERE id = ? AND label IS NULL',
      skipped ? last + 1 : 0,
      id,
    )
    this.#core.changes.notify('topics')
  }

  /** What the trainer has written in is the trainer's own, and stays on this machine. */
  edit(id: number, title: string, written: string): void {
    const { topic, url } = this.get(id)
    const text = tidy(written)
    if (!hasWords({ title, text })) throw new UserError('An example needs some words.')
    const key = url ?? keyOfText(text || title)
    if ((this.#known(topic, key)?.id ?? id) !== id)
      throw new UserError('Another example has exactly this text.')
    this.#store.transaction(() => {
      this.#store.run(
        'UPDATE examples SET key = ?, title = ?, excerpt = ?, chars = ?, edition = edition + 1, is_own = 1 WHERE id = ?',
        key,
        title,
        excerptOf(text),
        text.length,
        id,
      )
      this.#store.run('UPDATE example_texts SET text = ? WHERE example = ?', text, id)
      this.#topics.revise(topic)
    })
  }

  remove(id: number): void {
    const { topic, url, label } = this.get(id)
    this.#store.run('DELETE FROM examples WHERE id = ?', id)
    this.#topics.revise(topic)
    if (label !== null) this.#events.emit('label', topic, url, null)
  }
}
