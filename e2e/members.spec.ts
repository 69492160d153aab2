import { expect, test } from './support/test.ts'

test('the founder notices newcomers, tells namesakes apart, shares the right to remove, and removes a chain', async ({
  cast,
}) => {
  const [ann, bo, cy, twin] = await Promise.all([
    cast.person('Ann'),
    cast.headless('Bo'),
    cast.headless('Cy'),
    cast.headless('twin'),
  ])
  await bo.api.circles.join(await ann.home.api.circles.invite({}))
  await cy.api.circles.join(await bo.api.circles.invite({}))
  await twin.api.settings.update({ name: 'ann' })
  const { peerId } = await twin.api.circles.join(await cy.api.circles.invite({}))
  const marked = `ann #${peerId.slice(-6)}`
  const link = ann.page.getByRole('link', { name: 'Members' })
  const row = (name: string) => ann.page.getByRole('listitem').filter({ has: ann.button(`More for ${name}`) })
  await expect(link).toContainText('3 new')

  await ann.open('Members')
  await expect(link).not.toContainText('new')
  await expect(row('Bo')).toContainText(/New.*on your invite/)
  await expect(row(marked)).toContainText('on an invite from Cy')
  await expect(ann.page.getByText('They see you as Ann #')).toBeVisible()

  await ann.itemAction('Cy', 'Allow to remove members')
  await ann.confirm('Allow')
  await expect(row('Cy')).toContainText('May remove members')
  await ann.itemAction('Cy', 'Stop allowing')
  await ann.confirm('Stop allowing')
  await expect(row('Cy')).not.toContainText('May remove members')

  await ann.itemAction('Bo', 'Remove from circle')
  await expect(ann.dialog.getByRole('checkbox', { name: marked })).toBeChecked()
  await ann.dialog.getByRole('checkbox', { name: 'Cy', exact: true }).uncheck()
  await ann.confirm('Remove 2 members')
  await expect(ann.page.getByRole('group', { name: 'Members' }).getByRole('listitem')).toHaveCount(1)
  await expect(row('Cy')).toContainText('on an invite from Bo, who is no longer a member')
})

test("a member's open shelf follows what they share and keep back, and stays when they go", async ({
  cast,
}) => {
  const [ann, bo] = await Promise.all([cast.person('Ann'), cast.headless('Bo')])
  await bo.join(ann.home)
  await bo.share('Maps', { 'Coast/harbour.txt': 'Harbour', 'Hills/peak.txt': 'Peak' })
  await ann.browse('Bo', 'Maps', 'Coast')
  await bo.share('Maps', { 'Coast/reef.txt': 'Reef' })
  await expect(ann.row('reef.txt')).toBeVisible()
  await bo.api.settings.update({ excluded: ['Coast'] })
  await expect(ann.page.getByText('This folder is no longer on the shelf.')).toBeVisible()
  await expect(ann.row('reef.txt')).toBeHidden()

  await bo.stop()
  await ann.browse('Bo', 'Maps', 'Hills')
  await expect(ann.page.getByText('Their shelf (saved copy)')).toBeVisible()
  await expect(ann.row('peak.txt')).toBeVisible()
})
