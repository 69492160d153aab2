const UNITS: [Intl.RelativeTimeFormatUnit, seconds: number][] = [
  ['year', 31_536_000],
  ['month', 2_592_000],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
]

const relative = new Intl.RelativeTimeFormat('en')

/** "in 3 minutes" or "2 days ago"; undefined within a minute of now. */
function fromNow(seconds: number): string | undefined {
  const found = UNITS.find(([, length]) => Math.abs(seconds) >= length)
  return found && relative.format(Math.trunc(seconds / found[1]), found[0])
}

export function timeAgo(epochMs: number): string {
  return fromNow(Math.min(0, epochMs - Date.now()) / 1000) ?? 'just now'
}

export function timeUntil(seconds: number): string {
  return fromNow(seconds) ?? 'in under a minute'
}
