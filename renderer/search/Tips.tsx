import { Button, Code, Popover } from '@mantine/core'
import { Fragment, type ReactNode } from 'react'
import classes from './Search.module.css'

const TIPS = {
  '"blue train"': 'these words, side by side',
  'hive OR honey': 'either word',
  '-wasp': 'without this word',
  'artist:coltrane': 'or album:, genre: or author:',
  'year:1959': 'or 1950s, or 1957..1961, or >2020',
  'from:Ann': 'only that member’s, or from:me',
  'type:audio': 'or video, picture, book, folder, page, pdf…',
  'size:>100mb': 'or <2gb, or 1mb..5mb',
  'site:example.org': 'pages of that site',
  'topic:Bees': 'pages of that topic',
}

export function Tips(): ReactNode {
  return (
    <Popover position="bottom-end" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <Button variant="default">Search tips</Button>
      </Popover.Target>
      <Popover.Dropdown maw="calc(100vw - 12px)" mah="70vh" tabIndex={0} style={{ overflowY: 'auto' }}>
        <dl className={classes.tips}>
          {Object.entries(TIPS).map(([example, meaning]) => (
            <Fragment key={example}>
              <dt>
                <Code>{example}</Code>
              </dt>
              <dd>{meaning}</dd>
            </Fragment>
          ))}
        </dl>
      </Popover.Dropdown>
    </Popover>
  )
}
