import { Button, Text } from '@mantine/core'
import { IconFolderPlus, IconRefresh } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { CircleInfo } from '../../shared/api/circles.ts'
import { homeWarning } from '../../shared/wording/home-warning.ts'
import { useCircle } from '../circles/current-circle.ts'
import { EmptyState } from '../components/EmptyState.tsx'
import { askToConfirm } from '../components/forms/dialog.tsx'
import { IconButton } from '../components/IconButton.tsx'
import { attempt, notify } from '../components/notify.ts'
import { Page } from '../components/Page.tsx'
import { Name } from '../components/text/Name.tsx'
import { plainText } from '../components/text/plain-text.ts'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'
import type { PickKind } from '../disk/DiskBrowser.tsx'
import { pickPaths } from '../disk/pick-paths.tsx'
import { ShelfBrowser } from '../items/ShelfBrowser.tsx'
import { LeftOutButton } from './LeftOutButton.tsx'
import { ReadingStatus } from './ReadingStatus.tsx'
import { UnreadyShares } from './UnreadyShares.tsx'
import { CopiesMark } from './CopiesMark.tsx'

function confirmEverything(circle: CircleInfo, onConfirm: () => Promise<unknown>): void {
  const { body, ...warning } = homeWarning(plainText(circle.name))
  askToConfirm({ ...warning, body: <Text>{body}</Text>, onConfirm })
}

function share(kind: PickKind, circle: CircleInfo): void {
  attempt('Nothing was shared', async () => {
    const paths = await pickPaths(kind, `Share with ${plainText(circle.name)}`)
    if (paths.length === 0) return
    const home = await api.disk.list({})
    for (const path of paths) {
      const start = (): Promise<unknown> => api.shelf.share({ circle: circle.id, path })
      if (path === home.path || path === home.parent) confirmEverything(circle, start)
      else attempt('This was not shared', start)
    }
  })
}

function rescan(circle: CircleInfo): void {
  attempt('The shelf was not checked', async () => {
    await api.shelf.rescan({ circle: circle.id })
    notify('Shelf checked', 'It matches what is on your disk.')
  })
}

export function ShelfScreen(): ReactNode {
  const circle = useCircle()
  const { data: shares = [] } = useQuery(queries.shelf.shares.queryOptions({ input: { circle: circle.id } }))

  return (
    <Page
      title="Shelf"
      subtitle={
        <>
          What members of <Name>{circle.name}</Name> can browse and download from you. Files stay where they
          are.
        </>
      }
      actions={
        <>
          <IconButton icon={IconRefresh} label="Check for changes" onClick={() => rescan(circle)} />
          <Button variant="default" onClick={() => share('files', circle)}>
            Share files
          </Button>
          <Button leftSection={<IconFolderPlus size={17} />} onClick={() => share('folder', circle)}>
            Share a folder
          </Button>
        </>
      }
    >
      <ShelfBrowser
        start={{ name: 'Your shelf' }}
        controls={({ id, origin, localPath }) => (
          <>
            {origin === 'shared' && <CopiesMark id={id} />}
            <LeftOutButton share={shares.find(({ path }) => path === localPath)} />
          </>
        )}
        empty={
          shares.some(({ state }) => state === 'scanning') ? (
            <EmptyState title="Getting your files ready">They show up here as they are read.</EmptyState>
          ) : (
            <EmptyState
              title="Your shelf is empty"
              actions={<Button onClick={() => share('folder', circle)}>Choose a folder</Button>}
            >
              Share a folder of music, photos or papers. Nothing is copied or moved, and hidden files are left
              out.
            </EmptyState>
          )
        }
      />
      <UnreadyShares shares={shares.filter(({ state }) => state !== 'ready')} />
      <ReadingStatus />
    </Page>
  )
}
