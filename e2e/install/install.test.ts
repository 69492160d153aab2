// Shelfmate as a user gets it: outside the checkout, with production dependencies only, on the machine's own Node,
// and with no Python or compiler.
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import {
  cpSync,
  existsSync,
  globSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { afterAll, test, type ExpectStatic } from 'vitest'
import { Sandbox, type CommandLine } from '../../electron/cli/testing/processes.ts'
import { playStory } from '../../electron/cli/testing/story.ts'
import { pdfOf } from '../../electron/engine/content/testing/pdf.ts'
import manifest from '../../package.json' with { type: 'json' }
import { root } from '../../scripts/lib/project.ts'

/** The one that runs npm, which the launcher may have exchanged for a newer one to run this. */
const usersNode = process.env.npm_node_execpath ?? process.execPath
const scratch = mkdtempSync(join(tmpdir(), 'shelfmate-install-'))
afterAll(() => rmSync(scratch, { recursive: true, force: true }), 600_000)

/** Node, npm and the shell that npm runs scripts in. A git URL also needs git, which alone gets the whole PATH. */
const barePath = join(scratch, 'bin')
mkdirSync(barePath)
for (const name of ['node', 'npm', 'sh']) {
  const folders = [dirname(usersNode), ...process.env.PATH!.split(delimiter)]
  symlinkSync(folders.map((folder) => join(folder, name)).find(existsSync)!, join(barePath, name))
}
writeFileSync(join(barePath, 'git'), '#!/bin/sh\nPATH="$WHOLE_PATH"\nexec git "$@"\n', { mode: 0o755 })

async function run(cwd: string, program: string, ...args: string[]) {
  const env = {
    ...process.env,
    PATH: barePath,
    WHOLE_PATH: process.env.PATH,
    PYTHON: undefined,
    npm_config_python: undefined,
  }
  return (await promisify(execFile)(program, args, { cwd, env })).stdout
}

async function install(name: string, source: string) {
  const prefix = join(scratch, name)
  mkdirSync(prefix)
  await run(
    prefix,
    'npm',
    'install',
    '--prefix',
    prefix,
    '--prefer-offline',
    '--no-audit',
    '--no-fund',
    source,
  )
  const command: CommandLine = [usersNode, join(prefix, 'node_modules/.bin/shelfmate')]
  return { command, modules: join(prefix, 'node_modules') }
}

/** A repository of the working tree, so that changes are tested before they are committed. */
async function snapshot(name: string) {
  const copy = join(scratch, name)
  const files = await run(root, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')
  for (const file of files.split('\0').filter((path) => path && existsSync(join(root, path))))
    cpSync(join(root, file), join(copy, file))
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@localhost', '-c', 'commit.gpgsign=false']
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '--no-verify', '--message=Snapshot']])
    await run(copy, 'git', ...args)
  return copy
}

/** The story reaches neither every worker nor every part that is loaded late. */
async function expectEveryModuleToLoad(expect: ExpectStatic, modules: string) {
  const main = join(modules, 'shelfmate/out/main')
  const built = globSync('*.js', { cwd: main }).filter((name) => name !== 'cli.js' && name !== 'desktop.js')
  const workers = globSync('electron/**/*.worker.ts', { cwd: root })
  expect(built.filter((name) => name.endsWith('.worker.js'))).toHaveLength(workers.length)
  // sharp's package has no main entry.
  const packages = Object.keys(manifest.dependencies).map((name) =>
    name.replace(/sharp-wasm32$/, '$&/sharp.node'),
  )
  const imports = [...built.map((name) => `./${name}`), ...packages]
  const script = `process.argv = [process.execPath, '', '--version']
    for (const name of ${JSON.stringify(imports)}) await import(name)`
  await run(main, process.execPath, '--input-type=module', '--eval', script)
  for (const name of built)
    expect(readFileSync(join(main, name), 'utf8'), name).not.toMatch(/require\(["`]electron["`]\)/)
}

async function expectUiAndUpkeep(expect: ExpectStatic, command: CommandLine) {
  const box = new Sandbox(command)
  // It must also work where the pool of threads cannot be enlarged.
  const narrow = new Sandbox(['env', 'UV_THREADPOOL_SIZE=1', ...command])
  try {
    const [old, moved] = [box.profile('old'), narrow.profile('new')]
    const { ready } = await old.serve()
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(ready.ui)).text())!
    expect((await fetch(new URL(script!, ready.ui))).status).toBe(200)
    box.write({ 'Notes/note.txt': 'a note' })
    const { link } = await old.json('share', 'Notes')

    await moved.json('profile', 'restore', (await old.json('profile', 'backup')).path, '--add')
    await moved.serve()
    const { path } = await moved.json('get', link)
    expect(readFileSync(join(path, 'note.txt'), 'utf8')).toBe('a note')
  } finally {
    await Promise.all([box.close(), narrow.close()])
  }
}

/** Reading pages, training and ranking links each run on a worker of their own. */
async function expectCrawl(expect: ExpectStatic, command: CommandLine) {
  const bees = (page: string) =>
    `Bees bring nectar and pollen to the hive, and the queen lays eggs. ${page}. `.repeat(8)
  const site = createServer(({ url }, response) => {
    if (url === '/')
      response.setHeader('content-type', 'text/html').end(`<p>${bees('Home')}<a href="/a.pdf">Bees</a>`)
    else if (url === '/a.pdf')
      response.setHeader('content-type', 'application/pdf').end(pdfOf('Bees hive nectar pollen'))
    else response.writeHead(404).end()
  })
  await once(site.listen(0, '127.0.0.1'), 'listening')
  const box = new Sandbox(command)
  try {
    const trainer = box.profile('trainer')
    await trainer.serve()
    box.write({
      'yes.txt': bees('Honey'),
      'no.txt': 'The bank raised its rates, and shares fell. '.repeat(8),
    })
    await trainer.json('topic', 'add', 'Bees')
    for (const label of ['yes', 'no'])
      await trainer.json('topic', 'label', 'Bees', `--${label}`, `${label}.txt`)
    const start = `http://127.0.0.1:${(site.address() as AddressInfo).port}/`
    expect(await trainer.json('crawl', 'Bees', start, '--delay', '0')).toMatchObject({ fetched: 2, kept: 2 })
    expect(await trainer.json('search', 'nectar')).toContainEqual(
      expect.objectContaining({ url: `${start}a.pdf` }),
    )
  } finally {
    await box.close()
    site.close()
  }
}

test.concurrent('from npm pack', async ({ expect }) => {
  await run(root, 'npm', 'pack', '--pack-destination', scratch)
  const { command, modules } = await install('packed', join(scratch, `shelfmate-${manifest.version}.tgz`))
  expect(['zod', 'libp2p', 'electron'].filter((name) => existsSync(join(modules, name)))).toEqual([])
  await expectEveryModuleToLoad(expect, modules)
  await playStory(command)
  await expectUiAndUpkeep(expect, command)
  await expectCrawl(expect, command)
  await run(root, 'npm', 'run', 'smoke', '--', ...command, 'serve')
})

test.concurrent('from a git URL', async ({ expect }) => {
  const { command } = await install('cloned', `git+${pathToFileURL(await snapshot('repository')).href}`)
  await expect(playStory(command)).resolves.toBeUndefined()
})

test.concurrent('in a checkout, even after npm has written the lock again', async ({ expect }) => {
  const checkout = await snapshot('checkout')
  const npm = (...args: string[]) =>
    run(checkout, 'npm', ...args, '--prefer-offline', '--no-audit', '--no-fund')
  const locked = () => JSON.parse(readFileSync(join(checkout, 'package-lock.json'), 'utf8')).packages
  await npm('ci')
  await run(checkout, 'npm', 'run', 'smoke', '--', 'node', 'bin/shelfmate.cjs', 'serve')
  for (const args of [['install'], ['uninstall', 'yaml', 'knip']]) {
    await npm(...args)
    expect(locked()['node_modules/better-sqlite3'].gypfile, args.join(' ')).toBe(false)
  }
})
