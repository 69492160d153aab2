import type { Identity } from './identity.ts'
import { isSameCreator } from './spelling.ts'

/**
 * `likely` holds unless either copy could as well be another work, as a film with no year could be the remake.
 * `apart` also keeps any third copy from joining the two, which `unrelated` does not.
 */
export type Verdict = 'same' | 'likely' | 'unrelated' | 'apart'

/** Anything shorter has the same length as much else. */
const TELLING_SECONDS = 600

interface Evidence {
  readonly name: 'full' | 'title' | 'short' | 'sibling' | 'none'
  readonly creators: 'same' | 'differ' | 'unknown'
  readonly isCommon: boolean
  /** This and the next two are NaN where a copy does not say, so that every comparison fails. */
  readonly yearsApart: number
  /** As a share of the longer. */
  readonly lengthsApart: number
  /** The share of the fewer marks that the other has too. */
  readonly overlap: number
}

function countShared<Value>(a: readonly Value[] = [], b: readonly Value[] = []): number {
  let count = 0
  for (const value of a) if (b.includes(value)) count++
  return count
}

function compareNames(a: Identity, b: Identity): Evidence['name'] {
  const crosses = (one?: string[], other?: string[]): boolean =>
    countShared(one, b.titles) + countShared(a.titles, other) > 0
  if (countShared(a.fullNames, b.fullNames) > 0 || crosses(a.fullNames, b.fullNames)) return 'full'
  if (countShared(a.titles, b.titles) > 0) return 'title'
  const shared = countShared(a.shortTitles, b.shortTitles)
  // "Terminator 2" names one film, whatever follows it.
  const isNumbered =
    a.family === 'film' && a.shortTitles?.some((key) => /\d$/.test(key) && b.shortTitles?.includes(key))
  if (shared > 1 || isNumbered || crosses(a.shortTitles, b.shortTitles)) return 'short'
  return shared > 0 ? 'sibling' : 'none'
}

function compareCreators(
  { creators: a = [] }: Identity,
  { creators: b = [] }: Identity,
): Evidence['creators'] {
  if (a.some((one) => b.some((other) => isSameCreator(one, other)))) return 'same'
  // Names in two scripts may well be one name.
  return a[0] && b[0] && /[a-z]/.test(a[0]) === /[a-z]/.test(b[0]) ? 'differ' : 'unknown'
}

function evidenceOf(a: Identity, b: Identity): Evidence {
  const name = compareNames(a, b)
  const longer = Math.max(a.seconds ?? NaN, b.seconds ?? NaN)
  return {
    name,
    creators: name === 'full' ? 'same' : compareCreators(a, b),
    isCommon: Boolean(a.isCommon || b.isCommon),
    yearsApart: Math.abs((a.year ?? NaN) - (b.year ?? NaN)),
    lengthsApart: longer >= TELLING_SECONDS ? Math.abs(a.seconds! - b.seconds!) / longer : NaN,
    overlap: countShared(a.marks, b.marks) / Math.min(a.marks?.length ?? 0, b.marks?.length ?? 0),
  }
}

function compareAlbums(a: Identity, b: Identity, evidence: Evidence): Verdict {
  const { name, creators, yearsApart, overlap } = evidence
  const lengthsApart = a.parts === b.parts ? evidence.lengthsApart : NaN
  const isSameLength = lengthsApart < 0.005
  const isAlike = overlap >= 0.7
  const isGuess = a.isCreatorGuessed || b.isCreatorGuessed
  const isNamed = name === 'full' || name === 'title'
  // An artist may give several albums their own name.
  const isCommon = evidence.isCommon || a.titles[0] === a.creators?.[0]?.replaceAll(' ', '')

  if (name === 'none' && !isAlike) return 'unrelated'
  if (creators === 'differ' && !(isAlike && (isSameLength || (isGuess && !isCommon)))) return 'apart'
  if (a.variant !== b.variant && !(isNamed && (isSameLength || yearsApart === 0))) return 'apart'
  if (isAlike && isSameLength) return 'same'
  if (yearsApart > 1 && (lengthsApart > 0.08 || (isCommon && !(overlap >= 0.8)))) return 'apart'
  if (yearsApart > 1 && (a.isClassical || b.isClassical)) return 'apart'
  if (overlap < 0.25) {
    const isWeak = !isNamed || creators !== 'same' || a.creators?.[0] === 'various'
    if (isWeak || yearsApart > 1 || (isCommon && yearsApart !== 0)) return 'apart'
  }
  if (name === 'sibling') return 'apart'
  if (name === 'none') {
    const [one = '', other = ''] = [a.titles[0], b.titles[0]]
    const isWithin = (one.includes(other) || other.includes(one)) && !/\d$/.test(one) && !/\d$/.test(other)
    return overlap >= 0.9 && a.parts === b.parts && isWithin && creators !== 'differ' && !(yearsApart > 1)
      ? 'likely'
      : 'unrelated'
  }
  if (name === 'short')
    return isAlike || (creators === 'same' && !(yearsApart > 0) && !(overlap < 0.7)) ? 'likely' : 'unrelated'
  if (isAlike || isSameLength || (creators === 'same' && (yearsApart === 0 || !isCommon))) return 'same'
  if (creators === 'same') return 'likely'
  const isNameless = !a.creators?.length && !b.creators?.length
  return isCommon || lengthsApart > 0.08 || (isNameless && a.parts !== b.parts) ? 'unrelated' : 'likely'
}

function compareSongs(a: Identity, b: Identity, { name, creators }: Evidence): Verdict {
  if (creators === 'differ' || a.variant !== b.variant) return 'apart'
  if (name === 'full') return 'same'
  return name === 'title' && a.seconds! > 60 && a.seconds === b.seconds && !a.isCommon
    ? 'likely'
    : 'unrelated'
}

function compareFilms(a: Identity, b: Identity, evidence: Evidence): Verdict {
  const { name, yearsApart, lengthsApart } = evidence
  const isCommon = yearsApart === 0 ? a.isCommon && b.isCommon : evidence.isCommon
  // What one name gave as the year is part of the other's title.
  if (name === 'full' && yearsApart > 1) return 'likely'
  if (yearsApart > 1 || name === 'sibling') return 'apart'
  if (name === 'none' || (isCommon && !(lengthsApart < 0.002))) return 'unrelated'
  if (name === 'short') return yearsApart === 0 && !(lengthsApart > 0.25) ? 'likely' : 'unrelated'
  if (yearsApart === 0 || lengthsApart < 0.02) return 'same'
  // A film is dated by its first showing or by its release, which may be a year later.
  return lengthsApart > (yearsApart === 1 ? 0.06 : 0.25) ? 'apart' : 'likely'
}

function compareSeasons(a: Identity, b: Identity, { name, isCommon, yearsApart }: Evidence): Verdict {
  if (a.variant !== b.variant || yearsApart > 1 || name === 'sibling') return 'apart'
  if (name === 'none' || isCommon) return 'unrelated'
  return name !== 'short' && a.year === b.year ? 'same' : 'likely'
}

function compareTexts(a: Identity, b: Identity, { name, creators, isCommon, overlap }: Evidence): Verdict {
  if (name === 'none') return 'unrelated'
  if (creators === 'differ' || name === 'sibling') return 'apart'
  if (a.pages! > 4 * b.pages! || b.pages! > 4 * a.pages!) return 'apart'
  // A book and a paper on one subject may share a title and an author.
  const isMixed = a.form !== b.form && a.form !== 'document' && b.form !== 'document'
  if (isMixed && creators === 'same' && name !== 'full') return 'apart'
  if (a.form === 'document' && b.form === 'document') {
    if (a.variant !== b.variant && (isCommon || (a.variant && b.variant))) return 'apart'
    if (name === 'short') return 'unrelated'
    if (overlap === 1) return 'same'
    return isCommon || (overlap === 0 && creators !== 'same') ? 'unrelated' : 'likely'
  }
  if (name === 'short') return creators === 'same' ? 'likely' : 'unrelated'
  if (creators === 'same' || overlap === 1) return 'same'
  return isCommon ? 'unrelated' : 'likely'
}

/** A name says nothing here: many families have a "Holiday 2019". */
function comparePhotos(a: Identity, b: Identity, { name, overlap }: Evidence): Verdict {
  const isAlikeInSize = Math.min(a.parts!, b.parts!) >= Math.max(a.parts!, b.parts!) / 2
  return (name === 'none' ? overlap >= 0.6 && isAlikeInSize : overlap >= 0.3) ? 'same' : 'unrelated'
}

const RULES: Record<Identity['family'], (a: Identity, b: Identity, evidence: Evidence) => Verdict> = {
  album: compareAlbums,
  song: compareSongs,
  audiobook: compareTexts,
  film: compareFilms,
  season: compareSeasons,
  text: compareTexts,
  photos: comparePhotos,
}

/** A work has one id of each of these kinds. Of others, such as ISBNs, it may have many. */
const SINGLE_IDS = ['doi:', 'arxiv:', 'imdb:']

export function compare(a: Identity, b: Identity): Verdict {
  if (a.family !== b.family) return 'unrelated'
  if (a.ids && b.ids) {
    if (countShared(a.ids, b.ids) > 0) return 'same'
    const has = (ids: string[], kind: string): boolean => ids.some((id) => id.startsWith(kind))
    if (SINGLE_IDS.some((kind) => has(a.ids!, kind) && has(b.ids!, kind))) return 'apart'
  }
  return RULES[a.family](a, b, evidenceOf(a, b))
}
