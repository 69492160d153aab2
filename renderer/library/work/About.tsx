import { Fragment, type ReactNode } from 'react'
import { SECTION_OF } from '../../../shared/works.ts'
import { Name } from '../../components/text/Name.tsx'
import { ItemRow } from '../../items/ItemRow.tsx'
import { languageName } from '../../media/film/use-subtitles.ts'
import { partsOf, type OpenWork } from '../play.ts'
import { joinFacts, openingText, SCAN_TEXT } from '../wording.ts'
import classes from './Work.module.css'

const EXTRAS_SHOWN = 20

/** A document's opening, what a film or a document is made of, and the files that come with a work. */
export function About({ work }: { readonly work: OpenWork }): ReactNode {
  const [first] = partsOf(work)
  const { format, width, height, audioFormats, doi } = first?.details ?? {}
  const subtitles = work.files.filter(({ role }) => role === 'subtitles')
  const languages = [
    ...new Set(subtitles.flatMap(({ language }) => (language ? languageName(language) : []))),
  ]
  const extras = work.files.filter(({ role }) => role === 'extra').slice(0, EXTRAS_SHOWN)
  const isFilm = SECTION_OF[work.kind] === 'films'
  const facts = Object.entries({
    Picture: isFilm && joinFacts(width && `${width} × ${height}`, format),
    Sound: isFilm && audioFormats?.join(', '),
    Subtitles: subtitles.length > 0 && (languages.join(', ') || 'Yes'),
    DOI: doi,
    File: work.parts === 1 && first?.name,
  }).flatMap(([name, value]) => (value ? [{ name, value }] : []))
  return (
    <>
      {(work.isScan === true || work.opening) && (
        <>
          <h2>{work.isScan ? 'No text' : 'How it starts'}</h2>
          <p className={classes.opening}>{work.isScan ? SCAN_TEXT : <Name>{openingText(work)}</Name>}</p>
        </>
      )}
      {facts.length > 0 && (
        <>
          <h2>Details</h2>
          <dl className={classes.details}>
            {facts.map(({ name, value }) => (
              <Fragment key={name}>
                <dt>{name}</dt>
                <dd>
                  <Name>{value}</Name>
                </dd>
              </Fragment>
            ))}
          </dl>
        </>
      )}
      {extras.length > 0 && (
        <>
          <h2>Comes with</h2>
          <ul className={classes.extras}>
            {extras.map((file) => (
              <li key={file.path}>
                <ItemRow item={file} />
              </li>
            ))}
          </ul>
        </>
      )}
    </>
  )
}
