import { keyOf, keyWords, withArticleFirst, withSurnameLast, wordSet } from '../identity/spelling.ts'
import { BRACKETS, DASH, IS_YEAR, spaced, tidy, trimmed, YEAR } from './common.ts'

const ARXIV = /(?:^|arxiv[ .:_-]?|[([]|(?<![\d.])(?=[\d.]{9,10}v\d))(\d\d(?:0[1-9]|1[0-2])\.\d{4,5})(?!\d)/i
/** Before 2007 an id had its subject and no dot. */
const OLD_ARXIV = /^(?:arxiv[ .:_-]?)?(?:[a-z-]{2,8}[_/]?)?([09]\d(?:0[1-9]|1[0-2])\d{3})v\d/i
/** A file's name cannot hold the slash of a DOI. */
const DOI_IN_NAME = /^(?:doi[ _:-])?(10\.\d{4,9})(?:[_@:-]|%2f)(\S+)$/i
/** A preprint's DOI is not that of the paper that it becomes. */
const PREPRINT = /^10\.(?:1101\/\d|2139|21203|20944|26434|312\d\d)/
const ISBN = /(?<!\d)97[89](?:-?\d){10}(?!\d)/
const EDITION =
  /,? [([]?(?:\d{1,2}(?:st|nd|rd|th)|first|second|third|fourth|fifth|revised|illustrated|\d+th anniversary) (?:edition|edn?\b\.?)[)\]]?| \d{1,2}e$/i
const COPY_MARK = /(?:[ -](?:- )?(?:copy|kopie|final|draft|preprint|v\d\.\d|\(\d{1,2}\)))$/i
/** What a program puts in place of a title. */
const NO_TITLE =
  /^(?:microsoft (?:word|powerpoint) - |(?:untitled|unknown|document|title|slide|sheet|book|presentation|powerpoint presentation|layout|main|paper|print)[ -]?\d*$)|\.(?:docx?|pdf|dvi|tex|indd|qxd|rtf|odt|pptx?)$/i
const NO_AUTHOR =
  /^(?:unknown|admin(?:istrator)?|user|owner|author|anonymous|(?:microsoft office|windows) user)$/i
const NOT_IN_NAMES = wordSet('the a an and of in on to for is at from my how what why')
/** Any household or club has documents with these words in their titles. */
const EVERYDAY_WORDS =
  wordSet(`notes note report minutes meeting agenda invoice receipt statement bill budget tax taxes return cv
  resume letter scan scanned document doc untitled draft list todo plan schedule timetable calendar form application contract
  agreement lease policy insurance ticket tickets manual guide instructions recipe recipes homework assignment exam syllabus slides
  presentation lecture chapter introduction index contents preface editorial abstract summary thesis paper main book download
  poems collected selected complete stories works essays letters fulltext file newsletter accounts results data rechnung protokoll vertrag brief lebenslauf facture factura`)

export function idsOf(stem: string, doi: string | undefined): string[] {
  const name = tidy(stem).replace(/ \(\d+\)$/, '')
  const [, prefix, suffix] = DOI_IN_NAME.exec(name) ?? []
  const given = (doi ?? (prefix && `${prefix}/${suffix}`))
    ?.toLowerCase()
    .replace(/^(?:https?:\/\/(?:dx\.)?doi\.org\/|doi: ?)/, '')
  const isArxivs = given?.startsWith('10.48550/')
  const arxiv = ARXIV.exec(isArxivs ? given! : prefix ? '' : name)?.[1] ?? OLD_ARXIV.exec(name)?.[1]
  const isbn = ISBN.exec(name)?.[0].replaceAll('-', '')
  // A supplement carries its paper's DOI.
  const part = /suppl|appendix|\besm\b/i.test(name) ? ' supplement' : ''
  const ids = [
    given &&
      !isArxivs &&
      `${PREPRINT.test(given) ? 'preprint' : 'doi'}:${given.replace(/[^a-z\d]/g, '')}${part}`,
    arxiv && `arxiv:${arxiv}`,
    isbn && `isbn:${isbn}`,
  ]
  return ids.filter((id) => typeof id === 'string' && id !== '') as string[]
}

export const realTitle = (title: string | undefined): string | undefined =>
  title && !NO_TITLE.test(tidy(title)) ? tidy(title) : undefined

export function realAuthors(authors: readonly string[] = []): string[] {
  return authors
    .slice(0, 4)
    .map((name) => tidy(name).replace(/,? \(?\d{4}\??-\d{0,4}\)?$/, ''))
    .filter((name) => !NO_AUTHOR.test(name))
    .map(withSurnameLast)
}

/** Without an edition, a series or a publisher. A volume's number stays. */
export function bareTitle(title: string): string {
  const bare = title
    .replace(EDITION, '')
    .replace(BRACKETS, (whole, inside: string) =>
      /^(?:vol|part|book|tome|band|teil|том)\S* \w+$/i.test(inside) ? whole : '',
    )
  return withArticleFirst(trimmed(bare)) || title
}

export function withoutCopyMarks(stem: string): string {
  return spaced(stem).replace(COPY_MARK, '').replace(COPY_MARK, '')
}

/** A published title needs to be all such words to be common, and any other only to have one, or to be short. */
export function isEverydayTitle(title: string, isPublished: boolean): boolean {
  const words = keyWords(title).filter(
    (word) => /\D/.test(word) || (isPublished && word === title && word.length === 4),
  )
  const everyday = words.filter((word) => EVERYDAY_WORDS.has(word)).length
  return isPublished ? everyday === words.length : everyday > 0 || words.length < 3
}

/** How much a text looks like people's names. */
function likenessToName(text: string): number {
  if (/\bet al\b|(?:^| )\p{Lu}\.|^[^ ,]+, [^ ,]+(?: \S+)?$/u.test(text) && !/, (?:the|an?)$/i.test(text))
    return 2
  const words = text.split(' ')
  const isPlain = words.every((word) => !NOT_IN_NAMES.has(word.toLowerCase()) && !/\d/.test(word))
  return isPlain ? Number(words.length === 2 || words.length === 3) : -1
}

export interface DocumentName {
  readonly title: string
  readonly author?: string
  readonly year?: number
}

const CITATION = new RegExp(String.raw`^(\D{2,60}?),? [([]?(${YEAR})[a-c]?[)\]]?[ .,:-]{1,3}(\D.{8,})$`)

/** The first and last pieces that several of a folder's names have, which are likelier authors than titles. */
export function repeatedPieces(stems: readonly string[]): Set<string> {
  const ends = [...new Set(stems)]
    .map((stem) => tidy(stem).split(DASH))
    .flatMap((all) => (all.length > 1 ? [all[0]!, all.at(-1)!] : []))
  return new Set(
    [...Map.groupBy(ends, (piece) => piece)].filter(([, { length }]) => length > 1).map(([piece]) => piece),
  )
}

/** Reads "Author - Title", "Title - Author", "Title by Author" and "Author et al 2017 - Title". `above` are folders' names. */
export function readDocumentName(
  stem: string,
  above: readonly string[],
  repeated: ReadonlySet<string>,
): DocumentName {
  const name = withoutCopyMarks(stem)
  const [, cited, citedYear, citedTitle] = CITATION.exec(name) ?? []
  if (
    cited &&
    (likenessToName(trimmed(cited)) > 0 || !trimmed(cited).includes(' ')) &&
    !/^[([]/.test(trimmed(citedTitle!)) &&
    !DASH.test(trimmed(citedTitle!))
  )
    return {
      title: bareTitle(citedTitle!),
      author: trimmed(cited).replace(/ et al\.?$/, ''),
      year: Number(citedYear),
    }

  const all = bareTitle(name).split(DASH).filter(Boolean)
  const pieces = all.filter(
    (piece, at) =>
      !IS_YEAR.test(piece) || all.length < 3 || (at === all.length - 1 && IS_YEAR.test(all[1]!) && at > 1),
  )
  const year =
    Number(
      new RegExp(String.raw`[([](${YEAR})[)\],]`).exec(name)?.[1] ??
        all.find((piece) => !pieces.includes(piece)),
    ) || undefined
  if (pieces.length < 2) {
    const [, title, author] = /^(.+) by (\S+ .+)$/.exec(pieces[0] ?? '') ?? []
    return title && likenessToName(author!) > 0 ? { title, author, year } : { title: pieces[0] ?? name, year }
  }
  const folders = above.slice(0, 2).map((folder) => keyOf(withSurnameLast(bareTitle(tidy(folder)))))
  const [first, last] = [pieces[0]!, pieces.at(-1)!]
  // Calibre keeps a book in Author/Title.
  const score = (piece: string, other: string): number =>
    likenessToName(piece) +
    2 * Number(repeated.has(piece)) +
    3 * Number(folders[1] === keyOf(piece) && folders[0] === keyOf(other)) +
    Number(folders[0] === keyOf(withSurnameLast(piece)))
  const isAuthorLast = score(last, first) > score(first, last)
  const rest = isAuthorLast ? pieces.slice(0, -1) : pieces.slice(1)
  // As in "Author - Series 02 - Title".
  if (rest.length > 1 && /\d$/.test(rest[0]!)) rest.shift()
  return {
    title: withArticleFirst(rest.join(' - ')),
    author: withSurnameLast(isAuthorLast ? last : first).replace(/ et al\.?$/, ''),
    year,
  }
}
