import { Anchor, Breadcrumbs, Text } from '@mantine/core'
import { IconChevronRight, IconFolder } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { focusIfLost } from '../components/focus.ts'
import { Name } from '../components/text/Name.tsx'
import { plainText } from '../components/text/plain-text.ts'
import { MenuButton } from '../components/popup-menu.tsx'
import classes from './FolderPath.module.css'

const MAX_SHOWN_ABOVE = 2

interface Props {
  /** From the top down. */
  readonly above: readonly string[]
  readonly here: string
  readonly onGoUp: (depth: number) => void
}

export function FolderPath({ above, here, onGoUp }: Props): ReactNode {
  const steps = above.map((name, depth) => ({
    label: plainText(name),
    icon: IconFolder,
    run: () => onGoUp(depth),
  }))
  const folded = steps.length > MAX_SHOWN_ABOVE ? steps.slice(0, -1) : []
  return (
    <nav aria-label="Folder path" className={classes.path}>
      {steps.length > 0 && <MenuButton label="Folders above" entries={() => steps} />}
      <Breadcrumbs separator={<IconChevronRight size={14} />} separatorMargin={4} className={classes.trail}>
        {folded.length > 0 && <MenuButton label="Folders above" entries={() => folded} />}
        {steps.slice(folded.length).map(({ label, run }, index) => (
          <Anchor key={index} component="button" size="sm" truncate title={label} onClick={run}>
            <Name>{label}</Name>
          </Anchor>
        ))}
        <Text ref={focusIfLost} tabIndex={-1} fw={600} truncate aria-current="location">
          <Name>{here}</Name>
        </Text>
      </Breadcrumbs>
    </nav>
  )
}
