import { formatInvite, parseInvite } from '../shared/links.ts'
import { expectAccessible } from './support/accessible.ts'
import { expect, test } from './support/test.ts'

test('the founder blocks, unblocks and removes a member, and changes network settings', async ({ cast }) => {
  const [founder, guest] = await Promise.all([cast.person('founder'), cast.headless('guest')])
  const { page, home } = founder
  await guest.join(home)
  await founder.open('Members')
  await expect(founder.row('guest')).toContainText('Online, on your network')

  await founder.itemAction('guest', 'Block')
  await founder.confirm('Block')
  await expect(founder.row('guest')).toContainText('Blocked')
  await founder.itemAction('guest', 'Unblock')
  await expect(founder.row('guest')).toContainText('Online')
  await founder.itemAction('guest', 'Block')
  await founder.confirm('Block')
  await founder.itemAction('guest', 'Remove from circle')
  await expect(founder.dialog).toContainText('made or joined with are cancelled')
  await founder.confirm('Remove')
  await expect(founder.heading('Only you so far')).toBeVisible()
  await expect.poll(async () => (await guest.api.circles.status({})).trouble).toBe('removed')

  await founder.button('Invite someone').click()
  await expect(founder.dialog).toContainText('works only on this computer')
  const before = await page.getByLabel('Invite link').inputValue()
  await founder.dialog.getByText('Use a forwarded port').click()
  await page.getByLabel('Your public name or address').fill('home.example.org:80')
  await founder.button('Save address').click()
  await expect(founder.dialog.getByRole('alert')).toContainText('with no port')
  await expectAccessible(page, 'the invite')
  await page.getByLabel('Your public name or address').fill('home.example.org')
  await founder.button('Save address').click()
  await expect(founder.dialog).toContainText('should work from anywhere')
  await expect(page.getByLabel('Invite link')).not.toHaveValue(before)
  await founder.dismiss()

  await founder.open('Settings')
  const anywhere = page.getByRole('switch', { name: 'Reach this circle’s members in other homes' })
  await anywhere.press('Space')
  await expect(founder.dialog).toContainText('They learn your internet address')
  await founder.dismiss()
  await expect(anywhere).not.toBeChecked()
  await page.getByLabel('Speed of relaying').selectOption('No limit')
  await page.getByLabel('Connections for each circle').selectOption('Up to 30')
  await expect.poll(() => home.api.circles.settings()).toMatchObject({ relayLimit: 0, maxConnections: 30 })

  await founder.circleAction('Leave this circle')
  await expect(founder.dialog).toContainText('only members who were allowed to')
})

test('when nobody answers an invite, a reply link is offered, and the app says why nobody is there', async ({
  cast,
}) => {
  const [founder, guest] = await Promise.all([cast.headless('founder'), cast.newcomer()])
  const real = parseInvite((await founder.api.circles.invite({})).invite)
  const invite = formatInvite({ ...real, members: [{ peerId: real.founder, addresses: [] }] })
  const { page } = guest
  await page.getByLabel('Your name').fill('guest')
  await page.getByText('Join a circle').click()
  await page.getByLabel('Invite link').fill(invite)
  await guest.button('Join circle').click()
  const joinAnyway = guest.button('Join anyway and make a reply link')
  await expect(joinAnyway).toBeVisible()
  await page.getByLabel('Invite link').fill(real.text)
  await expect(joinAnyway).toBeHidden()
  await page.getByLabel('Invite link').fill(invite)
  await joinAnyway.click()
  const reply = await page.getByLabel('Reply link', { exact: true }).inputValue()
  await guest.dismiss()
  const trouble = page.getByRole('status').filter({ hasText: 'Nobody can be reached' })
  await expect(trouble).toContainText('for this computer only')
  await expectAccessible(page, 'Members in trouble')

  await founder.api.circles.join({ invite: reply })
  await expect(guest.row('founder')).toContainText('Online')
  await expect(trouble).toBeHidden()

  await founder.api.circles.block({ peer: 'guest' })
  await expect(guest.row('founder')).toContainText('Has blocked you')
  await founder.api.circles.remove({ peer: 'guest' })
  const banner = page.getByRole('alert').filter({ hasText: 'has removed you' })
  await expect(banner).toBeVisible()
  await expect(guest.row('founder')).not.toContainText('Offline')
  await expectAccessible(page, 'removed')

  await guest.button('Use a new invite').click()
  await page.getByLabel('Invite link').fill((await founder.api.circles.invite({})).invite)
  await guest.confirm('Join')
  await expect(banner).toBeHidden()
  await expect(guest.row('founder')).toContainText('Online')
})
