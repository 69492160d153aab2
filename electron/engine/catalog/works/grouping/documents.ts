import { crc32 } from 'node:zlib'
import { extensionOf, typeOfName } from '../../../../../shared/file-types.ts'
import { wordsOf } from '../../../lib/words.ts'
import { fullNamesOf, type Identity } from '../identity/identity.ts'
import { creatorKeys, keyOf, wordSet } from '../identity/spelling.ts'
import { copyOf, groupsOf, type Copy, type Home, type ListedFile } from './copy.ts'
import {
  bareTitle,
  idsOf,
  isEverydayTitle,
  readDocumentName,
  realAuthors,
  realTitle,
  repeatedPieces,
  withoutCopyMarks,
  type DocumentName,
} from '../names/documents.ts'
import { stemOf, tidy } from '../names/common.ts'

type Form = NonNullable<Identity['form']>

const NO_WORKS = wordSet('srt tex')
/** A program's sources are full of these. */
const PLAIN_TEXT = wordSet('txt md markdown rst html htm xhtml csv tsv')
const BOILERPLATE =
  /^(?:read ?me|licen[cs]e|copying|copyright|notice|change(?:log|s)|contributing|authors|code_of_conduct|security|install|requirements|cmakelists|robots)(?:[._-][\w-]{1,12})?$|^(?:torrent )?downloaded from|^~\$/i
const BOOK_FOLDER =
  /(?:^|[^a-z])(?:e-?|text)?books?\b|bücher|livres|libros|книги|calibre|novels|fiction|comics/i
const PAPER_FOLDER = /\b(?:papers|articles|preprints|publications|literature|zotero|arxiv)\b/i
const BOOK_PAGES = 120
const MARKED_LETTERS = 120
/** Best last. */
const FORMAT_ORDER = ['txt', 'mobi', 'djvu', 'doc', 'odt', 'docx', 'azw3', 'pdf', 'epub']

export function isDocumentName(name: string): boolean {
  const [type, extension] = [typeOfName(name), extensionOf(name)]
  const isReadable =
    type === 'book' ||
    type === 'document' ||
    type === 'table' ||
    PLAIN_TEXT.has(extension) ||
    extension === 'fb2'
  return isReadable && !NO_WORKS.has(extension)
}

function kindOf({ name, details = {} }: ListedFile, ids: string[], byFolder: Form | undefined): Form {
  const extension = extensionOf(name)
  if (typeOfName(name) === 'book' || extension === 'fb2' || ids.some((id) => id.startsWith('isbn:')))
    return 'book'
  const { pages = 0, creators = [], title, opening = '' } = details
  const isLong = pages >= BOOK_PAGES && creators.length > 0
  if (ids.length > 0) return isLong && byFolder !== 'paper' ? 'book' : 'paper'
  if (extension !== 'pdf') return extension === 'txt' && byFolder === 'book' ? 'book' : 'document'
  if (byFolder ?? isLong) return byFolder ?? 'book'
  const isScholarly = creators.length > 1 || /\babstract\b/i.test(opening) || /paper\b|preprint/i.test(name)
  return /\bet al\b/.test(name) || (isScholarly && title && !isEverydayTitle(tidy(title), false))
    ? 'paper'
    : 'document'
}

/** A book is known without its subtitle, and without its series. */
function shortTitlesOf(title: string): string[] | undefined {
  if (/ \(book \w+\)$/i.test(title)) return [keyOf(title.slice(0, title.lastIndexOf('(')))]
  const [main, ...rest] = title.split(/(?::| [-–—]|[;,] or,?) /i)
  if (rest.length === 0 || /\d|\b(?:vol|volume|part|book)\b/i.test(rest.join())) return undefined
  return [main!, ...(/^an? /i.test(rest[0]!) ? [] : [rest.join(' ')])].map(keyOf)
}

/** A home, with `repeatedPieces` of its documents' names. */
type DocumentHome = Home & { readonly repeated: ReadonlySet<string> }

interface Naming {
  readonly title: string
  readonly authors: string[]
  readonly year?: number
  readonly isTagged: boolean
  /** What an unpublished document's name would mean if it were a book's, as "Orwell - 1984.pdf" is. */
  readonly guess?: DocumentName
}

function namingOf(
  { name, details = {} }: ListedFile,
  home: DocumentHome,
  kind: Form,
  hasIds: boolean,
): Naming {
  const stem = stemOf(name)
  const tagged = realTitle(details.title)
  const authors = realAuthors(details.creators)
  const isOnlyId = hasIds && !/\p{L}{4} /u.test(stem.replace(/[_-]/g, ' ').replace(/^arxiv/i, ''))
  const named =
    isOnlyId || (tagged && authors[0]) ? undefined : readDocumentName(stem, home.names, home.repeated)
  const given = { authors, year: details.year, isTagged: tagged !== undefined }
  if (kind === 'document')
    return { ...given, title: tagged ?? withoutCopyMarks(stem), guess: tagged ? undefined : named }
  const title = tagged ? bareTitle(tagged) : (named?.title ?? tidy(stem))
  if (authors.length === 0 && named?.author && keyOf(named.title) === keyOf(title)) authors.push(named.author)
  return { ...given, title, year: details.year ?? named?.year }
}

function documentOf(
  file: ListedFile,
  home: DocumentHome,
  byFolder: Form | undefined,
  beside: string | undefined,
): Copy {
  const { details = {} } = file
  const [stem, extension] = [stemOf(file.name), extensionOf(file.name)]
  const ids = idsOf(stem, details.doi)
  const kind = kindOf(file, ids, byFolder)
  const { title, authors, year, isTagged, guess } = namingOf(file, home, kind, ids.length > 0)
  const key = keyOf(title)
  const isCommon = isEverydayTitle(title, kind !== 'document')
  const guessed = guess?.author ? fullNamesOf(guess.author, keyOf(guess.title), true) : undefined
  // Given names are shortened and translated, as Lev is to Leo. One word in a file's name may itself be the surname.
  const isAuthorSure = isTagged || title.includes(' ')
  const bySurname =
    authors[0] && isAuthorSure && !isCommon
      ? [keyOf(authors[0].slice(authors[0].lastIndexOf(' ') + 1)) + key]
      : []
  const opening = wordsOf(details.opening?.slice(0, 2 * MARKED_LETTERS) ?? '')
    .replaceAll(' ', '')
    .slice(0, MARKED_LETTERS)
  const identity: Identity = {
    family: 'text',
    titles: [key],
    shortTitles: guess ? undefined : shortTitlesOf(title),
    fullNames: authors[0]
      ? [...new Set([...fullNamesOf(authors[0], key, !isTagged), ...bySurname])]
      : guessed,
    isCommon: isCommon || undefined,
    creators: authors.length > 0 ? creatorKeys(authors) : undefined,
    ids: beside ? [...ids, beside] : ids.length > 0 ? ids : undefined,
    marks: opening.length > MARKED_LETTERS / 3 ? [crc32(opening)] : undefined,
    // One template gives every month's minutes the same title and opening.
    variant:
      kind === 'document'
        ? withoutCopyMarks(stem)
            .match(/(?<!\bv)\d+/g)
            ?.join(' ')
        : undefined,
    pages: extension === 'pdf' ? details.pages : undefined,
    form: kind,
  }
  const quality = extension.toUpperCase() + (details.isScan ? ', scanned' : '')
  const rank = details.isScan ? 0 : FORMAT_ORDER.indexOf(extension) + 2
  const about = {
    kind,
    title,
    creator: authors[0],
    year,
    genres: details.genres?.slice(0, 4),
    isTagged,
    quality,
    rank,
    parts: 1,
  }
  return copyOf(about, identity, [{ file, role: 'part', title }])
}

/** Each document is a copy by itself. `pictures` may hold their covers. */
export function documentsIn(home: Home, all: readonly ListedFile[], pictures: readonly ListedFile[]): Copy[] {
  const isSource = home.isInSourceTree || home.names.some((name) => /^node_modules$|_files$/.test(name))
  const files = all.filter(
    ({ name }) => !(PLAIN_TEXT.has(extensionOf(name)) && (isSource || BOILERPLATE.test(stemOf(name)))),
  )
  if (files.length === 0) return []
  const hint = home.names.find((name) => BOOK_FOLDER.test(name) || PAPER_FOLDER.test(name))
  const isCalibres = home.files.some(({ name }) => name === 'metadata.opf')
  const byFolder = isCalibres
    ? 'book'
    : hint === undefined
      ? undefined
      : PAPER_FOLDER.test(hint)
        ? 'paper'
        : 'book'
  const documentHome = { ...home, repeated: repeatedPieces(files.map(({ name }) => stemOf(name))) }
  const covers = new Map(pictures.map((file) => [stemOf(file.name).toLowerCase(), file]))
  const formats = groupsOf(files, ({ folder, name }) => `${folder}/${stemOf(name)}`)

  return formats.flatMap((group) => {
    // Report.docx and Report.pdf in one folder are one document.
    const beside = group.length > 1 ? `beside:${group[0]!.id.slice(0, 32)}` : undefined
    const cover =
      covers.get(stemOf(group[0]!.name).toLowerCase()) ??
      (formats.length === 1 ? covers.get('cover') : undefined)
    const isBook = group.some(({ name }) => typeOfName(name) === 'book')
    return group.map((file) => {
      const copy = documentOf(file, documentHome, isBook ? 'book' : byFolder, beside)
      if (cover && copy.about.kind === 'book') copy.files.push({ file: cover, role: 'cover' })
      return copy
    })
  })
}
