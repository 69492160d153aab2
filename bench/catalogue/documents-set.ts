// 2,000 documents made from Debian's manuals. It is made once, in about a minute, and kept in the user's cache folder.
import { execFile, spawnSync } from 'node:child_process'
import {
  copyFileSync,
  existsSync,
  globSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { availableParallelism, homedir } from 'node:os'
import { basename, extname, join } from 'node:path'
import { promisify } from 'node:util'
import pLimit from 'p-limit'
import { spread } from '../../electron/engine/lib/random.ts'

const PACKAGES =
  'recollcmd python3-lxml poppler-utils qpdf pandoc r-doc-pdf postgresql-doc-15 python3.11-doc debian-handbook apache2-doc'
const HOME = join(homedir(), '.cache', 'shelfmate', 'bench-catalogue')
const DOC = '/usr/share/doc'
const PAGES_PER_PDF = 7
const SAMPLES_PER_FORMAT = 8
const run = promisify(execFile)

/** Words that one document has. They are taken from what it was made of, or by pdftotext. */
export interface SampleWords {
  readonly name: string
  readonly words: string[]
}

export interface DocumentSet {
  readonly folder: string
  readonly samples: SampleWords[]
}

function sources(pattern: string, count = Infinity): readonly string[] {
  const found = globSync(pattern).toSorted()
  if (found.length === 0) throw new Error(`Install these Debian packages first: ${PACKAGES}`)
  return spread(found, count)
}

/** The running text of a page, without its markup. */
export function paragraphsOf(html: string): string[] {
  return [...html.matchAll(/<p(?: [^>]*)?>([^]*?)<\/p>/g)]
    .map(([, inner]) =>
      inner!
        .replace(/<[^>]*>/g, '')
        .replace(/&#?\w+;|\s+/g, ' ')
        .trim(),
    )
    .filter(({ length }) => length > 120)
}

export function englishPages(): string[] {
  return [
    ...sources(`${DOC}/postgresql-doc-15/html/*.html`),
    ...sources(`${DOC}/python3.11/html/{library,howto,reference,tutorial,faq,whatsnew}/*.html`),
    ...sources(`${DOC}/apache2-doc/manual/en/**/*.html`),
  ]
}

async function sampleOf(path: string, source: string): Promise<SampleWords[]> {
  const text = path.endsWith('.pdf')
    ? (await run('pdftotext', [path, '-'])).stdout
    : readFileSync(source, 'utf8')
  const prose = source.endsWith('.html') ? paragraphsOf(text).join(' ') : text
  const words = [...new Set(prose.match(/(?<= )[a-z]{9,}(?= )/g))]
  return words.length >= 5 ? [{ name: basename(path), words: [...spread(words, 5)] }] : []
}

async function make(folder: string): Promise<SampleWords[]> {
  const inTurn = pLimit(availableParallelism())
  const made: { path: string; source: string }[] = []
  const place = (source: string, extension: string): string => {
    const path = join(folder, extension, `${made.length}.${extension}`)
    mkdirSync(join(folder, extension), { recursive: true })
    made.push({ path, source })
    return path
  }
  const copies = [
    ['html', sources(`${DOC}/postgresql-doc-15/html/*.html`, 450)],
    ['html', sources(`${DOC}/python3.11/html/library/*.html`, 150)],
    ['html', sources(`${DOC}/debian-handbook/html/*/sect.*.html`, 250)],
    ['txt', sources(`${DOC}/python3.11/html/_sources/**/*.txt`, 400)],
  ] as const
  for (const [extension, paths] of copies)
    for (const path of paths) copyFileSync(path, place(path, extension))

  // The length of a short paper.
  const parts = join(folder, 'parts')
  mkdirSync(parts)
  await inTurn.map(sources('/usr/share/R/doc/manual/{R-*,refman}.pdf'), (manual) =>
    run('qpdf', [
      '--warning-exit-0',
      `--split-pages=${PAGES_PER_PDF}`,
      manual,
      join(parts, basename(manual)),
    ]),
  )
  for (const part of sources(`${parts}/*.pdf`, 400)) renameSync(part, place(part, 'pdf'))
  rmSync(parts, { recursive: true })

  const formats = Object.entries({ docx: 150, odt: 50, epub: 50, pptx: 50, md: 50 }).flatMap(
    ([format, count]) => Array.from({ length: count }, () => format),
  )
  const pages = sources(`${DOC}/postgresql-doc-15/html/*.html`).filter(
    (page) =>
      !made.some(({ source }) => source === page) && paragraphsOf(readFileSync(page, 'utf8')).length >= 3,
  )
  await inTurn.map(spread(pages, formats.length), (page, index) =>
    run('pandoc', ['--quiet', '-s', '-f', 'html-native_divs', page, '-o', place(page, formats[index]!)]),
  )

  const byFormat = [...Map.groupBy(made, ({ path }) => extname(path)).values()]
  const sampled = byFormat.flatMap((files) => spread(files, SAMPLES_PER_FORMAT))
  return (await inTurn.map(sampled, ({ path, source }) => sampleOf(path, source))).flat()
}

export async function documentSet(): Promise<DocumentSet> {
  const [folder, list] = [join(HOME, 'Documents'), join(HOME, 'samples.json')]
  if (
    ['recollindex', 'pdftotext', 'qpdf', 'pandoc'].some(
      (program) => spawnSync('which', [program]).status !== 0,
    )
  )
    throw new Error(`Install these Debian packages first: ${PACKAGES}`)
  if (!existsSync(list)) {
    rmSync(folder, { recursive: true, force: true })
    writeFileSync(list, JSON.stringify(await make(folder)))
  }
  return { folder, samples: JSON.parse(readFileSync(list, 'utf8')) as SampleWords[] }
}
