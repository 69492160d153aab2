import { Text } from '@mantine/core'
import { useDocumentTitle, useHotkeys } from '@mantine/hooks'
import type { ReactNode } from 'react'
import type { CircleInfo } from '../../shared/api/circles.ts'
import { CircleSwitcher } from '../circles/CircleSwitcher.tsx'
import { useCircle } from '../circles/current-circle.ts'
import { Logo } from '../components/icons/Logo.tsx'
import { Name } from '../components/text/Name.tsx'
import { confirmLink } from '../links/confirm-link.ts'
import { useLinks } from '../links/use-links.ts'
import { OpenedMedia } from '../media/OpenedMedia.tsx'
import { ShowPictures } from '../pictures/ShowPictures.tsx'
import { DropToShare } from '../shelf/DropToShare.tsx'
import { goTo, hrefOf, useAddress } from './address.ts'
import { CurrentScreen } from './CurrentScreen.tsx'
import { screens } from './screens.ts'
import classes from './Shell.module.css'

interface Props {
  readonly circles: readonly CircleInfo[]
  readonly userName: string
}

export function Shell({ circles, userName }: Props): ReactNode {
  const circle = useCircle()
  const screenId = useAddress(({ route }) => route[0])
  const screen = screens.find(({ id }) => id === screenId) ?? screens[0]
  useDocumentTitle(`${screen.label} · Shelfmate`)
  useHotkeys([['mod+K', () => screenId !== 'search' && goTo('search')]], [])
  useLinks(confirmLink)

  return (
    <div className={classes.shell}>
      <header className={`on-panel ${classes.sidebar}`}>
        <div className={classes.inset}>
          <Logo />
        </div>
        <CircleSwitcher circles={circles} />
        <nav key={circle.id} aria-label="Screens" className={classes.links}>
          {screens.map(({ id, label, icon: Icon, Badge }) => (
            <a key={id} href={hrefOf(id)} aria-current={id === screen.id ? 'page' : undefined}>
              <Icon size={20} stroke={1.7} />
              {label}
              <span className={classes.badge}>{Badge && <Badge />}</span>
            </a>
          ))}
        </nav>
        <Text size="xs" c="dimmed" truncate className={classes.inset}>
          You are <Name bold>{userName}</Name>
        </Text>
      </header>
      <main tabIndex={-1} className={classes.main}>
        <CurrentScreen screen={screen} />
        <OpenedMedia />
        <ShowPictures />
        <DropToShare />
      </main>
    </div>
  )
}
