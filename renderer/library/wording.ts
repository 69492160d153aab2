export { KIND_LABELS, partsText } from '../../shared/work-wording.ts'

/** "47 min" or "1 h 52 min". */
export function lengthText(seconds: number): string {
  if (seconds < 59.5) return `${Math.round(seconds)} s`
  const minutes = Math.round(seconds / 60)
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

export function joinFacts(...facts: (string | number | false | null | undefined)[]): string {
  return facts.filter(Boolean).join(' · ')
}

export const SCAN_TEXT = 'A scan: its pages are pictures, so its words cannot be searched.'
