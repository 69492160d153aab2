import {
  MAX_DETAIL_CHARS,
  MAX_DETAIL_VALUES,
  MAX_OPENING_CHARS,
  type Details,
} from '../../../shared/details.ts'
import { oneLine } from './content.ts'
import { plainText } from './plain-text.ts'

/** Details as a file gives them: of any length, and perhaps empty. */
export type RawDetails = { -readonly [Key in keyof Details]?: Details[Key] | null | undefined }

export interface Description {
  readonly details: Details
  /** A document's full text, with \f between pages, slides or sheets. */
  readonly text?: string
}

const line = (text: string, maxChars = MAX_DETAIL_CHARS): string =>
  oneLine(plainText(text.slice(0, 8 * maxChars)).normalize(), maxChars).trimEnd()

function tidy(key: string, value: RawDetails[keyof Details]): unknown {
  if (typeof value === 'string') return line(value, key === 'opening' ? MAX_OPENING_CHARS : undefined)
  if (typeof value === 'number') {
    if (key === 'year') return value >= 1000 && value <= 2200 && Math.trunc(value)
    // A scanned print may be dated before 1970.
    if (key === 'takenAt') return Number.isSafeInteger(value) && value
    return value > 0 && value < 2 ** 31 - 1 && Math.round(value)
  }
  if (!Array.isArray(value)) return value
  const lines = value.slice(0, MAX_DETAIL_VALUES).map((each) => line(each))
  // A title's place is its track's number.
  const kept = key === 'trackTitles' ? lines : [...new Set(lines)].filter(Boolean)
  return kept.some(Boolean) && kept
}

/** Within the limits of shared/details.ts, and without what is empty. */
export function tidyDetails(raw: RawDetails): Details {
  const entries = Object.entries(raw).map(([key, value]) => [key, tidy(key, value)] as const)
  return Object.fromEntries(entries.filter(([, value]) => value))
}
