import { readFileSync, writeFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { Sandbox } from './testing/processes.ts'

test('with no node, a profile is backed up; once damaged, it warns until the backup is restored', async () => {
  const box = new Sandbox()
  onTestFinished(() => box.close())
  const person = box.profile('one')
  const first = await person.serve()
  await first.stop()
  const { path } = await person.json('profile', 'backup')

  writeFileSync(box.path('one/shelfmate.db'), 'Not a database any more. '.repeat(100))
  const report = await person.json('profile', 'diagnostics', 'report.json')
  expect(JSON.parse(readFileSync(report.path, 'utf8')).database).toMatchObject({ bytes: 2500, rows: {} })
  const second = await person.serve()
  const warning = expect.stringMatching(/damaged.*set-aside.*\n.*shelfmate profile restore/)
  expect(await person.run('peers')).toMatchObject({ status: 0, stderr: warning })

  const unanswered = await person.run('profile', 'restore', path)
  expect(unanswered).toMatchObject({ status: 2, stderr: expect.stringMatching(/--replace.*--add/) })
  await person.json('profile', 'restore', path, '--replace')
  const listed = await person.run('circle', 'list', '--json')
  expect(listed).toMatchObject({ stdout: expect.stringContaining(first.ready.peerId), stderr: '' })
  expect(await second.stop()).toMatchObject({ status: 0, stderr: warning })
})
