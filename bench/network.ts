import { enableCompileCache, getCompileCacheDir } from 'node:module'
import { Option, program } from 'commander'
import { measureCircle, type Options } from './network/circle-run.ts'
import { readStories } from './network/corpus.ts'
import { measureCrawl } from './network/crawl-run.ts'

// Hundreds of worker threads load the same few modules.
enableCompileCache()
process.env['NODE_COMPILE_CACHE'] ??= getCompileCacheDir()

async function run(dir: string, options: Options & { peers: string[]; only: string[] }): Promise<void> {
  const stories = readStories(dir)
  if (options.only.includes('circle')) {
    const table: Record<string, Record<string, string>> = {}
    let last = ''
    for await (const { peers, note, figures = {} } of measureCircle(
      stories,
      options.peers.map(Number),
      options,
    )) {
      if (note !== last) console.error(`${peers} peers: ${(last = note)}`)
      for (const [name, value] of Object.entries(figures)) (table[name] ??= {})[`${peers} peers`] = value
    }
    console.table(table)
  }
  if (options.only.includes('crawl')) console.table(await measureCrawl(stories, options.seed))
}

await program
  .name('bench:network')
  .description('measures search, finding holders and crawling together, among real engines on loopback')
  .argument('<data>', 'a folder with train.jsonl and test.jsonl, gzipped or not, of `text` and `labels`')
  .option('--peers <counts...>', 'the sizes at which the growing circle is measured', [
    '25',
    '50',
    '100',
    '200',
  ])
  .addOption(new Option('--only <parts...>').choices(['circle', 'crawl']).default(['circle', 'crawl']))
  .option('--queries <count>', 'searches at each size, and after peers go', Number, 100)
  .option('--files <count>', 'rare files, before and after peers go', Number, 20)
  .option('--idle <seconds>', 'how long idle traffic is counted', Number, 60)
  .option('--seed <number>', 'of who holds what, and of the queries', Number, 1)
  .action(run)
  .parseAsync()
