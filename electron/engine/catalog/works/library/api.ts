import type { Page } from '../../../../../shared/api/common.ts'
import type { libraryContract, Photo, Work, WorkFile } from '../../../../../shared/api/library.ts'
import { UserError } from '../../../../../shared/errors.ts'
import { typeOfName } from '../../../../../shared/file-types.ts'
import { formatItemLink } from '../../../../../shared/links.ts'
import { procedures, type Handlers } from '../../../lib/procedures.ts'
import { endsInTime } from '../../../lib/waiting.ts'
import type { Circle, Circles } from '../../../network/index.ts'
import { shelfEntry, type Shelf } from '../../../shelf/index.ts'
import type { Core } from '../../../store/index.ts'
import type { CircleLists } from '../../circle-lists.ts'
import { pathOf } from '../../file/entries.ts'
import type { Have } from '../../shelves/api.ts'
import { shortId } from '../tables/schema.ts'
import type { Filters } from './filters.ts'
import { OnDisk } from './on-disk.ts'
import { Presenter } from './present.ts'
import type { FoundWork } from './read-works.ts'

const DESCRIBING_MS = 5000
const REFRESHING_MS = 15_000
/** How often a page is read again, when a look at the disk shows that a filter let the wrong rows through. */
const MAX_CORRECTIONS = 3

interface LibraryParts {
  readonly core: Core
  readonly circles: Circles
  readonly shelf: Shelf
  readonly catalog: { in(circle: Circle): Pick<CircleLists, 'run' | 'current' | 'refresh'> }
  readonly have: Have
}

export interface Library {
  readonly api: Handlers<typeof libraryContract>
  /** Adds links, holders and whether they are on this disk to works from the catalogue's thread. */
  present(circle: Circle, found: readonly FoundWork[], isThorough?: boolean): Promise<Work[]>
}

type Asked = Omit<Filters, 'online' | 'disk'> & { readonly circle?: string }

/** The works of a circle, from its catalogue. Nobody is asked anything. */
export function createLibrary({ core, circles, shelf, catalog, have }: LibraryParts): Library {
  const { library } = procedures
  const disks = new WeakMap<Circle, OnDisk>()
  const diskOf = (circle: Circle): OnDisk =>
    disks.get(circle) ??
    disks
      .set(circle, new OnDisk({ circle, shelf, have, changes: core.changes, run: catalog.in(circle).run }))
      .get(circle)!

  async function open(name: string | undefined): Promise<{ circle: Circle; run: CircleLists['run'] }> {
    const circle = circles.resolve(name)
    await catalog.in(circle).current()
    return { circle, run: catalog.in(circle).run }
  }

  async function filtersOf<Input extends Asked>(
    circle: Circle,
    input: Input,
    listed: 'works' | 'photos',
  ): Promise<Input & Filters> {
    const needsDisk = input.have !== undefined || input.isAvailable === true
    return {
      ...input,
      member: input.member === circle.peerId ? '' : input.member,
      online: circle.onlinePeers(),
      disk: needsDisk ? await diskOf(circle).difference(listed) : undefined,
    }
  }

  const present: Library['present'] = async (circle, found, isThorough = false) => {
    const whole = found.flatMap(({ copies }) => copies.filter(({ isWhole }) => isWhole))
    const here = await diskOf(circle).has(whole, isThorough)
    const presenter = new Presenter(circle)
    return found.map((work) => presenter.work(work, here))
  }

  /** The tables may be behind the disk, so with a filter on having, the rows are held against it. */
  async function checked<Row>(
    circle: Circle,
    listed: 'works' | 'photos',
    wanted: boolean | undefined,
    read: () => Promise<Page<{ row: Row; number: number; isHere: boolean | undefined }>>,
  ): Promise<Page<Row>> {
    for (let round = 0; ; round++) {
      const { rows, total } = await read()
      const { wrong = [], right = [] } = Object.groupBy(rows, ({ isHere }) =>
        wanted === undefined || isHere === wanted ? 'right' : 'wrong',
      )
      for (const { number, isHere } of wrong) diskOf(circle).correct(listed, number, isHere === true)
      if (wrong.length === 0 || round === MAX_CORRECTIONS)
        return { rows: right.map(({ row }) => row), total: total - wrong.length }
    }
  }

  const api: Library['api'] = {
    settle: library.settle.handler(async ({ input }) => {
      const circle = circles.resolve(input.circle)
      const isDescribed = await endsInTime(shelf.descriptions.idle(), DESCRIBING_MS)
      const isSettled = (await endsInTime(catalog.in(circle).refresh(), REFRESHING_MS)) && isDescribed
      diskOf(circle).forget()
      return { isSettled }
    }),
    sections: library.sections.handler(async ({ input }) =>
      (await open(input.circle)).run('countSections', undefined),
    ),
    facets: library.facets.handler(async ({ input }) => {
      const { circle, run } = await open(input.circle)
      return run('countFacets', await filtersOf(circle, input, 'works'))
    }),
    works: library.works.handler(async ({ input }) => {
      const { circle, run } = await open(input.circle)
      return checked(circle, 'works', input.have, async () => {
        const { rows: found, total } = await run('listWorks', await filtersOf(circle, input, 'works'))
        const works = await present(circle, found, input.isThorough)
        return { total, rows: works.map((row, at) => ({ row, number: found[at]!.number, isHere: row.have })) }
      })
    }),
    creators: library.creators.handler(async ({ input }) => {
      const { circle, run } = await open(input.circle)
      const { rows, total } = await run('listCreators', await filtersOf(circle, input, 'works'))
      const presenter = new Presenter(circle)
      return {
        total,
        rows: rows.map(({ name, works, pictured }) => ({
          name,
          works,
          picture: presenter.pictureOf(pictured?.copies ?? []),
        })),
      }
    }),
    work: library.work.handler(async ({ input }) => {
      const { circle, run } = await open(input.circle)
      const found = await run('findWork', input.key)
      if (!found) throw new UserError('This is no longer on any shelf.')
      const presenter = new Presenter(circle)
      const here = await diskOf(circle).has(found.copies, found.kind !== 'photos')
      const asked = found.copies.filter(({ bytes }) => bytes === input.copy)
      // What is on this disk plays at once and with nobody online, so it goes before a member's better copy.
      const own = found.copies.filter(({ bytes, isWhole }) => isWhole && here.has(bytes))
      const chosen = presenter.bestOf([asked, own].find(({ length }) => length > 0) ?? found.copies)
      const listed = found.kind === 'photos' ? [] : await run('filesOfCopy', chosen.number)
      const holders = presenter.peerIdsOf(
        found.copies.filter(({ bytes }) => bytes === chosen.bytes).map(({ peerId }) => peerId),
      )
      const files = listed.map(({ stored: { key: _key, photo: _photo, ...stored }, entry }): WorkFile => {
        const itsHolders = stored.role === 'part' ? holders : presenter.peerIdsOf([chosen.peerId])
        return {
          ...shelfEntry(circle, itsHolders, { ...entry, path: pathOf(entry) }),
          ...stored,
          title: stored.title ?? (stored.role === 'part' ? entry.details?.title : undefined) ?? entry.name,
        }
      })
      return {
        ...presenter.work(found, here),
        copy: chosen.bytes,
        copies: presenter.copies(found, here),
        files,
      }
    }),
    photoMonths: library.photoMonths.handler(async ({ input }) => {
      const { circle, run } = await open(input.circle)
      return run('countMonths', await filtersOf(circle, input, 'photos'))
    }),
    photos: library.photos.handler(async ({ input }) => {
      const { circle, run } = await open(input.circle)
      const presenter = new Presenter(circle)
      return checked(circle, 'photos', input.have, async () => {
        const { rows: found, total } = await run('listPhotos', await filtersOf(circle, input, 'photos'))
        const rows = found.map(async ({ folder, ...photo }) => {
          const item = { kind: 'file', id: photo.id, size: photo.size, name: photo.name } as const
          const holders = presenter.peerIdsOf(photo.holders)
          const link = formatItemLink({ circleId: circle.id, item, holders, within: folder ?? undefined })
          const row: Photo = {
            ...photo,
            ...item,
            link,
            holders,
            isVideo: typeOfName(item.name) !== 'picture',
          }
          return {
            row,
            number: shortId(item.id),
            isHere: input.have === undefined ? undefined : await diskOf(circle).hasFile(item),
          }
        })
        return { total, rows: await Promise.all(rows) }
      })
    }),
  }
  return { api, present }
}
