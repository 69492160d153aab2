import { Button } from '@mantine/core'
import { useElementSize } from '@mantine/hooks'
import { IconPlayerPlay } from '@tabler/icons-react'
import { hashKey, useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { Photo } from '../../../shared/api/library.ts'
import { plural } from '../../../shared/format.ts'
import { useCircle } from '../../circles/current-circle.ts'
import { Answered } from '../../components/Answered.tsx'
import { ListBar } from '../../components/lists/ListBar.tsx'
import { pagesOf, type Pages } from '../../components/lists/PagedList.tsx'
import { useSelection } from '../../components/lists/selection.ts'
import { attempt } from '../../components/notify.ts'
import { queries } from '../../connection/queries.ts'
import { bulkActions } from '../../items/bulk-actions.tsx'
import { mediaKindOf, openMedia } from '../../media/open-media.ts'
import { useSlideshow } from '../../media/viewer/slideshow.ts'
import type { Filters } from '../filters.ts'
import { layOut } from './grid-layout.ts'
import { PhotoGrid } from './PhotoGrid.tsx'
import classes from './Photos.module.css'

const TILE_PIXELS = 170
const LEAST_COLUMNS = 3
/** What the scrollbar and the years take of the width, roughly. */
const MARGIN_PIXELS = 60
const HEADING_REMS = 2.6
const FIRST_SLIDE_AMONG = 100

interface Props {
  readonly filters: Filters
  /** A photo album's key. */
  readonly album?: string
  readonly empty: ReactNode
}

/** The circle's photos by date, or one album's. */
export function Photos({ filters, album, empty }: Props): ReactNode {
  const input = { ...filters, album }
  const pages = pagesOf(queries.library.photos, input)
  // Another filter starts with nothing selected, and from the top.
  return <Dated key={hashKey(pages.key)} input={input} pages={pages} empty={empty} />
}

function Dated(props: { input: Filters; pages: Pages<Photo>; empty: ReactNode }): ReactNode {
  const { input, pages, empty } = props
  const circle = useCircle()
  const answer = useQuery(queries.library.photoMonths.queryOptions({ input }))
  const { ref, width } = useElementSize()
  const selection = useSelection({
    load: pages.load,
    keyOf: ({ id }) => id,
    nameOf: ({ name }) => name,
    actions: bulkActions({ circle, isOwn: false }),
  })
  const columns = Math.max(LEAST_COLUMNS, Math.round((width - MARGIN_PIXELS) / TILE_PIXELS))
  const side = (width - MARGIN_PIXELS) / columns
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize)
  const linesPerRow = Math.max(1, Math.round(side / (HEADING_REMS * rem)))
  const layout = layOut(answer.data ?? [], columns, linesPerRow)

  function open(item: Photo, index: number): void {
    openMedia({ item, circleId: circle.id, place: { load: pages.load, index } })
  }

  async function startSlideshow(): Promise<void> {
    const { rows } = await pages.load({ offset: 0, limit: FIRST_SLIDE_AMONG })
    const first = rows.findIndex((row) => mediaKindOf(row) === 'image')
    if (first < 0) return
    useSlideshow.setState({ isOn: true })
    open(rows[first]!, first)
  }

  return (
    <div ref={ref} className={classes.photos}>
      <Answered answer={answer}>
        {(months) =>
          months.length === 0 ? (
            empty
          ) : (
            <>
              <ListBar selection={selection} total={layout.photos}>
                {plural(layout.photos, 'photo')}
                <Button
                  ml="auto"
                  size="xs"
                  variant="default"
                  leftSection={<IconPlayerPlay size={15} />}
                  onClick={() => attempt('The slideshow did not start', startSlideshow)}
                >
                  Slideshow
                </Button>
              </ListBar>
              <div className={classes.beside}>
                {width > 0 && (
                  <PhotoGrid
                    layout={layout}
                    lineHeight={Math.round(side / linesPerRow)}
                    pages={pages}
                    selection={selection}
                    onOpen={open}
                  />
                )}
              </div>
            </>
          )
        }
      </Answered>
    </div>
  )
}
