import { readFileSync } from 'node:fs'
import { afterAll, describe, expect, test } from 'vitest'
import { OPEN_COMMAND } from './commands/app.ts'
import { version } from './installation.ts'
import { createProgram } from './program.ts'
import { FROM_SOURCE, Sandbox } from './testing/processes.ts'

const box = new Sandbox()
afterAll(() => box.close())

describe.concurrent('with no node running', () => {
  test.for([
    [['serch', 'piano'], 'Did you mean search?'],
    [['--jsno'], "unknown option '--jsno'"],
    [['share'], "missing required argument 'path'"],
    [['share', ''], 'It is empty'],
    [['peers', 'extra'], 'too many arguments'],
    [['peers', '--profile', ''], 'It is empty'],
    [['circle'], 'list|create|use|leave'],
    [['circle', 'use'], "missing required argument 'name'"],
    [['serve', '--port', '65536'], 'from 0 to 65535'],
    [['serve', '--port', '4700', '--ui-port', '4700'], 'must differ'],
    [['recommend', '--limit', '1.5'], 'whole number'],
    [['get', 'shelfmate://item/1/abc', '--privat'], "unknown option '--privat'"],
  ] as const)('%j is a wrong call', async ([args, cause], { expect }) => {
    expect(await box.run(...args)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(cause) })
  })

  test('a command fails, and says how to start one', async ({ expect }) => {
    const { status, stdout, stderr } = await box.run('peers', '--json', '--profile', 'unused')
    expect([status, stdout]).toEqual([1, ''])
    expect(stderr).toContain(box.path('unused'))
    expect(stderr).toContain('shelfmate serve')
  })

  test('the help and the version print', async ({ expect }) => {
    expect(await box.run('--version')).toEqual({ status: 0, stdout: `${version}\n`, stderr: '' })
    expect(await box.run('--help')).toMatchObject({ status: 0, stdout: expect.stringContaining('Examples:') })
  })
})

test("every command's help has an example and the global flags", () => {
  const program = createProgram()
  for (const command of program.createHelp().visibleCommands(program)) {
    if (command.name() === 'help') continue
    let help = ''
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp()
    expect(help).toContain(`Examples:\n  shelfmate ${command.name()}`)
    expect(help).toContain('--profile')
  }
})

test('the manual has every command', () => {
  const manual = readFileSync(new URL('../../docs/cli.md', import.meta.url), 'utf8')
  const calls = createProgram().commands.flatMap((command) =>
    command.commands.length > 0
      ? command.commands.map((sub) => `${command.name()} ${sub.name()}`)
      : command.name(),
  )
  expect(calls.filter((call) => !new RegExp(`\`${call}[ \`]`).test(manual))).toEqual([OPEN_COMMAND])
})

test('a plain call loads neither the engine nor the contract', async () => {
  const logLoads = `import { registerHooks } from 'node:module'
    registerHooks({ load: (url, context, next) => (console.error(url), next(url, context)) })`
  const [node, main] = FROM_SOURCE
  const traced = new Sandbox([
    node,
    '--import',
    `data:text/javascript,${encodeURIComponent(logLoads)}`,
    main!,
  ])
  const { stderr } = await traced.run('peers').finally(() => traced.close())
  expect(stderr).toContain('/commander/')
  expect(stderr).not.toMatch(/electron\/engine|shared\/api|node_modules\/(zod|fastify|libp2p)\//)
})
