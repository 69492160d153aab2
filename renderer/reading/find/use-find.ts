import { useDebouncedValue } from '@mantine/hooks'
import { useEffect, useMemo, useState } from 'react'
import type { Found } from '../../media/open-media.ts'
import { matchesIn, type Query } from './matches.ts'
import { rangesIn, reveal } from './ranges.ts'

const TYPING_MS = 180
/** Counting stops this often, to show its progress and let the window answer. */
const SLICE_MS = 40

/** A document in parts, such as pages, of which only some are drawn. */
export interface Sections {
  readonly count: number
  readonly scroller: HTMLElement
  /** The one at the top of the window. */
  current(): number
  textOf(index: number): string | Promise<string>
  /** The element with its text, if that is drawn. */
  elementOf(index: number): Element | null | undefined
  show(index: number): void
}

interface Place {
  readonly section: number
  readonly match: number
}

export interface Find {
  readonly text: string
  readonly setText: (text: string) => void
  readonly total: number
  /** From 1, or 0 before one is chosen. */
  readonly position: number
  readonly isCounting: boolean
  readonly step: (by: 1 | -1) => void
}

interface Counted {
  readonly query: Query
  /** Matches in each section so far. */
  readonly counts: number[]
  readonly isDone: boolean
}

/** Counts from the section in view on, and chooses the first match, or the one in the passage that a search showed. */
async function count(
  sections: Sections,
  query: Query,
  found: Found | undefined,
  report: { signal: AbortSignal; counted: (counted: Counted) => void; chosen: (place: Place) => void },
): Promise<void> {
  const counts = Array<number>(sections.count).fill(0)
  const from = sections.current()
  let first: Place | undefined
  let chosen: Place | undefined
  let pauseAt = performance.now() + SLICE_MS
  for (let step = 0; step < sections.count; step++) {
    const section = (from + step) % sections.count
    const text = await sections.textOf(section)
    if (report.signal.aborted) return
    const matches = matchesIn(text, query)
    counts[section] = matches.length
    if (!chosen && matches.length > 0) {
      first ??= { section, match: 0 }
      const [passage] = found ? matchesIn(text, { phrase: found.passage }) : matches
      if (passage)
        chosen = {
          section,
          match: Math.max(
            0,
            matches.findIndex(([, end]) => end > passage[0]),
          ),
        }
      else if (found?.page !== undefined && step === 0) chosen = first
      if (chosen) report.chosen(chosen)
    }
    if (performance.now() < pauseAt) continue
    report.counted({ query, counts: [...counts], isDone: false })
    await new Promise((resolve) => setTimeout(resolve))
    pauseAt = performance.now() + SLICE_MS
  }
  if (report.signal.aborted) return
  // The page that a search found stays in view, even if its words cannot be told there.
  if (!chosen && first && found?.page === undefined) report.chosen(first)
  report.counted({ query, counts, isDone: true })
}

/** Highlights the matches in what is drawn, now and later, and brings the chosen one into view. */
function highlight(sections: Sections, query: Query, place: Place | undefined): () => void {
  const known = new WeakMap<Element, Range[]>()
  const rangesOf = (index: number): Range[] => {
    const element = sections.elementOf(index)
    if (element && !known.has(element)) known.set(element, rangesIn(element, query))
    return (element && known.get(element)) ?? []
  }
  let isRevealed = false
  const paint = (): void => {
    const all = new Highlight()
    for (let index = 0; index < sections.count; index++) for (const range of rangesOf(index)) all.add(range)
    const chosen = place && rangesOf(place.section)[place.match]
    if (chosen) all.delete(chosen)
    CSS.highlights.set('match', all)
    CSS.highlights.set('chosen-match', new Highlight(...(chosen ? [chosen] : [])))
    if (chosen && !isRevealed) reveal(chosen, sections.scroller)
    isRevealed ||= chosen !== undefined
  }
  let frame = 0
  const observer = new MutationObserver(() => {
    cancelAnimationFrame(frame)
    frame = requestAnimationFrame(paint)
  })
  observer.observe(sections.scroller, { childList: true, subtree: true })
  if (place && !sections.elementOf(place.section)) sections.show(place.section)
  paint()
  return () => {
    observer.disconnect()
    cancelAnimationFrame(frame)
    CSS.highlights.delete('match')
    CSS.highlights.delete('chosen-match')
  }
}

const sum = (counts: number[]): number => counts.reduce((total, each) => total + each, 0)

/** Finds the words that a search found, until the user types others. */
export function useFind(sections: Sections | undefined, found: Found | undefined): Find {
  const [typed, setText] = useState<string>()
  const [phrase] = useDebouncedValue(typed, TYPING_MS)
  const query = useMemo((): Query | undefined => {
    if (phrase === undefined) return found?.words.length ? { words: found.words } : undefined
    return phrase.trim() ? { phrase } : undefined
  }, [phrase, found])
  const [latest, setCounted] = useState<Counted>()
  const [choice, setChoice] = useState<Place & { query: Query }>()
  const { counts = [], isDone = false } = latest?.query === query ? (latest ?? {}) : {}
  const place = choice?.query === query ? choice : undefined

  useEffect(() => {
    if (!sections || !query) return undefined
    const stop = new AbortController()
    const chosen = (first: Place): void => setChoice({ ...first, query })
    void count(sections, query, 'words' in query ? found : undefined, {
      signal: stop.signal,
      counted: setCounted,
      chosen,
    })
    return () => stop.abort()
  }, [sections, query, found])
  useEffect(() => sections && query && highlight(sections, query, place), [sections, query, place])

  const total = sum(counts)
  const position = place && total > 0 ? sum(counts.slice(0, place.section)) + place.match + 1 : 0
  function step(by: 1 | -1): void {
    if (!query || total === 0) return
    let match = position === 0 ? 0 : (position - 1 + by + total) % total
    const section = counts.findIndex((here) => (match -= here) < 0)
    setChoice({ query, section, match: match + counts[section]! })
  }
  const text = typed ?? found?.words.join(' ') ?? ''
  return { text, setText, total, position, isCounting: !isDone || phrase !== typed, step }
}
