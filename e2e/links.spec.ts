import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { formatInvite, formatItemLink, parseInvite, parseItemLink } from '../shared/links.ts'
import { CIRCLE, expect, test } from './support/test.ts'

function wrapped(link: string) {
  return `Ann wrote:\n> Here it is (${link.replace(/.{40}/g, '$&\r\n> ')}\n> See you\n`
}

test('a pasted link only ever opens a confirmation', async ({ cast }) => {
  const [holder, person] = await Promise.all([cast.headless('holder'), cast.person('first')])
  const linkOf = await holder.share('Maps', { 'Coast.pdf': 'a map', 'Hills.pdf': 'another' })
  const link = linkOf('Coast.pdf')
  const { invite } = await holder.api.circles.invite({})
  const { api, downloadsDir } = person.home
  // Or they would pile up over the next dialog's buttons.
  async function closeNotice(text: string) {
    const notice = person.page.getByRole('alert').filter({ hasText: text })
    await notice.getByRole('button').click()
    await expect(notice).toBeHidden()
  }

  await person.paste(link)
  await closeNotice('a circle that you are not in')

  await test.step('a join that fails after its dialog was hidden says so', async () => {
    const hidden = Promise.withResolvers<void>()
    await person.page.route('**/circles/join', (route) => hidden.promise.then(() => route.continue()), {
      times: 1,
    })
    await person.paste(formatInvite({ ...parseInvite(invite), members: [] }))
    await person.button('Join').click()
    await person.button('Hide').click()
    await expect(person.dialog).toBeHidden()
    hidden.resolve()
    await closeNotice('“Join” did not work')
  })

  await person.paste(wrapped(invite))
  await expect(person.dialog).toContainText(`An invite to ${CIRCLE}`)
  await person.dismiss()
  expect(await holder.api.circles.peers({})).toEqual([])
  await person.paste(wrapped(link) + wrapped(invite))
  await expect(person.page.getByText('paste the message again')).toBeVisible()
  await person.dialog.getByLabel('Invite link').clear()
  await person.paste(wrapped(invite))
  await person.confirm('Join')
  await expect(person.switcher).toContainText('1 other online')

  await person.open('Search')
  await person.paste(wrapped(link))
  await expect(person.dialog).toContainText('Coast.pdf')
  await person.confirm('Cancel')
  await expect(person.page.getByRole('searchbox')).toBeEmpty()
  expect((await api.downloads.list({})).total).toBe(0)

  await person.paste(wrapped(invite) + wrapped(link) + linkOf('Hills.pdf'))
  await expect(person.dialog).toContainText('Download 2 items?')
  await person.confirm('Download')
  await person.open('Transfers')
  await expect(person.row('Coast.pdf')).toContainText('Done')
  await expect(person.row('Hills.pdf')).toContainText('Done')
  expect(readdirSync(downloadsDir)).toEqual(['Coast.pdf', 'Hills.pdf'])

  const folder = parseItemLink((await holder.api.shelf.browse({})).rows[0]!.link)
  const item = { ...folder.item, name: 'Atlas' }
  await person.paste(wrapped(formatItemLink({ ...folder, item, only: ['Hills.pdf'], within: 'Survey' })))
  await expect(person.dialog).toContainText('Atlas')
  await person.confirm('Download')
  await expect(person.row('Atlas')).toContainText('Done')
  expect(readdirSync(join(downloadsDir, 'Survey', 'Atlas'))).toEqual(['Hills.pdf'])
})
