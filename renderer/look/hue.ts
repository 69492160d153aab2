import type { CSSProperties } from 'react'

/** Sets the colour of a tinted element. Each theme supplies the lightness, so any hue stays readable. */
export function withHue(degrees: number): CSSProperties {
  return { '--hue': degrees } as CSSProperties
}

/** A number that is always the same for one text, so that an item or a member keeps its looks. */
export function seedOf(text: string): number {
  let seed = 7
  for (const character of text) seed = (seed * 31 + character.charCodeAt(0)) % 1_000_003
  return seed
}

/** The colour of a work that has no picture. */
export function hueOf(title: string): number {
  return (seedOf(title) * 47) % 360
}
