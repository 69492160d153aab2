// Which folders are read together, and which hold a program's sources.
import { splitDisc, tidy } from './common.ts'

const SUBTITLES = /^(?:subs?|subtitles?|untertitel|sous-titres|субтитры)$/i
const EXTRAS =
  /^(?:samples?|extras?|bonus(?: features| material)?|special features|featurettes?|trailers?|interviews|behind the scenes|deleted scenes|making of)$/i
const ARTWORK = /^(?:art|artworks?|covers?|scans?|booklet|proof|screens|extrafanart|extrathumbs)$/i
const DISC_STRUCTURE = /^(?:video_ts|bdmv|stream|side [a-h1-8]|(?:part|lp) ?\d{1,2})$/i
const ONE_EPISODE = /(?<![a-z\d])s\d{1,2}e\d{1,3}(?![\de]|-e?\d\d(?![\dp]))/i

export const isExtrasFolder = (name: string): boolean => EXTRAS.test(name)
export const isArtworkFolder = (name: string): boolean => ARTWORK.test(name)

function servesParent(name: string, parent: string): boolean {
  const isNamed = [SUBTITLES, EXTRAS, ARTWORK, DISC_STRUCTURE, ONE_EPISODE].some((pattern) =>
    pattern.test(name),
  )
  return isNamed || SUBTITLES.test(parent) || splitDisc(name).disc !== undefined
}

/** A home reaches no deeper than this. */
const MAX_LEVELS = 3

/** How many levels above a folder its home is. `names` are the folder's and those above it, nearest first. */
export function levelsToHome(names: readonly string[]): number {
  const levels = names.findIndex(
    (name, at) => at === names.length - 1 || !servesParent(tidy(name), names[at + 1]!),
  )
  return levels > MAX_LEVELS ? 0 : Math.max(0, levels)
}

const BUILD_FILE =
  /^(?:package\.json|cargo\.toml|go\.mod|pyproject\.toml|setup\.py|__init__\.py|pyvenv\.cfg|pkg-info|pom\.xml|build\.gradle(?:\.kts)?|cmakelists\.txt|makefile|configure(?:\.ac)?|meson\.build|gemfile|composer\.json|pubspec\.yaml|mix\.exs|package\.swift)$|\.(?:sln|csproj|cabal)$/i

/** Whether a file of this name makes its folder the top of a source tree. */
export function isBuildFile(name: string): boolean {
  return BUILD_FILE.test(name)
}
