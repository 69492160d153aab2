import { docxOf } from '../electron/engine/content/testing/zipped.ts'
import { expectAccessible } from './support/accessible.ts'
import { expect, test } from './support/test.ts'

test('the shelf says what could not be read, and a document becomes an example, a member’s only if asked', async ({
  cast,
}) => {
  const ben = await cast.headless('Ben')
  await ben.share('Notes', { 'swarms.txt': 'Swarms leave the hive in May' })
  const person = await cast.person('Ann', ben)
  const { api } = person.home
  const { page } = person
  await person.home.share('Papers', {
    'brood.docx': docxOf(['Queens lay eggs'], { title: 'Brood' }),
    'broken.pdf': '%PDF-1.4 and no more',
  })
  const labels = async () =>
    (await api.topics.examples({ topic: 'Bees', list: 'labelled' })).rows.map(({ title, label }) => [
      title,
      label,
    ])

  await person.open('Shelf')
  await person.button('1 file could not be read').click()
  await expect(person.row('Papers/broken.pdf')).toContainText(/damaged|not a/i)
  await person.dismiss()
  await expectAccessible(page, 'shelf with a failure')

  await person.button('Open Papers').click()
  await person.itemAction('brood.docx', 'Use as a topic’s example…')
  await person.dialog.getByLabel('Name of the new topic').fill('Bees')
  await person.confirm('Add')
  expect(await labels()).toEqual([['Brood', true]])

  await person.browse('Ben', 'Notes')
  await person.itemAction('swarms.txt', 'Use as a topic’s example…')
  await expect(person.dialog).toContainText('It is not on this computer')
  expect((await api.downloads.list({})).total).toBe(0)
  await person.dialog.getByText('Not relevant').click()
  await person.confirm('Download and add')
  expect(await labels()).toContainEqual(['Swarms leave the hive in May', false])
})
