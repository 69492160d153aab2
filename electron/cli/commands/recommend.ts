import type { Command } from 'commander'
import type { Recommendation } from '../../../shared/api/recommend.ts'
import { formatBytes } from '../../../shared/format.ts'
import { wholeNumber } from '../arguments.ts'
import { contextOf, orElse, type Context } from '../context.ts'
import { examples } from '../help.ts'

const DEFAULT_LIMIT = 20
/** The most that the API lists. */
const MAX_LIMIT = 500

function recommendationLines({ name, size, because, available, link }: Recommendation): string[] {
  return [
    `${name}  (${formatBytes(size)}${available ? '' : ', no holder is online'})`,
    `  Often taken with ${because.join(', ')}`,
    `  ${link}`,
  ]
}

async function recommend({ api, circle, print }: Context, limit: number): Promise<void> {
  await api.recommend.refresh({ circle })
  const items = await api.recommend.list({ circle, limit: Math.min(limit, MAX_LIMIT) })
  const hint =
    'Nothing yet. Recommendations come once you and others have downloaded some of the same things.'
  await print(items, orElse(items.flatMap(recommendationLines), hint))
}

export function addRecommendCommands(program: Command): void {
  program
    .command('recommend')
    .description('list what you may like, and why')
    .option('--limit <n>', `list no more than this; ${MAX_LIMIT} at most`, wholeNumber(1), DEFAULT_LIMIT)
    .addHelpText('after', examples({ 'recommend --limit 5': 'the best five' }))
    .action(({ limit }: { limit: number }, command: Command) => recommend(contextOf(command), limit))
}
