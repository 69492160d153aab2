import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible } from './support/accessible.ts'
import { expect, test } from './support/test.ts'

test('a download gets its new files, is kept up to date, and has its old version restored', async ({
  cast,
}) => {
  const owner = await cast.person('Ann')
  const person = await cast.person('follower', owner.home)
  const { page, home } = person
  await owner.home.share('Club', { 'rota.txt': 'May', 'old.txt': 'old' })
  const read = (name: string) => readFileSync(join(home.downloadsDir, 'Club', name), 'utf8')
  const following = () =>
    person
      .open('Transfers')
      .then(() => page.getByRole('radiogroup', { name: 'Show' }).getByText('Following').click())

  await person.browse('Ann')
  await person.button('Download Club').click()
  await expect(person.row('Club')).toContainText('You have it')
  await owner.open('Shelf')
  await expect(owner.page.getByRole('img', { name: 'A whole copy is with follower' })).toBeVisible()
  owner.home.write('Club', { 'rota.txt': 'June', 'new.txt': 'new' })
  await person.button('Get the 2 new files Club').dblclick()
  await expect(person.row('Club')).toContainText('You have it')
  expect(read('rota.txt')).toBe('June')

  await person.itemAction('Club', 'Keep up to date…')
  await expect(person.dialog.getByLabel('Size limit in GB')).toHaveValue('11')
  await person.confirm('Keep up to date')
  await expect(person.row('Club')).toContainText('Kept up to date')
  await following()
  home.write('Downloads/Club', { 'new.txt': 'mine' })
  owner.home.write('Club', { 'new.txt': 'her' })
  rmSync(join(owner.home.dir, 'Club/old.txt'))
  await expect(person.row('Club')).toContainText('1 file changed on both sides · 1 file no longer shared', {
    timeout: 20_000,
  })
  await expectAccessible(page, 'Following')
  await person.button('Keep everything in this circle…').click()
  await person.confirm('Keep up to date')
  await expect(person.row('Everything in Test circle')).toBeVisible()
  await person.button('Look at Club').click()
  await expect(person.dialog).toContainText('Yours: new.txt')
  await person.dismiss()

  await person.window.stop()
  await person.window.start()
  await following()
  await person.itemAction('Club', 'Old versions…')
  await person.button('Restore rota.txt').dblclick()
  await expect(person.dialog.getByRole('listitem')).toHaveCount(2)
  expect([read('rota.txt'), read('new.txt'), read('new (from Ann).txt')]).toEqual(['May', 'mine', 'her'])
  await person.dismiss()
  await person.itemAction('Club', 'Stop keeping up to date…')
  await person.confirm('Stop')
  await expect(person.button('More for Club')).toBeHidden()
})
