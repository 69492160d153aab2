import { Group, Text, Title } from '@mantine/core'
import type { ReactNode } from 'react'
import { ScreenScroll } from '../app/address.ts'
import { focusIfLost } from './focus.ts'
import classes from './Page.module.css'
import { useKeptScroll } from './use-kept-scroll.ts'

interface Props {
  readonly title: ReactNode
  readonly subtitle: ReactNode
  readonly actions?: ReactNode
  /** For content that has no scrolling list of its own. */
  readonly scrolls?: boolean
  readonly children: ReactNode
}

/** A screen's header and body. */
export function Page({ title, subtitle, actions, scrolls, children }: Props): ReactNode {
  const keptScroll = useKeptScroll()
  return (
    <div ref={scrolls ? keptScroll : undefined} className={classes.page} data-scrolls={scrolls}>
      <header className={classes.header}>
        <Title ref={focusIfLost} tabIndex={-1} className={classes.title}>
          {title}
        </Title>
        <Group gap="xs" maw="100%">
          {actions}
        </Group>
        <Text c="dimmed" className={classes.subtitle}>
          {subtitle}
        </Text>
      </header>
      {children}
    </div>
  )
}

/** The card that holds a list, filling the height that is left unless it is given one. */
export function Panel({
  children,
  height,
}: {
  readonly children: ReactNode
  readonly height?: string
}): ReactNode {
  return (
    <div className={classes.panel} style={height === undefined ? undefined : { height, flex: 'none' }}>
      {/* A list of a given height is not the screen's main one, whose position the address keeps. */}
      {height === undefined ? children : <ScreenScroll value={undefined}>{children}</ScreenScroll>}
    </div>
  )
}
