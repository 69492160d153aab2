// The built shell, on a real engine and a fake Electron.
import { randomBytes } from 'node:crypto'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join, matchesGlob, relative } from 'node:path'
import { beforeAll, expect, test, vi } from 'vitest'
import { parse } from 'yaml'
import manifest from '../../package.json' with { type: 'json' }
import { ensureFreshBuild } from '../../scripts/lib/fresh-build.ts'
import { root } from '../../scripts/lib/project.ts'
import { circleOf, Peer, scratch, writeFiles } from '../engine/testing/engines.ts'
import { readAddress } from '../server/access.ts'
import { logIn } from '../server/testing/http.ts'
import { EXPLAINED_FAILURE } from './exit-status.ts'
import { launch, launchReady, openPage } from './testing/built-shell.ts'
import type { MenuItem } from './testing/fake-electron.ts'

beforeAll(ensureFreshBuild, 300_000)

const flat = (menu: MenuItem[]): MenuItem[] => menu.flatMap((item) => [item, ...flat(item.submenu ?? [])])
const choose = (menu: MenuItem[], label: string) => flat(menu).find((item) => item.label === label)!.click!()

test('it opens one confined window on its own server, and stops the engine before it quits', async () => {
  vi.stubEnv('UV_THREADPOOL_SIZE', undefined)
  const { electron, profileDir, quit } = await launchReady()
  const [{ options, url, webContents }] = electron.windows
  expect(process.env.UV_THREADPOOL_SIZE).toBe('32')
  expect(options).toMatchObject({
    name: expect.any(String),
    windowStatePersistence: true,
    webPreferences: { sandbox: true, contextIsolation: true, nodeIntegration: false },
  })
  expect((await logIn(url)).status).toBe(200)
  expect(await (await fetch(url)).text()).toContain('<script')

  const { origin } = new URL(url)
  const [[onOpen]] = webContents.setWindowOpenHandler.mock.calls
  for (const target of [
    'https://example.org/a',
    'file:///etc/passwd',
    'smb://x/y',
    `${origin}/media/k`,
    '',
  ]) {
    expect(onOpen({ url: target })).toEqual({ action: 'deny' })
    const preventDefault = vi.fn()
    webContents.emit('will-navigate', { url: target, preventDefault })
    expect(preventDefault).toHaveBeenCalled()
  }
  expect(electron.shell.openExternal.mock.calls.flat()).toEqual(Array(2).fill('https://example.org/a'))
  const [[mayUse]] = electron.session.defaultSession.setPermissionCheckHandler.mock.calls
  expect(mayUse(null, 'fullscreen', origin)).toBe(true)
  expect(mayUse(null, 'media', origin) || mayUse(null, 'fullscreen', 'https://example.org')).toBe(false)

  const builder = parse(readFileSync(join(root, 'electron-builder.yml'), 'utf8'))
  for (const file of [join(root, manifest.main), ...electron.files].map((path) => relative(root, path))) {
    const isIn = (pattern: string) => matchesGlob(file, pattern) || file.startsWith(`${pattern}/`)
    expect([manifest.files.some(isIn), builder.files.some(isIn)], file).toEqual([true, true])
  }

  await quit()
  expect([electron.exitCode, readAddress(profileDir)?.running]).toEqual([0, false])
})

test('a second instance starts nothing', () => {
  const { electron, profileDir } = launch({ isFirstInstance: false })
  expect([electron.exitCode, readdirSync(profileDir)]).toEqual([0, ['desktop']])
})

test('a failure to start is explained in a dialog', async () => {
  const { profileDir } = await Peer.start('headless')
  const printed = vi.spyOn(console, 'error').mockReturnValue()
  const { electron } = launch({ args: [`--profile=${profileDir}`] })
  await expect.poll(() => printed).toHaveBeenCalled()
  printed.mockRestore()
  electron.becomeReady()
  await expect.poll(() => electron.exitCode).toBe(EXPLAINED_FAILURE)
  expect(electron.dialog.showErrorBox.mock.lastCall?.[1]).toContain('already running')
  expect(electron.app.setAsDefaultProtocolClient).not.toHaveBeenCalled()
})

test('links wait for the page, wherever they come from', async () => {
  const { electron } = await launchReady({ args: ['--at-login', 'shelfmate://item/cold', '--switch'] })
  expect(electron.app.setAsDefaultProtocolClient.mock.lastCall?.[0]).toBe('shelfmate')
  electron.app.emit('open-url', new Event('open-url'), 'shelfmate://item/mac')
  const heard: string[] = []
  openPage(electron).bridge.onLink((link) => heard.push(link))
  electron.app.emit('second-instance', {}, ['app', 'https://example.org', 'SHELFMATE://join/second'])
  await expect
    .poll(() => heard)
    .toEqual(['shelfmate://item/cold', 'shelfmate://item/mac', 'SHELFMATE://join/second'])
  expect(electron.windows).toHaveLength(1)
})

test('the bridge is named functions, which check their caller and their arguments', async () => {
  const { electron, home } = await launchReady()
  const { bridge, exposed } = openPage(electron)
  expect(Object.keys(exposed)).toEqual(['shelfmate'])
  expect(new Set(Object.values(bridge).map((member) => typeof member))).toEqual(new Set(['function']))
  expect(bridge.pathOfFile({ path: home })).toBe(home)
  electron.dialog.showOpenDialog.mockResolvedValue({ canceled: false, filePaths: [home] })
  expect(await bridge.pickPaths('folder')).toEqual([home])
  await expect(bridge.pickPaths('all' as never)).rejects.toThrow('kind')
  await expect(bridge.showInFolder('relative')).rejects.toThrow('absolute')
  await expect(bridge.setPreference('__proto__' as never, true)).rejects.toThrow('no such')

  const { url } = electron.windows[0]!
  const media = new URL('/media/key', url).href
  for (const frame of [null, { parent: {}, url }, { parent: null, url: media }])
    await expect(openPage(electron, frame).bridge.showInFolder(home)).rejects.toThrow('own page')
  await bridge.showInFolder(home)
  expect(electron.shell.showItemInFolder.mock.calls).toEqual([[home]])

  await expect(bridge.openInPlayer('https://example.org/media/key', 'a')).rejects.toThrow('own files')
  await bridge.openInPlayer(media, 'Film\nhttps://example.org')
  const playlist = readFileSync(electron.shell.openPath.mock.calls[0]![0], 'utf8')
  expect(playlist).toBe(`#EXTM3U\n#EXTINF:-1,Film https://example.org\n${media}\n`)
  electron.shell.openPath.mockResolvedValue('No application')
  await expect(bridge.openInPlayer(media, 'Film')).rejects.toThrow('Install one')
})

test('closing the window keeps sharing from the tray, until that is turned off', async () => {
  const { electron, host, home } = await launchReady()
  for (const _time of [1, 2]) {
    electron.windows[0]!.close()
    expect(await host.info()).toMatchObject({ version: '1.2.3' })
    choose(electron.trays[0]!.menu, 'Open Shelfmate')
  }
  expect(electron.notifications.map(({ options }) => options.title)).toEqual(['Shelfmate is still sharing'])

  await openPage(electron).bridge.setPreference('keepSharing', false)
  expect(electron.trays).toEqual([])
  electron.windows[0]!.close()
  await expect.poll(() => electron.exitCode).toBe(0)

  const again = await launchReady({ home, args: ['--at-login'] })
  expect(await openPage(again.electron).bridge.preferences()).toMatchObject({ keepSharing: false })
})

test.runIf(process.platform === 'linux')(
  'at login it starts on the same profile, with no window',
  async () => {
    const profile = `--profile=${join(scratch(), '100% "$mine"')}`
    const { electron, home } = await launchReady({ args: [profile, '--at-login'] })
    expect([electron.windows.length, electron.trays.length]).toEqual([0, 1])
    electron.app.emit('second-instance', {}, [])
    const { bridge } = openPage(electron)

    await bridge.setPreference('startAtLogin', true)
    const file = join(home, 'autostart', readdirSync(join(home, 'autostart')).join())
    expect(readFileSync(file, 'utf8')).toContain(String.raw`/100%% \\"\\$mine\\"" "--at-login"`)
    expect(await bridge.preferences()).toMatchObject({ startAtLogin: true })
    await bridge.setPreference('startAtLogin', false)
    expect(existsSync(file)).toBe(false)
  },
)

test('the menu shares a folder and opens screens, and no shortcut is taken twice', async () => {
  const { electron, api, home } = await launchReady()
  const { location } = openPage(electron)
  const keys = flat(electron.menu).flatMap(({ accelerator }) => accelerator ?? [])
  expect(keys).toEqual([...new Set(keys)])
  expect(electron.menu).toContainEqual({ role: 'editMenu' })
  for (const label of ['Back', 'Forward']) choose(electron.menu, label)
  expect(electron.windows[0]!.webContents.navigationHistory.goToOffset.mock.calls).toEqual([[-1], [1]])

  choose(electron.menu, 'Share a Folder…')
  expect(electron.dialog.showMessageBox.mock.lastCall?.[1].detail).toContain('no circle')
  await api.circles.create({ name: 'Club' })
  const filePaths = [home, writeFiles(join(home, 'Maps'), { 'coast.txt': 'a map' })]
  electron.dialog.showMessageBox.mockResolvedValue({ response: 0 })
  electron.dialog.showOpenDialog.mockResolvedValue({ canceled: false, filePaths })
  choose(electron.menu, 'Share a Folder…')
  await expect.poll(() => location.hash).toBe('#/shelf')
  expect(electron.dialog.showOpenDialog.mock.lastCall?.[1].title).toBe('Share with Club')
  expect(electron.dialog.showMessageBox.mock.lastCall?.[1].message).toContain('whole home folder')
  expect(await api.shelf.shares({})).toMatchObject([{ name: 'Maps' }])
  await expect.poll(async () => (await api.shelf.files({})).rows).toMatchObject([{ name: 'coast.txt' }])
})

test('what a standing search finds is announced once for a batch, and unnamed', async () => {
  const [[holder], { electron, api }] = await Promise.all([circleOf('holder'), launchReady()])
  await api.circles.join(await holder.api.circles.invite({}))
  await api.news.watch({ query: 'rota' })
  const unread = async () => (await api.news.searches({}))[0]!.unread
  await holder.share('May', { 'rota.zip': 'May' })
  await expect.poll(() => electron.notifications).toHaveLength(1)
  expect(JSON.stringify(electron.notifications[0]!.options)).not.toContain('rota')
  await holder.share('June', { 'rota.zip': 'June' })
  await expect.poll(unread).toBe(2)
  const marks = (await api.news.list({})).map(({ mark }) => mark)
  await api.news.markRead({ marks })
  expect([await unread(), electron.notifications.length]).toEqual([0, 1])
})

test('a download shows on the taskbar, holds off sleep on mains power, and is announced', async () => {
  const [[holder], { electron, api }] = await Promise.all([circleOf('holder'), launchReady()])
  await holder.share('Films', { '<b>film.bin': randomBytes(12 * 2 ** 20), 'secret.txt': 'private' })
  await api.circles.join(await holder.api.circles.invite({}))
  await api.settings.update({ downLimit: 64 })
  const [window] = electron.windows
  const progress = () => window.setProgressBar.mock.lastCall?.[0]
  const titles = () => electron.notifications.map(({ options }) => options.title)

  await api.downloads.add({ link: (await holder.file('<b>film.bin')).link })
  await expect.poll(progress).toBeGreaterThanOrEqual(0)
  expect(electron.blockers.size).toBe(1)
  electron.isOnBattery = true
  await expect.poll(() => electron.blockers.size).toBe(0)
  electron.isOnBattery = false
  await expect.poll(() => electron.blockers.size).toBe(1)

  await api.settings.update({ downLimit: 0 })
  await expect.poll(titles).toEqual(['<b>film.bin'])
  await expect.poll(() => [progress(), electron.blockers.size]).toEqual([-1, 0])
  expect(electron.notifications[0]!.options.body).not.toContain('film')
  const { location } = openPage(electron)
  electron.notifications[0]!.emit('click')
  await expect.poll(() => location.hash).toBe('#/transfers')

  await api.downloads.add({ link: (await holder.file('secret.txt')).link, isPrivate: true })
  await expect.poll(titles).toEqual(['<b>film.bin', 'A private download'])
})
