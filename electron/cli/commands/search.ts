import type { Command } from 'commander'
import type { SearchHit, SearchResults } from '../../../shared/api/search.ts'
import { formatBytes, plural } from '../../../shared/format.ts'
import { contextOf, orElse, type Context } from '../context.ts'
import { examples } from '../help.ts'
import { note } from '../output.ts'

function hitLines({ kind, path, size, have, holders, link }: SearchHit): string[] {
  const where = have ? 'you have it' : `from ${holders.map(({ name, peerId }) => name || peerId).join(', ')}`
  return [`${path}${kind === 'folder' ? '/' : ''}  (${formatBytes(size)}, ${where})`, `  ${link}`]
}

async function search({ api, circle, print }: Context, query: string): Promise<void> {
  let results: SearchResults = { hits: [], asked: 0, answered: 0 }
  for await (const newer of await api.search.circle({ circle, query })) results = newer
  const { hits, asked, answered } = results
  await print(hits, orElse(hits.flatMap(hitLines), `Nothing matches "${query}".`))
  if (answered < asked) note(`${plural(asked - answered, 'member')} of ${asked} did not answer.`)
}

export function addSearchCommands(program: Command): void {
  program
    .command('search')
    .description('search names and folders, here and across the circle')
    .argument('<query...>', 'the starts of words, in any case, with or without accents')
    .addHelpText('after', examples({ 'search creme brul': 'finds "Crème brûlée.txt"' }))
    .action((words: string[], _options, command: Command) => search(contextOf(command), words.join(' ')))
}
