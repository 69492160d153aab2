/** The name that robots.txt, meta tags and headers can address. */
export const ROBOT_NAME = 'shelfmate'

const TAKES_A_VALUE = /^(max-[\w-]+|unavailable_after)$/

/** What robots meta tags and X-Robots-Tag headers ask of this crawler. */
export function directivesOf(values: string[]): { noindex: boolean; nofollow: boolean } {
  const words = values.flatMap((value) => {
    const lower = value.toLowerCase()
    const [prefix = '', name = ROBOT_NAME] = /^\s*([\w-]+)\s*:/.exec(lower) ?? []
    const isOurs = name === ROBOT_NAME || TAKES_A_VALUE.test(name)
    // The "none" of "max-image-preview: none" is a value.
    const rules = name === ROBOT_NAME ? lower.slice(prefix.length) : lower
    return isOurs ? rules.replace(/:\s*none/g, '').split(/[\s,;]+/) : []
  })
  const asks = (word: string): boolean => words.includes(word) || words.includes('none')
  return { noindex: asks('noindex'), nofollow: asks('nofollow') }
}
