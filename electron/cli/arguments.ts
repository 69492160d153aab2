import { resolve } from 'node:path'
import { InvalidArgumentError, type Command } from 'commander'

/** An unset shell variable must not come to mean the current folder or the current circle. */
export function nonEmpty(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It is empty.')
  return text
}

/** The node runs in another folder than its caller, so paths are made absolute here. */
export function path(text: string): string {
  return resolve(nonEmpty(text))
}

export function wholeNumber(min: number, max = Infinity): (text: string) => number {
  const range = max === Infinity ? `${min} or more` : `from ${min} to ${max}`
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : NaN
    if (value >= min && value <= max) return value
    throw new InvalidArgumentError(`Give a whole number, ${range}.`)
  }
}

export const port = wholeNumber(0, 65_535)

/**
 * Mends a link that the shell split at stray spaces. A piece can start with a dash, so `command` must allow
 * unknown options, and what is plainly a mistyped one is refused here.
 */
export function wholeLink(pieces: string[], command: Command): string {
  const option = pieces.find((piece) => /^(-[a-z]$|--[a-z-]{2,}(=|$))/.test(piece))
  if (option !== undefined) command.error(`error: unknown option '${option}'`)
  return pieces.join('')
}
