export interface Section {
  readonly heading: string
  readonly paragraphs: readonly string[]
}

/** Its words are Latin-1, with no character that XML reserves. */
export interface Text {
  readonly title: string
  readonly author: string
  readonly year: number
  readonly sections: readonly Section[]
}

export function section(heading: string, ...paragraphs: string[]): Section {
  return { heading, paragraphs }
}
