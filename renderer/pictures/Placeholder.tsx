import { memo, type ReactNode } from 'react'
import type { WorkKind } from '../../shared/works.ts'
import { plainText } from '../components/text/plain-text.ts'
import { hueOf, seedOf, withHue } from '../look/hue.ts'
import classes from './Picture.module.css'

const GROOVES = [22, 26.5, 31, 35.5]
const LINE_LENGTHS = [100, 94, 100, 88, 97, 62]

function Record({ seed }: { readonly seed: number }): ReactNode {
  return (
    <svg viewBox="0 0 100 100" preserveAspectRatio="xMidYMid slice">
      <g transform={`translate(${44 + (seed % 4) * 6} ${44 + (seed % 3) * 8})`}>
        <circle r={40} className={classes.dark} />
        {GROOVES.map((radius) => (
          <circle key={radius} r={radius} className={classes.groove} />
        ))}
        <circle r={14} className={classes.light} />
        <circle r={1.8} className={classes.dark} />
      </g>
    </svg>
  )
}

function Hills({ seed }: { readonly seed: number }): ReactNode {
  const [left, right] = [62 + (seed % 13), 58 + (seed % 17)]
  return (
    <svg viewBox="0 0 100 100" preserveAspectRatio="xMidYMax slice">
      <circle cx={34 + (seed % 33)} cy={54} r={11} className={classes.light} />
      <path
        d={`M0 ${left}Q25 ${left - 14} 52 70T100 ${right}V100H0Z`}
        className={classes.dark}
        opacity={0.4}
      />
      <path
        d={`M0 ${right + 20}Q40 68 66 82T100 ${left + 14}V100H0Z`}
        className={classes.dark}
        opacity={0.75}
      />
    </svg>
  )
}

function Sheet(): ReactNode {
  return (
    <span className={classes.lines}>
      {LINE_LENGTHS.map((length, line) => (
        <span key={line} style={{ width: `${length}%` }} />
      ))}
    </span>
  )
}

const DRAWINGS = {
  album: 'record',
  song: 'record',
  film: 'poster',
  season: 'poster',
  book: 'book',
  paper: 'sheet',
  document: 'sheet',
  photos: 'hills',
} as const satisfies Record<WorkKind, string>

/** Stands for a work that has no picture: a record, a poster, a book, a sheet or a view, in a colour of its own. */
export const Placeholder = memo(({ kind, title }: { readonly kind: WorkKind; readonly title: string }) => {
  const [seed, drawing] = [seedOf(title), DRAWINGS[kind]]
  return (
    <span className={classes.placeholder} data-drawing={drawing} style={withHue(hueOf(title))}>
      {drawing === 'record' && <Record seed={seed} />}
      {(drawing === 'poster' || drawing === 'hills') && <Hills seed={seed} />}
      {drawing !== 'record' && drawing !== 'hills' && (
        <span className={classes.title} data-title={plainText(title)} />
      )}
      {drawing === 'sheet' && <Sheet />}
    </span>
  )
})
