import { InvalidArgumentError } from 'commander'
import type { Work } from '../../../shared/api/library.ts'
import { formatBytes } from '../../../shared/format.ts'
import { SECTIONS, WORK_KINDS, type Section, type WorkKind } from '../../../shared/works.ts'
import { allRows } from '../client.ts'
import type { Command } from '../command.ts'
import { orElse, type Context } from '../context.ts'
import { note } from '../output.ts'

type Chosen = { readonly kind: WorkKind } | { readonly section: Section }

const OTHER_NAMES: Record<string, WorkKind> = { movie: 'film', series: 'season', photo: 'photos' }
const KINDS = `${WORK_KINDS.join(', ')}; or a section: ${SECTIONS.join(', ')}`

/** "films" and "documents" are sections, and so take in seasons, and books and papers. */
function kindOrSection(text: string): Chosen {
  const word = text
    .trim()
    .toLowerCase()
    .replace(/^photo[ -]?albums?$/, 'photos')
  const section = SECTIONS.find((one) => one === word)
  if (section) return { section }
  const [kind] = [word, word.replace(/s$/, '')].flatMap(
    (one) =>
      WORK_KINDS.find((known) => known === one) ?? (Object.hasOwn(OTHER_NAMES, one) ? OTHER_NAMES[one]! : []),
  )
  if (!kind) throw new InvalidArgumentError(`Give one of ${KINDS}.`)
  return { kind }
}

function linesOf({ kind, title, creator, year, size, holders, have, link }: Work): string[] {
  const by = creator === null || kind === 'season' ? '' : `${creator} - `
  const from = holders
    .map(({ name, peerId, online }) => (name || peerId) + (online ? '' : ' (offline)'))
    .join(', ')
  const facts = [kind, year, formatBytes(size), have ? 'you have it' : from && `from ${from}`]
  return [`${by}${title}  (${facts.filter(Boolean).join(', ')})`, `  ${link}`]
}

async function library({ api, circle, print }: Context, { kind: chosen }: { kind?: Chosen }): Promise<void> {
  const { isSettled } = await api.library.settle({ circle })
  const works = await allRows((paging) =>
    api.library.works({ circle, ...chosen, isThorough: true, ...paging }),
  )
  const hint = chosen
    ? 'Nobody in this circle shares any of that kind.'
    : 'Nobody in this circle shares music, films, photos or documents yet.'
  await print(works, orElse(works.flatMap(linesOf), hint))
  if (!isSettled) note('Files are still being read, so more may appear.')
}

export function addLibraryCommand(program: Command): void {
  program
    .command('library')
    .description("list the circle's albums, films, books and other works")
    .option('--kind <kind>', `only one of ${KINDS}`, kindOrSection)
    .examples({ 'library --kind albums': 'each once, however many rips there are' })
    .run(library)
}
