import { mkdirSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { program } from 'commander'
import { DEFAULT_PREFERENCES } from '../electron/engine/recommend/preferences.ts'
import { UserError } from '../shared/errors.ts'
import { plotSvg, type Plot } from './plot.ts'
import {
  bestLambda,
  centralLists,
  easeLists,
  itemBasedSuggest,
  literalPaper,
  popularity,
  userBasedSuggest,
} from './recommend/central.ts'
import { readDataSet, validationSplit, type DataSet } from './recommend/data.ts'
import { PaperFigures } from './recommend/figures.ts'
import { growth, growthPlot, growthRow } from './recommend/growth.ts'
import { coverage, mean, ndcgs, precision, quantile, standardError, type Lists } from './recommend/metrics.ts'
import { Replay } from './recommend/replay.ts'
import { halfOffline, serve, shillReach } from './recommend/trials.ts'

interface Options {
  readonly out?: string
  readonly figures?: string
  readonly validation?: string
  readonly growth?: true
  readonly speed?: true
  readonly dayOne?: true
  readonly shelves: string
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`

function kilobytes(bytes: number[]): string {
  const show = (value: number): string => `${(value / 1000).toFixed(1)} KB`
  return `mean ${show(mean(bytes))}, 95th percentile ${show(quantile(bytes, 0.95))}, most ${show(quantile(bytes, 1))}`
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
}

function printQuality({ testUsers }: DataSet, methods: Record<string, Lists>): void {
  const round = (value: number): number => Number(value.toFixed(4))
  const rows = Object.entries(methods).map(([name, lists]) => {
    const each = ndcgs(testUsers, lists)
    const figures = {
      'nDCG@10': round(mean(each)),
      'standard error': round(standardError(each)),
      'precision@10': round(precision(testUsers, lists, 10)),
      'recall@20': round(coverage(testUsers, lists, 20)),
    }
    return [name, figures]
  })
  console.table(Object.fromEntries(rows))
}

async function measure(dir: string, options: Options): Promise<void> {
  const name = basename(resolve(dir))
  const whole = readDataSet(dir)
  if (options.speed) {
    const { forYouSpeed } = await import('./recommend/speed.ts')
    return console.log((await forYouSpeed(whole)).join('\n'))
  }
  const data = options.validation === undefined ? whole : validationSplit(whole, Number(options.validation))
  if (options.dayOne) {
    const { dayOne } = await import('./recommend/day-one/day-one.ts')
    const { rows, nodes } = await dayOne(data, Number(options.shelves))
    console.table(rows)
    return console.log(nodes)
  }
  const { testUsers, downloads } = data
  const quality = (lists: Lists): number => mean(ndcgs(testUsers, lists))
  const draw = (figure: string, plots: Plot[]): void => {
    if (options.figures !== undefined && plots.length > 0)
      write(join(options.figures, `recommend-${figure}-${name}.svg`), plotSvg(...plots))
  }

  const replay = new Replay(data)
  console.log(
    `${name}: ${replay.members.length} peers, ${downloads.length} downloads, ${testUsers.length} test users`,
  )
  const figures = options.figures === undefined ? undefined : new PaperFigures(data)
  await replay.play(async (iteration) => {
    await figures?.observe(replay, iteration)
    console.error(`Iteration ${iteration} replayed after ${process.uptime().toFixed(0)} s`)
  })
  const offline = await halfOffline(replay, data)
  const { lists, coldBytes, coldPeers, secondBytes, quietBytes } = await serve(replay, data)
  const ours = lists[DEFAULT_PREFERENCES.ranker]
  if (options.out !== undefined) {
    const rows = testUsers.flatMap(({ id }, user) =>
      ours[user]!.map((item, place) => `${id}\t${item}\t${place + 1}\n`),
    )
    write(options.out, `user\titem\trank\n${rows.join('')}`)
  }
  const reach = await shillReach(replay, data)

  const lambda = bestLambda([validationSplit(data, 1)])
  const central = {
    EASE: easeLists(data, lambda),
    'SUGGEST, item-based': centralLists(data, itemBasedSuggest),
    'SUGGEST, user-based': centralLists(data, userBasedSuggest),
    Popularity: centralLists(data, popularity),
  }
  printQuality(data, {
    ...lists,
    'eq25, one-sided tables': centralLists(data, literalPaper),
    'regression, half offline': offline,
    ...central,
  })
  console.log(`Against EASE (λ = ${lambda}): ${percent(quality(ours) / quality(central.EASE))}
Against eq. 24, the paper's better formula: ${(quality(ours) / quality(lists.eq24)).toFixed(2)}x
Loss with half the peers offline: ${percent(1 - quality(offline) / quality(ours))}
Users whose top 10 shows the shill's item: ${percent(reach)}
Cold refresh: ${kilobytes(coldBytes)}; ${mean(coldPeers).toFixed(0)} members asked
The refresh after it: ${kilobytes(secondBytes)}
Refresh with no news: ${kilobytes(quietBytes)}`)

  if (figures) {
    const paper = { 'Eq. 24': lists.eq24, 'Eq. 25': lists.eq25, 'Eq. 25, no prior': lists['eq25-no-prior'] }
    draw('figure-3', figures.figure3())
    draw('figure-4', figures.figure4({ Shelfmate: ours, ...paper, ...central }))
  }
  if (options.growth) {
    const scores = {
      Shelfmate: ndcgs(testUsers, ours),
      EASE: ndcgs(testUsers, central.EASE),
      'Eq. 24': ndcgs(testUsers, lists.eq24),
      Popularity: ndcgs(testUsers, central.Popularity),
    }
    const rows = [...(await growth(data)), { members: replay.members.length + 1, lambda, scores }]
    console.table(rows.map(growthRow))
    draw('growth', [growthPlot(name, rows)])
  }
  console.error(`Done after ${process.uptime().toFixed(0)} s`)
}

await program
  .name('npm run bench:recommend --')
  .argument('<data-dir>', 'a folder with train.tsv, test.tsv and, for names, items.tsv')
  .option('--out <file>', "write each test user's top 20 here")
  .option('--growth', 'also measure circles of 7 to 300 members')
  .option('--speed', 'instead of replaying, time For you in a real engine')
  .option('--day-one', 'instead, judge small circles that have just shared their own rips')
  .option('--shelves <n>', 'for --day-one: how many members are judged at each size', '600')
  .option('--figures <dir>', 'draw the plots into this folder')
  .option('--validation <seed>', 'for tuning: judge on users held out of train.tsv, not on test.tsv')
  .action((dir: string, options: Options) =>
    measure(dir, options).catch((error: unknown) => {
      if (error instanceof UserError) program.error(error.message)
      throw error
    }),
  )
  .parseAsync()
