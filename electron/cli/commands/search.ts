import type { FoundPage, SearchHit } from '../../../shared/api/search.ts'
import { UserError } from '../../../shared/errors.ts'
import { formatBytes, plural } from '../../../shared/format.ts'
import { looksLikeLink } from '../../../shared/link-text.ts'
import { awayNote, correctionNote, CUT_NOTE, factsOf, inOrder } from '../../../shared/search-results.ts'
import type { Command } from '../command.ts'
import { orElse, type Context } from '../context.ts'
import { note } from '../output.ts'

interface Options {
  readonly topic?: string
  readonly hideIrrelevant?: true
  readonly further?: true
}

function linesOf(hit: SearchHit | FoundPage): string[] {
  const names = hit.holders.map(
    ({ name, peerId, online }) => `${name || peerId}${online ? '' : ' (offline)'}`,
  )
  const from = `from ${names.join(', ')}`
  if (hit.kind === 'page')
    return [
      `${hit.name}  (page, ${hit.ownId ? 'you have it' : from})`,
      `  ${hit.snippet.text}`,
      `  ${hit.url}`,
    ]
  const { kind, path, size, have, link, title, work, formats, snippet, page, details = {} } = hit
  const held = `${formatBytes(size)}, ${have || names.length === 0 ? 'you have it' : from}`
  if (work?.isWhole)
    return [`${title}  (${held})`, `  ${[...factsOf(work), ...formats].join(' · ')}`, `  ${link}`]
  const about = [
    details.creators?.join(', '),
    details.title,
    details.album,
    formats.length > 1 && formats.join(', '),
  ].filter(Boolean)
  return [
    `${path}${kind === 'folder' ? '/' : ''}  (${held})`,
    ...(about.length > 0 ? [`  ${about.join(' · ')}`] : []),
    ...(snippet ? [`  ${page ? `Page ${page}: ` : ''}${snippet.text}`] : []),
    `  ${link}`,
  ]
}

/** Scripts get a snippet as plain text, and its marks beside it. */
function jsonOf({ snippet, ...hit }: SearchHit | FoundPage): object {
  return { title: hit.name, ...hit, snippet: snippet?.text ?? null, marks: snippet?.marks ?? [] }
}

/** A link says what it is, so nobody is asked. */
async function showLinks({ print }: Context, message: string): Promise<void> {
  const { invites, items, fault } = (await import('../../../shared/links.ts')).findLinks(message)
  const invited =
    invites[0] && `This is an invite to "${invites[0].circleName}". Give it to "shelfmate join".`
  if (items.length === 0) throw invited ? new UserError(invited) : fault!
  const found = items.map(({ item, text }) => ({ ...item, link: text }))
  await print(
    found,
    found.flatMap(({ name, size, link }) => [`${name}  (${formatBytes(size)})`, `  ${link}`]),
  )
  if (fault) note(`One of the links was left out. ${fault.message}`)
  note('Nobody was asked. "shelfmate get LINK" downloads it.')
}

async function search({ api, circle, print }: Context, query: string, options: Options): Promise<void> {
  const { topic, hideIrrelevant, further } = options
  const results = await api.search.complete({
    circle,
    query,
    topic,
    hideIrrelevant,
    further: further ? 1 : 0,
  })
  const { asked, answered, hidden, canGoFurther, isCut, problem, correction, away } = results
  const hits = inOrder(results)
  await print(hits.map(jsonOf), orElse(hits.flatMap(linesOf), `Nothing matches "${query}".`))
  if (problem !== null) return note(problem)
  if (correction) note(correctionNote(correction))
  if (isCut) note(CUT_NOTE)
  if (away.length > 0) note(awayNote(away.map(({ name }) => name)))
  else if (asked === 0) note('Nobody was asked, so only what is known here was searched.')
  if (hidden > 0) note(`Your topic hid ${plural(hidden, 'page')}.`)
  if (answered < asked) note(`${plural(asked - answered, 'member')} of ${asked} did not answer.`)
  if (canGoFurther && !further)
    note(`The likeliest ${plural(asked, 'member')} were asked. Add --further to ask more.`)
}

export function addSearchCommands(program: Command): void {
  program
    .command('search')
    .description('search names, tags, the text of documents and pages, here and across the circle')
    .argument(
      '<query...>',
      'words, "phrases", OR, -word, and filters such as artist:, year:, type: and from:',
    )
    .option('--topic <name>', 'rank pages by one of your topics')
    .option('--hide-irrelevant', 'leave out the pages that --topic turns down')
    .option('--further', 'in a large circle, ask more members')
    .examples({
      'search creme brul': 'finds "Crème brûlée.txt"',
      [`search '"blue train" type:audio size:>5mb'`]: 'a phrase, among large audio files',
      'search artist:coltrane year:1957..1961': 'by tags',
      'search varroa from:ann': "also inside one member's documents",
      [`search 'hive OR honey -wasp site:example.org'`]: 'pages of one site',
    })
    .run((context, words: string[], options: Options) => {
      if (options.hideIrrelevant && options.topic === undefined)
        context.command.error('error: --hide-irrelevant needs --topic')
      const query = words.join(' ')
      return looksLikeLink(query) ? showLinks(context, query) : search(context, query, options)
    })
}
