import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { songOf } from '../../content/testing/song.ts'
import { beekeeper, topic } from '../../crawl/testing/crawls.ts'
import { BEES, CARS, prose } from '../../crawl/testing/prose.ts'
import { keepPages } from '../../search/testing/pages.ts'
import { circleOf, type Peer } from '../../testing/engines.ts'
import { albums, linkOf, reasons } from '../testing/albums.ts'

const JAZZ = [
  'Miles Davis/Kind of Blue',
  'Bill Evans/Waltz for Debby',
  'Charles Mingus/Mingus Ah Um',
  'Sonny Rollins/Saxophone Colossus',
  'Dave Brubeck/Time Out',
]
const videos = (rip: string, ...paths: string[]) =>
  Object.fromEntries(paths.map((path) => [path, `${rip} ${path}`]))
const episodes = (season: number, count: number) =>
  Array.from({ length: count }, (_, at) => `Fargo/Fargo.S0${season}E0${at + 1}.mkv`)
const onCard = async (peer: Peer) => (await peer.api.recommend.card({})).items.map(({ name }) => name)

test('on the first day a shelf of jazz is offered jazz, with true reasons, and never what it has', async () => {
  const [me, ann, bo] = await circleOf('me', 'Ann', 'Bo')
  await me.share('Music', albums('mine', ...JAZZ))
  const miles = ['Milestones', 'Miles Smiles', 'Nefertiti', 'Sorcerer'].map((title) => `Miles Davis/${title}`)
  await ann.share(
    'Music',
    albums('ann', JAZZ[0]!, 'Art Blakey/Moanin', 'Charlie Parker/Bird/Bebop', ...miles),
  )
  await bo.share('Records', {
    ...albums(
      'bo',
      'miles davis/Kind Of Blue (Remastered)',
      'Art Blakey/Moanin',
      'ABBA/Arrival/Pop',
      'Lee Morgan/The Sidewinder',
    ),
    'Loose/song.mp3': songOf({ title: 'Time Out part 2', artist: 'Dave Brubeck' }),
  })
  const offered = await reasons(me, ann, bo)
  const byMiles = Object.keys(offered).filter((title) => miles.includes(`Miles Davis/${title}`))
  expect(byMiles).toHaveLength(2)
  expect(offered).toEqual({
    [byMiles[0]!]: 'You have “Kind of Blue” by this artist',
    [byMiles[1]!]: 'You have “Kind of Blue” by this artist',
    Moanin: expect.stringMatching(/^(Ann and Bo|Bo and Ann) have this and your “Kind of Blue”$/),
    'The Sidewinder': expect.stringMatching(/One member, Bo, has this/),
    Bird: expect.stringMatching(/One member, Ann, has this/),
  })
  expect(Object.keys(offered)[0]).toBe(byMiles[0])

  const { buddies } = await me.api.recommend.buddies({ link: await linkOf(me, 'Kind of Blue') })
  expect(buddies[0]).toMatchObject({ title: 'Moanin', together: 2, have: false })
  await me.api.recommend.setPreferences({ ranker: 'eq24' })
  expect(Object.keys(await reasons(me))[0]).toBe('Moanin')
  await me.api.recommend.setPreferences({ ranker: 'regression' })

  await me.download(await linkOf(me, 'Moanin'), { isPrivate: true })
  await Promise.all([ann.stop(), bo.stop()])
  await me.restart()
  const rows = await me.api.recommend.rows({})
  expect(rows.map(({ kind }) => kind)).toEqual(['music'])
  expect(rows[0]!.suggestions.map(({ title }) => title)).toEqual(
    Object.keys(offered).filter((title) => title !== 'Moanin'),
  )
  expect(await me.api.recommend.list({})).toEqual([])
})

test('the next season, the rest of one, a sequel and a clearly better copy are each offered as that', async () => {
  const [me, ann] = await circleOf('me', 'Ann')
  await me.share(
    'Video',
    videos('mine', ...episodes(1, 3), 'Alien (1979) 480p.mkv', 'Heat (1995) 1080p.mkv', 'Dune.mkv'),
  )
  const films = ['Alien (1979) 1080p', 'Alien 3 (1992)', 'Heat (1995) 720p', 'Dune (1984)', 'Dune (2021)']
  await ann.share(
    'Video',
    videos(
      'ann',
      ...[1, 2, 3].flatMap((season) => episodes(season, 5)),
      ...films.map((film) => `${film}.mkv`),
    ),
  )
  expect(await reasons(me, ann)).toEqual({
    'Fargo, Season 1': 'This copy has 5 episodes, and yours has 3',
    'Alien 3': 'You have “Alien”, which seems to be of the same series',
  })
  await me.download((await me.api.recommend.list({}))[0]!.link)
  const offered = await reasons(me, ann)
  expect(Object.keys(offered)).toEqual(['Fargo, Season 2', 'Alien 3'])
  expect(offered['Fargo, Season 2']).toBe('You have “Fargo, Season 1”')

  const better = async () =>
    (await me.api.recommend.rows({})).find(({ kind }) => kind === 'better')?.suggestions
  const [copy, other] = (await better())!
  expect([copy!.why, copy!.name, other]).toEqual([
    'Ann has it in 1080p. Yours is 480p',
    'Alien (1979) 1080p.mkv',
    undefined,
  ])
  await me.download(copy!.link, { isPrivate: true })
  expect(await better()).toBeUndefined()
})

test('a download counts only while it is on the card, wherever it is moved, and as one row of the history', async () => {
  const [me, ann, bo] = await circleOf('me', 'Ann', 'Bo')
  const loose = Object.entries(
    albums('ann', 'Art Blakey/Moanin', 'Lee Morgan/The Sidewinder', 'Hank Mobley/Soul Station'),
  )
  await ann.share(
    'Loose',
    Object.fromEntries(loose.map(([path, bytes]) => [path.replaceAll('/', ' - '), bytes])),
  )
  await bo.share('Music', albums('bo', JAZZ[0]!))
  await me.share('Music', albums('mine', JAZZ[0]!))
  await bo.catchUp(ann)
  const before = await reasons(me, ann, bo)
  const scores = async () =>
    (await me.api.recommend.list({})).map(({ title, score, takenBy }) => [title, score, takenBy])
  const scoresBefore = await scores()

  await bo.api.settings.update({ shareHistory: false })
  const { path } = await bo.download(await linkOf(bo, 'The Sidewinder'))
  renameSync(path, join(bo.home, 'Music', 'Filed'))
  await bo.api.shelf.rescan({})
  await expect.poll(() => bo.shelfPaths()).toContainEqual(expect.stringContaining('Music/Filed/'))
  await bo.api.settings.update({ shareHistory: true })
  expect(await reasons(me, ann, bo)).toEqual(before)
  expect(await scores()).toEqual(scoresBefore)
  expect((await me.api.news.list({})).filter(({ event }) => event !== 'joined')).toEqual([])

  const link = await linkOf(bo, 'Moanin')
  await bo.download(link)
  expect(Object.entries(await reasons(me, ann, bo))[0]).toEqual([
    'Moanin',
    'Bo and Ann have this. Bo also has your “Kind of Blue”',
  ])
  expect(await onCard(bo)).toEqual(['Moanin'])
  const { rows } = await bo.api.recommend.history({})
  expect(rows.map(({ title, state }) => [title, state])).toEqual([
    ['Moanin', 'listed'],
    ['The Sidewinder', 'used'],
  ])
  await bo.api.recommend.forget({ link: rows[0]!.link })
  expect(await onCard(bo)).toEqual([])
  expect(await reasons(me, ann, bo)).toEqual(before)

  await ann.api.shelf.unshare({ path: join(ann.home, 'Loose') })
  expect(await reasons(me, ann, bo)).toEqual({})
})

test('not interested covers a work in any rip, an artist or a genre, and a preview teaches this computer alone', async () => {
  const [me, ann, bo] = await circleOf('me', 'Ann', 'Bo')
  const names = [
    'Queen/Jazz/Rock',
    'Queen/Innuendo/Rock',
    'Yes/Fragile/Rock',
    'ABBA/Arrival/Pop',
    'Nick Drake/Pink Moon/Folk',
    'Nick Drake/Bryter Layter/Folk',
  ]
  await ann.share('Music', albums('ann', ...names))
  const titles = async (...others: Peer[]) => Object.keys(await reasons(me, ...others))
  expect(await titles(ann)).toHaveLength(6)

  await me.api.recommend.dismiss({ link: await linkOf(me, 'Jazz') })
  expect((await titles()).at(-1)).toBe('Innuendo')
  await bo.share('Music', albums('bo', ...names))
  await ann.api.shelf.unshare({ path: join(ann.home, 'Music') })
  await me.api.recommend.dismissAll({ kind: 'creator', name: 'abba' })
  await me.api.recommend.dismissAll({ kind: 'genre', name: 'FOLK' })
  expect(await titles(ann, bo)).toEqual(['Fragile', 'Innuendo'])
  await me.restart()
  const { rows } = await me.api.recommend.dismissed({})
  expect(rows.map(({ name }) => name)).toEqual(['abba', 'FOLK', 'Jazz'])
  await me.api.recommend.dismiss({ link: (rows[2] as { link: string }).link, undo: true })
  await me.api.recommend.dismissAll({ kind: 'genre', name: 'Folk', undo: true })
  await expect.poll(() => titles()).toHaveLength(5)

  const { key } = (await me.api.library.works({})).rows.find(({ title }) => title === 'Pink Moon')!
  const { link } = (await me.api.library.work({ key })).files[0]!
  await me.api.recommend.played({ link })
  expect(Object.entries(await reasons(me))[0]).toEqual([
    'Bryter Layter',
    'You chose “Pink Moon” by this artist',
  ])
  expect(await onCard(me)).toEqual([])
  const [played] = (await me.api.recommend.history({})).rows
  expect(played).toMatchObject({ title: 'Pink Moon', state: 'played' })
  await me.api.recommend.forget({ link: played!.link })
  expect((await reasons(me))['Bryter Layter']).toBe('One member, Bo, has this')
})

test("documents are offered by their words and by the user's topics, beside the topic's pages", async () => {
  const [me, [ann]] = await Promise.all([beekeeper(), circleOf('Ann')])
  await me.join(ann)
  await me.share('Notes', {
    'Glaciers.txt': 'Meltwater beneath alpine glaciers speeds their sliding in summer.',
  })
  await ann.share('Notes', {
    'Ice.txt': 'How meltwater drains beneath glaciers, and why sliding slows in winter.',
    'Hives.txt': prose(BEES, 'hives'),
    'Engines.txt': prose(CARS, 'engines'),
  })
  const { id } = await me.api.topics.get({ topic })
  await me.api.topics.train({ topic })
  keepPages(me.parts, id, [
    { url: 'https://example.org/bees', title: 'A page on bees', text: prose(BEES, 'page') },
  ])
  expect(Object.entries(await reasons(me, ann))).toEqual([
    expect.toBeOneOf([
      ['Ice', 'It shares key words with “Glaciers”'],
      ['Hives', 'It fits your topic “Bees”'],
    ]),
    expect.toBeOneOf([
      ['Ice', 'It shares key words with “Glaciers”'],
      ['Hives', 'It fits your topic “Bees”'],
    ]),
    ['Engines', 'One member, Ann, has this'],
  ])
  await me.api.topics.create({ name: 'With no example yet' })
  expect(await me.api.recommend.topics({})).toMatchObject([
    { name: 'Bees', picks: [{ title: 'Hives' }, { title: 'A page on bees' }] },
  ])
})

test('in a large circle the cards meet on different rips, and no whole library is on one', async () => {
  const peers = await circleOf('me', 'Ann', 'Bo', 'Cy')
  const [me, ann, bo, cy] = peers
  for (const { circle } of peers) Object.defineProperty(circle, 'isLarge', { value: true })
  const wanted = ['Miles Davis/Kind of Blue', 'Art Blakey/Moanin', 'Dave Brubeck/Time Out']
  const library = await ann.share(
    'Music',
    albums('ann', ...Array.from({ length: 21 }, (_, at) => `Band ${at}/Record ${at}`)),
  )
  await ann.share('Jazz', albums('ann', ...wanted))
  await cy.share('Jazz', albums('cy', ...wanted))
  await me.share('Mine', albums('mine', wanted[2]!))
  await Promise.all([ann.catchUp(), cy.catchUp()])
  for (const title of ['Kind of Blue', 'Moanin', 'Time Out']) await bo.download(await linkOf(ann, title))
  await bo.download(library.link)
  await me.download(await linkOf(cy, 'Kind of Blue'))
  await bo.catchUp()
  await expect.poll(() => onCard(bo)).toEqual(['Time Out', 'Moanin', 'Kind of Blue'])
  await me.catchUp()
  await bo.api.recommend.refresh({})
  await me.api.recommend.refresh({})
  const offers = await me.api.recommend.list({})
  expect(offers).toMatchObject([
    { title: 'Moanin', creator: 'Art Blakey', why: 'One member downloaded both this and “Kind of Blue”' },
  ])
  expect((await me.download(offers[0]!.link)).path).toBe(join(me.downloadsDir, 'Art Blakey', 'Moanin'))
})
