import { SECTIONS } from '../../../../shared/works.ts'
import type { Genre } from '../../catalog/index.ts'
import { wordsOf } from '../../lib/words.ts'
import type { Evidence } from './evidence.ts'

/** Genres are related if they share a word, as "Indie rock" and "Folk rock" do, or have words of one line here. */
const FAMILIES = `jazz bebop bop swing fusion dixieland cool bossa
  blues soul funk motown gospel rnb disco
  hop rap trap grime rnb
  electronic electronica electro techno house trance dance edm dubstep idm dnb bass synthpop breakbeat
  ambient chillout downtempo lounge trip age
  metal metalcore deathcore grindcore doom thrash djent
  punk hardcore emo screamo ska grunge
  indie alternative britpop shoegaze lo
  folk country bluegrass americana acoustic songwriter celtic
  classical baroque opera romantic orchestral chamber choral symphony soundtrack
  reggae dub ska dancehall rocksteady
  latin salsa tango samba bossa cumbia reggaeton flamenco mpb
  industrial ebm darkwave gothic goth wave
  pop dance rnb disco`
  .split('\n')
  .map((line) => new Set(line.trim().split(' ')))

/** "Hard bop" is no relative of "Hard rock". */
const QUALIFIERS = new Set(
  'hard soft heavy classic modern contemporary new nu neo old post progressive music and'.split(' '),
)

/** As how many works the estimate from a genre's relatives counts, and the usual share among those relatives. */
const PRIOR_WORKS = 12
const FAMILY_PRIOR_WORKS = 20
const NO_GENRE = 0.7

export interface GenreTaste {
  /** How many times likelier the user is to want a work of this genre than any work. */
  readonly lift: number
  readonly genre: Genre | undefined
  /** How many of the user's works are of it. */
  readonly owned: number
  /** The user has nothing of it, nor of any related one. */
  readonly isForeign: boolean
  readonly isHidden: boolean
}

function featuresOf({ section, name }: Genre): string[] {
  const words = wordsOf(name)
    .split(' ')
    .filter((word) => !QUALIFIERS.has(word))
  const families = FAMILIES.flatMap((family, place) =>
    words.some((word) => family.has(word)) ? `#${place}` : [],
  )
  return [...words, ...families].map((feature) => `${section} ${feature}`)
}

/** For each of the table's sets of genres, by the one that suits the user best. `shares` is the user's of each section. */
export function genreTastes(
  { table, taste, hiddenGenres }: Evidence,
  holders: Uint8Array,
  shares: number[],
): GenreTaste[] {
  const { genres, genreSets, genreSetOf, held } = table
  const zeros = (length: number): Record<'all' | 'liked' | 'dismissed' | 'owned', Float64Array> => ({
    all: new Float64Array(length),
    liked: new Float64Array(length),
    dismissed: new Float64Array(length),
    owned: new Float64Array(length),
  })
  const [ofSet, ofGenre] = [zeros(genreSets.length), zeros(genres.length)]
  for (let column = 0; column < taste.length; column++) {
    const [set, weight] = [genreSetOf[column]!, taste[column]!]
    if (holders[column] === 0 && weight === 0) continue
    ofSet.all[set]!++
    if (weight < 0) ofSet.dismissed[set]!++
    else ofSet.liked[set]! += weight
    if (weight > 0 && held[column]! > 0) ofSet.owned[set]!++
  }
  for (const count of ['all', 'liked', 'dismissed', 'owned'] as const)
    for (const [set, places] of genreSets.entries())
      for (const place of places) ofGenre[count][place]! += ofSet[count][set]!

  const features = genres.map(featuresOf)
  const ofFeature = new Map<string, { all: number; liked: number }>()
  const likedIn = SECTIONS.map(() => 0)
  for (const [place, { section }] of genres.entries()) {
    likedIn[section]! += ofGenre.liked[place]!
    for (const feature of new Set(features[place])) {
      const { all = 0, liked = 0 } = ofFeature.get(feature) ?? {}
      ofFeature.set(feature, { all: all + ofGenre.all[place]!, liked: liked + ofGenre.liked[place]! })
    }
  }

  const tastes = genres.map((genre, place): GenreTaste => {
    const [share, all, liked] = [shares[genre.section]!, ofGenre.all[place]!, ofGenre.liked[place]!]
    const relatives = features[place]!.map((feature) => ofFeature.get(feature)!).reduce(
      (sum, one) => ({ all: sum.all + one.all - all, liked: sum.liked + one.liked - liked }),
      { all: 0, liked: 0 },
    )
    const ofRelatives = (relatives.liked + FAMILY_PRIOR_WORKS * share) / (relatives.all + FAMILY_PRIOR_WORKS)
    const ofOwn = (liked + PRIOR_WORKS * Math.sqrt(ofRelatives * share)) / (all + PRIOR_WORKS)
    const isKnown = likedIn[genre.section]! > 0
    return {
      lift: ((isKnown ? ofOwn / share : 1) * (liked + 3)) / (liked + 3 + 2 * ofGenre.dismissed[place]!),
      genre,
      owned: ofGenre.owned[place]!,
      isForeign: likedIn[genre.section]! >= 5 && liked + relatives.liked < 1e-6,
      isHidden: hiddenGenres.has(genre.key),
    }
  })
  return genreSets.map((places) => {
    const all = places.map((place) => tastes[place]!)
    if (all.length === 0)
      return { lift: NO_GENRE, genre: undefined, owned: 0, isForeign: false, isHidden: false }
    const best = all.reduce((a, b) => (b.lift > a.lift ? b : a))
    return {
      ...best,
      isForeign: all.every((one) => one.isForeign),
      isHidden: all.some((one) => one.isHidden),
    }
  })
}
