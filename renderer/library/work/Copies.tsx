import type { ReactNode } from 'react'
import type { WorkCopy } from '../../../shared/api/library.ts'
import { formatBytes } from '../../../shared/format.ts'
import { Name } from '../../components/text/Name.tsx'
import { memberName } from '../../components/text/plain-text.ts'
import type { OpenWork } from '../play.ts'
import { joinFacts, partsText } from '../wording.ts'
import classes from './Work.module.css'

const HOLDERS_SHOWN = 6

interface Props {
  readonly work: OpenWork
  readonly onChoose: (copy: string) => void
}

/** Who has a work, in which quality. Where there are several copies, one is chosen to play or keep. */
export function Copies({ work, onChoose }: Props): ReactNode {
  const { copies, kind } = work
  return (
    <div
      role={copies.length > 1 ? 'radiogroup' : undefined}
      aria-label={copies.length > 1 ? 'Copy to use' : undefined}
      className={classes.copies}
    >
      {copies.map((copy) => {
        const text = <CopyText copy={copy} parts={partsText({ kind, parts: copy.parts })} />
        return copies.length === 1 ? (
          <div key={copy.key}>{text}</div>
        ) : (
          <label key={copy.key}>
            <input
              type="radio"
              name="copy"
              checked={copy.key === work.copy}
              onChange={() => onChoose(copy.key)}
            />
            {text}
          </label>
        )
      })}
    </div>
  )
}

function CopyText({ copy, parts }: { readonly copy: WorkCopy; readonly parts?: string }): ReactNode {
  const holders = copy.holders.toSorted((a, b) => Number(b.online) - Number(a.online))
  return (
    <span className={classes.copy}>
      <b>
        <Name>{copy.quality || copy.name}</Name>
      </b>
      <small>{joinFacts(parts, !copy.isWhole && 'not whole', formatBytes(copy.size))}</small>
      <span className={classes.holders}>
        {copy.have && <span data-online="true">You</span>}
        {holders.slice(0, HOLDERS_SHOWN).map((holder) => (
          <span key={holder.peerId} data-online={holder.online}>
            <Name>{memberName(holder)}</Name>
            {!holder.online && <small>offline</small>}
          </span>
        ))}
        {holders.length > HOLDERS_SHOWN && <small>and {holders.length - HOLDERS_SHOWN} more</small>}
      </span>
    </span>
  )
}
