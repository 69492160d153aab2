import { memo } from 'react'
import type { Work } from '../../../shared/api/library.ts'
import { formatBytes } from '../../../shared/format.ts'
import { Name } from '../../components/text/Name.tsx'
import { Picture } from '../../pictures/Picture.tsx'
import { workHref } from '../address.ts'
import { joinFacts, KIND_LABELS, openingText, SCAN_TEXT } from '../wording.ts'
import classes from './Cards.module.css'
import { WhereMark } from './WorkCard.tsx'

export const DocumentRow = memo(({ work }: { readonly work: Work }) => (
  <div className={classes.document}>
    <div className={classes.cover}>
      <Picture source={work.picture} kind={work.kind} title={work.title} />
    </div>
    <div className={classes.text}>
      <a href={workHref(work.key)} className={classes.title}>
        <Name>{work.title}</Name>
      </a>
      <div className={classes.facts}>
        <Name>{joinFacts(work.creator, work.year, KIND_LABELS[work.kind], formatBytes(work.size))}</Name>
      </div>
      <p>{work.isScan ? <i>{SCAN_TEXT}</i> : <Name>{openingText(work)}</Name>}</p>
    </div>
    <WhereMark work={work} />
  </div>
))
