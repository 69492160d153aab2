/** The end of a command's help, from calls and what each does. */
export function examples(calls: Record<string, string>): string {
  const width = Math.max(...Object.keys(calls).map((call) => call.length))
  const lines = Object.entries(calls).map(
    ([call, effect]) => `  shelfmate ${call.padEnd(width)}  # ${effect}`,
  )
  return `\nExamples:\n${lines.join('\n')}`
}
