import { Button } from '@mantine/core'
import { IconAlertTriangle, IconCloudOff } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { plainText } from '../components/text/plain-text.ts'
import type { RowItem } from '../items/row-item.ts'
import classes from './media.module.css'
import { otherPlayerEntries } from './other-player.ts'
import type { Stream, Trouble } from './use-stream.ts'

interface Props extends Pick<Stream<unknown>, 'url' | 'retry'> {
  readonly item: RowItem
  readonly trouble: Trouble
  /** Says which part of the file cannot be decoded, where that is known. */
  readonly formatText?: string
  readonly children?: ReactNode
}

/** Why a song or a film does not play, and the way out. */
export function TroubleNote({ item, trouble, url, retry, formatText, children }: Props): ReactNode {
  const format = item.details?.format
  const text =
    trouble.kind === 'format'
      ? (formatText ?? `Shelfmate cannot play this ${format ? `${format} ` : ''}file. Another player may.`)
      : trouble.text
  const Icon = trouble.kind === 'offline' ? IconCloudOff : IconAlertTriangle
  const ways = trouble.kind === 'format' && url !== undefined ? otherPlayerEntries(url, item.name) : []
  return (
    <div className={classes.trouble}>
      <p role="alert">
        <Icon size="1.2em" />
        {plainText(text)}
      </p>
      {ways.map(({ label, run }, index) => (
        <Button key={label} size="compact-sm" variant={index === 0 ? 'filled' : 'default'} onClick={run}>
          {label}
        </Button>
      ))}
      {trouble.kind === 'failed' && (
        <Button size="compact-sm" onClick={retry}>
          Try again
        </Button>
      )}
      {children}
    </div>
  )
}
