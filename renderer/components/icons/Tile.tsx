import { rem } from '@mantine/core'
import type { Icon } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { seedOf, withHue } from '../../look/hue.ts'
import classes from './Tile.module.css'

interface Props {
  readonly hue: number
  readonly size: number
  readonly round?: boolean
  readonly children: ReactNode
}

/** The tinted square or disc behind an icon or an initial. */
function Tile({ hue, size, round, children }: Props): ReactNode {
  return (
    <span
      aria-hidden
      className={classes.tile}
      data-round={round}
      style={{ ...withHue(hue), fontSize: rem(size) }}
    >
      <span>{children}</span>
    </span>
  )
}

export function IconTile({
  icon: Icon,
  hue,
  size,
}: Pick<Props, 'hue' | 'size'> & { readonly icon: Icon }): ReactNode {
  return (
    <Tile hue={hue} size={size}>
      <Icon size="1.2em" stroke={1.7} />
    </Tile>
  )
}

/** The avatar of a member or a circle. The colour comes from the id, so two of one name look different. */
export function Initial({ id, name }: { readonly id: string; readonly name: string }): ReactNode {
  return (
    <Tile hue={seedOf(id) % 360} size={36} round>
      {/[\p{L}\p{N}](?=[^:]*$)/u.exec(name)?.[0].toUpperCase() ?? '?'}
    </Tile>
  )
}
