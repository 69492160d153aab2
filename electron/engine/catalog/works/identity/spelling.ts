// Reduces names to keys that other spellings of them share.
import { wordsOf } from '../../../lib/words.ts'

export function wordSet(words: string): Set<string> {
  return new Set(wordsOf(words).split(' '))
}

const MAX_REMEMBERED = 500

/** Remembers the last answers, since neighbouring files and folders mostly repeat each other's names. */
export function memoized<Answer>(work: (text: string) => Answer): (text: string) => Answer {
  const answers = new Map<string, Answer>()
  return (text) => {
    if (answers.has(text)) return answers.get(text)!
    if (answers.size === MAX_REMEMBERED) answers.clear()
    return answers.set(text, work(text)).get(text)!
  }
}

function pairs(list: string): [string, string][] {
  return list.split(/\s+/).map((pair) => pair.split('=') as [string, string])
}

/** Cyrillic and Greek, once their accents are gone. */
const LATIN = new Map(
  pairs(`а=a б=b в=v г=g ґ=g д=d е=e є=e ж=zh з=z и=i і=i ј=j к=k л=l м=m н=n о=o п=p р=r с=s т=t у=u ф=f х=h ц=ts ч=ch
    ш=sh щ=shch ъ= ы=y ь= э=e ю=yu я=ya α=a β=v γ=g δ=d ε=e ζ=z η=i θ=th ι=i κ=k λ=l μ=m ν=n ξ=x ο=o π=p ρ=r σ=s τ=t υ=u
    φ=f χ=h ψ=ps ω=o`),
)
const numbered = (words: string, first: number): [string, string][] =>
  words.split(' ').map((word, index) => [word, String(first + index)])
const SYNONYMS = new Map([
  ...numbered('one two three four five six seven eight nine ten eleven twelve thirteen', 1),
  ...numbered('1st 2nd 3rd 4th 5th 6th 7th 8th 9th', 1),
  ...numbered('first second third fourth fifth sixth seventh eighth ninth', 1),
  ...numbered('ii iii iv', 2),
  ...numbered('vi vii viii ix', 6),
  ...numbered('xi xii xiii xiv xv xvi xvii xviii xix', 11),
  ...pairs(`twenty=20 forty=40 fifty=50 doctor=dr mister=mr saint=st street=st sergeant=sgt versus=vs brothers=bros
    junior=jr okay=ok gray=grey`),
])
/** Numbers only at the end of a title, or after a word such as "part". */
const LETTER_NUMBERS = new Map(pairs('i=1 v=5 x=10'))
const BEFORE_NUMBER = wordSet(
  'vol volume pt part episode chapter book no nr number teil partie tome band tom chast',
)
const SILENT = wordSet('the and und et n')
const ARTICLES = "the|an?|l[aeo]s?|l['’]|d(?:er|ie|as|e)|el|il|het|une?|eine?"
const LAST_ARTICLE = new RegExp(`, (${ARTICLES})(?=$|:| [-([])`, 'i')
const FIRST_ARTICLE = /^(?:the|an?) (?=\S)/i
const FOREIGN_ARTICLES = wordSet('le la les der die das el los las il')

/** "Matrix, The" as "The Matrix". */
export function withArticleFirst(title: string): string {
  const found = title.includes(',') ? LAST_ARTICLE.exec(title) : null
  if (!found) return title
  const article = /['’]/.test(found[1]!) ? found[1] : `${found[1]} `
  return article + title.replace(LAST_ARTICLE, '')
}

export function sortKeyOf(name: string): string {
  const words = wordsOf(name.replace(FIRST_ARTICLE, '')) || name
  return words.slice(0, 60).replace(/\d+/g, (digits) => digits.padStart(4, '0'))
}

/** As in C++, C#, P!nk and Ke$ha. */
function withSignsSpelt(name: string): string {
  return name
    .replaceAll('++', 'pp')
    .replace(/(?<=\b[a-g])#/gi, 'sharp')
    .replace(/(?<=[a-z])[!$](?=[a-z])/gi, (sign) => (sign === '!' ? 'i' : 's'))
}

/** The words that tell a name from others: in Latin letters where there is a usual way, and with numbers as digits. */
export const keyWords = memoized((name): readonly string[] => {
  const signed = /[+#!$]/.test(name) ? withSignsSpelt(name) : name
  const words = wordsOf(withArticleFirst(signed))
  const plain = words.replace(/[α-ωа-ґ]/g, (letter) => LATIN.get(letter) ?? letter)
  // Initials are one word, also where a name has lost their dots.
  const all = plain === '' ? [] : plain.replace(/(?<=(?:^| )[a-z]) (?=[a-z](?: |$))/g, '').split(' ')
  const kept: string[] = []
  for (const [at, word] of all.entries()) {
    const isLast = at === all.length - 1
    const isArticle = word === 'a' || word === 'an' || (at === 0 && FOREIGN_ARTICLES.has(word))
    if ((SILENT.has(word) && (at > 0 || word === 'the')) || (isArticle && !isLast)) continue
    const isCounted = at > 0 && BEFORE_NUMBER.has(all[at - 1]!)
    const spelt =
      SYNONYMS.get(word) ??
      (isCounted || (isLast && at > 0) ? LETTER_NUMBERS.get(word) : undefined) ??
      (/\d/.test(word) ? word.replace(/^(?:vol|pt|part|no)?0*(?=\d+$)/, '') : word)
    if (isCounted && /^\d/.test(spelt)) kept.pop()
    kept.push(spelt)
  }
  return kept.length > 0 ? kept : all
})

const RESPELT = new Map(pairs('dgem=dgm ae=a oe=o ue=u our=or ing=in ll=l kh=h tre=ter z=s y=i j=i'))
const RESPELLING = new RegExp([...RESPELT.keys()].join('|').replace('ue', 'ue(?=[^ ])'), 'g')

/** With a space between the words. */
function respelt(words: readonly string[]): string {
  return words
    .join(' ')
    .replace(RESPELLING, (letters) => RESPELT.get(letters)!)
    .replace(/i{2,}/g, 'i')
}

export function keyOfWords(words: readonly string[]): string {
  return respelt(words).replaceAll(' ', '')
}

/** A name of signs alone, such as "÷", is its own key. */
export const keyOf = memoized((name) => keyOfWords(keyWords(name)) || name.replaceAll(' ', ''))

const ENSEMBLES =
  wordSet(`trio quartet quintet sextet septet octet band orchestra ensemble group experience his her
  et al dr prof sir`)
const BETWEEN_CREATORS = / (?:and|und|with|feat\.?|ft\.?|featuring|vs\.?|meets|[/+x]) |[&;、]/i

/** "Herbert, Frank" as "Frank Herbert". A list of names stays as it is. */
export function withSurnameLast(name: string): string {
  const [, surname, given] = /^((?:\p{Ll}+ |Le |De |Van )?[^ ,&]+), ([^,&;]+)$/u.exec(name) ?? []
  const isOneName =
    given !== undefined && given.split(' ').length <= 3 && !/^(?:jr|sr|inc|the )|\band\b/i.test(given)
  return isOneName ? `${given} ${surname}` : name
}

const keysOfName = memoized((names): readonly string[] =>
  names
    .replace(/ \(\d+\)$/, '')
    .split(BETWEEN_CREATORS, 4)
    .flatMap((name) => withSurnameLast(name.trim()).split(',', 4))
    .map(
      (name) => respelt(keyWords(name).filter((word, at) => at === 0 || !ENSEMBLES.has(word))) || name.trim(),
    )
    .filter(Boolean),
)

/** Each of the first people or groups that are named, as key words with spaces between. */
export function creatorKeys(names: readonly string[]): string[] {
  return names.slice(0, 4).flatMap(keysOfName).slice(0, 4)
}

/** What transliterations of a name agree on, as Dostoevsky and Dostojewski do. */
function consonantsOf(word: string): string {
  return word
    .replace(/[wf]/g, 'v')
    .replace(/t?s?ch/g, 'k')
    .replace(/(?<=.)[aeiouh]/g, '')
    .replace(/(.)\1+/g, '$1')
}

function isSameWord(a: string, b: string): boolean {
  return a === b || (a.length > 4 && b.length > 4 && consonantsOf(a) === consonantsOf(b))
}

/** Of two keys from `creatorKeys`. One may be shorter, as a surname is, or have initials for given names. */
export function isSameCreator(a: string, b: string): boolean {
  if (a.replaceAll(' ', '') === b.replaceAll(' ', '')) return true
  const isWithin = (few: string[], many: string[]): boolean => {
    const initials = many.map((word) => word[0]).join('')
    const missing = few.filter((word) => !many.some((other) => isSameWord(word, other)))
    const isInitials = (word: string): boolean =>
      word.length <= 3 && (initials.includes(word) || word[0] === initials[0])
    return missing.length < few.length && missing.every(isInitials)
  }
  const [one, other] = [a.split(' '), b.split(' ')]
  return isWithin(one, other) || isWithin(other, one)
}
