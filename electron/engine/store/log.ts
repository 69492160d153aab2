import { closeSync, fstatSync, openSync, renameSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { pino, type Logger } from 'pino'

export const LOG_FILES = ['shelfmate.log', 'shelfmate.old.log'] as const
const MAX_LOG_BYTES = 5 * 2 ** 20

/** The profile's log. When it is full it replaces the one before, so the two stay under 10 MiB. */
export function openLog(profileDir: string): { log: Logger; close: () => void } {
  const [current, previous] = [join(profileDir, LOG_FILES[0]), join(profileDir, LOG_FILES[1])]
  let fd: number | undefined = openSync(current, 'a', 0o600)
  const close = (): void => {
    if (fd !== undefined) closeSync(fd)
    fd = undefined
  }
  const write = (line: string): void => {
    try {
      if (fd === undefined) return
      writeSync(fd, line)
      if (fstatSync(fd).size < MAX_LOG_BYTES) return
      close()
      renameSync(current, previous)
      fd = openSync(current, 'a', 0o600)
    } catch {
      // A full disk is often the very thing being logged, and must not become a second fault.
    }
  }
  return { log: pino({ base: null, level: process.env['SHELFMATE_LOG'] ?? 'info' }, { write }), close }
}
