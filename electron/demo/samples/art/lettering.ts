import { line, placed } from './svg.ts'

const HEIGHT = 6
const ADVANCE = 6.2
const NARROW_ADVANCE = 2.6

/** Strokes in a box of 4 by 6. sharp's WebAssembly build has no fonts. */
const STROKES: Record<string, string> = {
  A: 'M0 6L2 0L4 6M.7 4.2H3.3',
  B: 'M0 2.8H2A1.4 1.4 0 0 0 2 0H0V6H2.2A1.6 1.6 0 0 0 2.2 2.8',
  C: 'M4 .6A2.6 3 0 1 0 4 5.4',
  D: 'M0 0H1A3 3 0 0 1 1 6H0Z',
  E: 'M3.7 0H.2V6H3.7M.2 3H3.2',
  F: 'M3.7 0H.2V6M.2 3H3.2',
  G: 'M4 .6A2.6 3 0 1 0 4 5.4V3.2H2.4',
  H: 'M0 0V6M4 0V6M0 3H4',
  I: 'M.2 0V6',
  J: 'M3.4 0V4.4A1.6 1.6 0 0 1 .2 4.4',
  K: 'M0 0V6M3.7 0L0 3.7M1.3 2.5L3.9 6',
  L: 'M.3 0V6H3.8',
  M: 'M-.2 6V0L2 4L4.2 0V6',
  N: 'M0 6V0L4 6V0',
  O: 'M2 0A2.3 3 0 0 0 2 6A2.3 3 0 0 0 2 0',
  P: 'M0 6V0H2.1A1.7 1.7 0 0 1 2.1 3.4H0',
  Q: 'M2 0A2.3 3 0 0 0 2 6A2.3 3 0 0 0 2 0M2.6 4.4L4.3 6.3',
  R: 'M0 6V0H2A1.7 1.7 0 0 1 2 3.4H0M1.9 3.4L3.9 6',
  S: 'M3.6 .6C2.4-.5 .3 0 .3 1.5C.3 3.2 3.8 2.6 3.8 4.4C3.8 6.1 1.3 6.5 .1 5.2',
  T: 'M0 0H4M2 0V6',
  U: 'M0 0V4A2 2 0 0 0 4 4V0',
  V: 'M0 0L2 6L4 0',
  W: 'M-.5 0L.7 6L2 1.5L3.3 6L4.5 0',
  X: 'M0 0L4 6M4 0L0 6',
  Y: 'M0 0L2 3.3L4 0M2 3.3V6',
  Z: 'M0 0H4L0 6H4',
  '&': 'M4 6L1 2A1.15 1.15 0 1 1 2.3 2.3L.8 3.4A1.4 1.4 0 0 0 2.4 5.7L3.9 3.6',
  ',': 'M.2 5.6L-.3 6.9',
}

interface Style {
  readonly colour: string
  /** Of a capital. A long line is drawn smaller, to fit `maxWidth`. */
  readonly height: number
  readonly maxWidth: number
}

/** One line of capitals, centred on a point. Other characters are left blank. */
export function lettering(text: string, x: number, y: number, { colour, height, maxWidth }: Style): string {
  let width = 0
  let letters = ''
  for (const letter of text.normalize('NFD').replace(/\p{M}/gu, '').toUpperCase()) {
    letters += placed(width, 0, 1, line(STROKES[letter] ?? '', colour, 0.75))
    width += 'I, '.includes(letter) ? NARROW_ADVANCE : ADVANCE
  }
  const scale = Math.min(height / HEIGHT, maxWidth / width)
  return placed(x - ((width - 2) * scale) / 2, y - (HEIGHT * scale) / 2, scale, letters)
}
