import { spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { beforeAll, expect, test } from 'vitest'
import { root } from './lib/project.ts'

const part = (name, file = 'index.ts') => `electron/engine/${name}/${file}`

// Each row is a file and what it imports, with the rule that must refuse it.
const FORBIDDEN = [
  [part('store', 'a.ts'), part('network'), 'engine-store-imports-only-parts-below'],
  [part('network', 'a.ts'), part('shelf'), 'engine-network-imports-only-parts-below'],
  [part('shelf', 'a.ts'), part('transfer'), 'engine-shelf-imports-only-parts-below'],
  [part('transfer', 'a.ts'), part('recommend'), 'engine-transfer-imports-only-parts-below'],
  [part('recommend', 'a.ts'), part('search'), 'engine-recommend-imports-only-parts-below'],
  [part('filter', 'a.ts'), part('crawl'), 'engine-filter-imports-only-parts-below'],
  [part('crawl', 'a.ts'), part('shelf'), 'engine-crawl-imports-only-parts-below'],
  [part('exchange', 'a.ts'), part('search'), 'engine-exchange-imports-only-parts-below'],
  [part('search', 'a.ts'), 'electron/engine/index.ts', 'engine-search-imports-only-parts-below'],
  [part('unheard-of', 'a.ts'), part('store'), 'engine-part-needs-a-place-in-the-order'],
  ['electron/engine/a.ts', 'electron/server/target.ts', 'engine-knows-no-host'],
  ['electron/server/a.ts', 'electron', 'only-desktop-imports-electron'],
  ['electron/cli/main.ts', 'electron/desktop/main.ts', 'cli-never-reaches-electron'],
  ['shared/a.ts', 'node:fs', 'pages-import-nothing-from-node'],
  ['shared/b.ts', 'renderer/target.ts', 'shared-stands-alone'],
  ['shared/c.ts', 'react', 'shared-imports-no-ui'],
  ['renderer/a.tsx', part('store'), 'renderer-imports-only-shared'],
  ['electron/server/b.ts', 'renderer/target.ts', 'main-side-imports-only-shared'],
  ['electron/server/c.ts', part('testing'), 'product-imports-no-test-code'],
  [part('transfer', 'c.ts'), part('shelf', 'rows.ts'), 'parts-are-reached-through-their-index'],
  ['electron/server/d.ts', part('shelf', 'rows.ts'), 'hosts-reach-parts-through-their-index'],
  ['shared/ring-a.ts', 'shared/ring-b.ts', 'no-cycles'],
  [part('network', 'b.ts'), part('network', 'libp2p/internals.ts'), 'libp2p-internals-stay-in-one-folder'],
  [part('network', 'c.ts'), '@libp2p/tls/utils', 'libp2p-internals-stay-in-one-folder'],
]
const ALLOWED = [
  [part('network', 'libp2p/a.ts'), '@libp2p/tls/utils'],
  [part('shelf', 'b.ts'), part('lib', 'hex.ts')],
  [part('search', 'c.ts'), part('shelf', 'in-worker.ts')],
  [part('recommend', 'b.ts'), part('store')],
  [part('crawl', 'b.ts'), part('filter')],
  [part('news', 'b.ts'), part('search')],
  [part('crawl', 'c.ts'), part('exchange')],
  [part('store', 'b.test.ts'), 'electron/engine/index.ts'],
  [part('testing', 'b.ts'), 'electron/engine/index.ts'],
  ['electron/desktop/main.ts', 'electron'],
  ['renderer/b.tsx', 'shared/target.ts'],
]

let check
beforeAll(() => {
  const folder = fs.mkdtempSync(join(tmpdir(), 'shelfmate-boundaries-'))
  const append = (file, text) => {
    fs.mkdirSync(dirname(join(folder, file)), { recursive: true })
    fs.appendFileSync(join(folder, file), text)
  }
  for (const [from, to] of [...FORBIDDEN, ...ALLOWED]) {
    const isFile = to.endsWith('.ts')
    if (isFile) append(to, '')
    // Even an import of types alone counts.
    append(
      from,
      `import type { Thing } from '${isFile ? from.replace(/[^/]+\//g, '../').replace(/[^/]+$/, to) : to}'\n`,
    )
  }
  append('shared/ring-b.ts', "import type { Thing } from './ring-a.ts'\n")
  for (const name of [
    'bin',
    'scripts/check.ts',
    'scripts/lib/project.ts',
    '.dependency-cruiser.cjs',
    'package.json',
  ]) {
    fs.cpSync(join(root, name), join(folder, name), { recursive: true })
  }
  fs.symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'), 'junction')
  check = spawnSync(process.execPath, [join(folder, 'scripts/check.ts'), 'boundaries'], { encoding: 'utf8' })
  return () => fs.rmSync(folder, { recursive: true })
})

test('a violation fails the check', () => {
  expect(check).toMatchObject({ status: 1, stderr: expect.stringContaining('Failed: boundaries') })
})

test.each(FORBIDDEN)('%s may not import %s', (from, _to, rule) => {
  expect(stripVTControlCharacters(check.stdout)).toContain(`${rule}: ${from} →`)
})

test.each(ALLOWED)('%s may import %s', (from) => {
  expect(stripVTControlCharacters(check.stdout)).not.toContain(`: ${from} →`)
})
