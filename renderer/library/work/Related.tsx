import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { Work } from '../../../shared/api/library.ts'
import { SECTION_OF } from '../../../shared/works.ts'
import { useCircle } from '../../circles/current-circle.ts'
import { Name } from '../../components/text/Name.tsx'
import { queries } from '../../connection/queries.ts'
import { creatorHref, genreHref } from '../address.ts'
import { WorkCard } from '../works/WorkCard.tsx'
import classes from './Work.module.css'

const SHOWN = 6

/** Other works by its creator, and in its genre. */
export function Related({ work }: { readonly work: Work }): ReactNode {
  const { creator, genres, kind } = work
  const section = SECTION_OF[kind]
  const [genre] = genres
  return (
    <>
      {creator && (
        <Shelf work={work} by={{ creator }} href={creatorHref(section, creator)}>
          More {kind === 'season' ? 'of' : 'by'} <Name>{creator}</Name>
        </Shelf>
      )}
      {genre && (
        <Shelf work={work} by={{ genre }} href={genreHref(section, genre)}>
          More in <Name>{genre}</Name>
        </Shelf>
      )}
    </>
  )
}

interface Props {
  readonly work: Work
  readonly by: { readonly creator?: string; readonly genre?: string }
  readonly href: string
  /** Its heading. */
  readonly children: ReactNode
}

function Shelf({ work, by, href, children }: Props): ReactNode {
  const input = { circle: useCircle().id, section: SECTION_OF[work.kind], ...by, limit: 4 * SHOWN }
  const { data } = useQuery(queries.library.works.queryOptions({ input: { ...input, sort: 'newest' } }))
  const others = (data?.rows ?? [])
    .filter(({ key, creator }) => key !== work.key && (by.creator || !creator || creator !== work.creator))
    .slice(0, SHOWN)
  return (
    others.length > 0 && (
      <section className={classes.related}>
        <h2>
          <a href={href}>{children}</a>
        </h2>
        <ul>
          {others.map((other) => (
            <li key={other.key}>
              <WorkCard work={other} />
            </li>
          ))}
        </ul>
      </section>
    )
  )
}
