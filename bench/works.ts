// Scores the grouping of works on labelled tables: npm run bench:works -- [--mistakes] [TABLE.json...]
import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { parseArgs } from 'node:util'
import { score, type LabelledRow } from '../electron/engine/catalog/works/testing/labelled.ts'

const TABLES = ['practice', 'kept-aside'].map(
  (name) => `${import.meta.dirname}/../electron/engine/catalog/works/testing/${name}.json`,
)

const { values, positionals } = parseArgs({
  options: { mistakes: { type: 'boolean' } },
  allowPositionals: true,
})
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`
const pathOf = ({ files }: LabelledRow): string => files[0]?.path ?? ''

console.log(
  '| Table | Rows | Pairs joined | Of those right | Pairs to join | Of those joined | Rows misread |',
)
console.log('| --- | --- | --- | --- | --- | --- | --- |')
for (const table of positionals.length > 0 ? positionals : TABLES) {
  const rows = JSON.parse(readFileSync(table, 'utf8')) as LabelledRow[]
  const { joined, precision, same, recall, wrong, missed, misread } = score(rows)
  const cells = [
    basename(table),
    rows.length,
    joined,
    percent(precision),
    same,
    percent(recall),
    misread.length,
  ]
  console.log(`| ${cells.join(' | ')} |`)
  if (!values.mistakes) continue
  for (const pair of wrong) console.log(`Joined wrongly: ${pair.map(pathOf).join('  AND  ')}`)
  for (const pair of missed) console.log(`Not joined: ${pair.map(pathOf).join('  AND  ')}`)
  for (const row of misread) console.log(`Not read as one ${row.kind}: ${pathOf(row)}`)
}
