export interface Cue {
  readonly start: number
  readonly end: number
  /** Plain text, with line breaks. */
  readonly text: string
}

const MAX_CUES = 20_000
const MAX_CUE_CHARS = 1000
const TIME = String.raw`((?:\d{1,3}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,3})?)`
const TIMING = new RegExp(String.raw`^\s*${TIME}\s*-->\s*${TIME}`)
/** An ASS event, in the order of fields that every editor writes. Its text may hold commas. */
const DIALOGUE = new RegExp(String.raw`^Dialogue:[^,]*,\s*${TIME},\s*${TIME},(?:[^,]*,){6}(.*)`)
const TAG = /<\/?(?:[biucv]|font|lang|ruby|rt|\d[\d:.]*)(?:[\s.][^<>]*)?>|\{\\[^{}]*\}/gi
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', nbsp: '\u00A0', lrm: '', rlm: '' }

function secondsOf(time: string): number {
  return time
    .replace(',', '.')
    .split(':')
    .reduce((sum, part) => sum * 60 + Number(part), 0)
}

function cueOf([, start, end]: RegExpExecArray, text: string): Cue {
  return { start: secondsOf(start!), end: secondsOf(end!), text: text.trim() }
}

/** SRT and WebVTT. A cue's text runs to the next empty line, or to the next cue where that line was left out. */
function timedBlocks(lines: readonly string[]): Cue[] {
  return lines.flatMap((line, at) => {
    const timing = TIMING.exec(line)
    if (timing === null) return []
    let end = at + 1
    while (lines[end]?.trim() && !TIMING.test(lines[end]!)) end++
    const isNumberNext = TIMING.test(lines[end] ?? '') && /^\d+$/.test(lines[end - 1]!.trim())
    const text = lines
      .slice(at + 1, isNumberNext ? end - 1 : end)
      .join('\n')
      .slice(0, MAX_CUE_CHARS)
      .replace(TAG, '')
      .replace(/&(amp|lt|gt|nbsp|lrm|rlm);/g, (_, name: string) => ENTITIES[name]!)
    return cueOf(timing, text)
  })
}

function dialogue(lines: readonly string[]): Cue[] {
  return lines.flatMap((line) => {
    const event = DIALOGUE.exec(line.slice(0, 10 * MAX_CUE_CHARS))
    // In drawing mode, the text is the outline of a shape.
    if (event === null || /\\p[1-9]/.test(line)) return []
    const text = event[3]!
      .replace(/\{[^{}]*\}/g, '')
      .replace(/\\n/gi, '\n')
      .replaceAll('\\h', '\u00A0')
    return cueOf(event, text.slice(0, MAX_CUE_CHARS))
  })
}

/** The lines of an SRT, WebVTT, ASS or SSA file, without their styling. What cannot be read is left out. */
export function parseSubtitles(file: string): Cue[] {
  const lines = file.split(/\r*\n|\r/)
  const cues = [...timedBlocks(lines), ...dialogue(lines)].filter(
    ({ start, end, text }) => text && end > start,
  )
  // A styled line is often written several times, once for each layer.
  const distinct = new Map(cues.map((cue) => [`${cue.start} ${cue.text}`, cue]))
  return [...distinct.values()].slice(0, MAX_CUES)
}
