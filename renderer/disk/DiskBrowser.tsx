import { Button, Checkbox, Group, Stack, Text, TextInput } from '@mantine/core'
import { useSet } from '@mantine/hooks'
import { IconArrowUp } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import { use, useState, type ReactNode } from 'react'
import type { LocalFolder } from '../../shared/api/settings.ts'
import { plural } from '../../shared/format.ts'
import { ErrorNote } from '../components/ErrorNote.tsx'
import { CloseDialog } from '../components/forms/dialog.tsx'
import { Form } from '../components/forms/Form.tsx'
import { IconButton } from '../components/IconButton.tsx'
import { FileIcon } from '../components/icons/FileIcon.tsx'
import { Row } from '../components/lists/Row.tsx'
import { VirtualList } from '../components/lists/VirtualList.tsx'
import { Panel } from '../components/Page.tsx'
import { FileName } from '../components/text/Name.tsx'
import { plainText } from '../components/text/plain-text.ts'
import { queries } from '../connection/queries.ts'

export type PickKind = 'folder' | 'files'

interface Props {
  readonly kind: PickKind
  readonly onChosen: (paths: string[]) => void
}

export function DiskBrowser({ kind, onChosen }: Props): ReactNode {
  const close = use(CloseDialog)
  const [path, setPath] = useState<string>()
  const [typed, setTyped] = useState<string>()
  // The focus stays in the list when a folder is opened from there.
  const [opened, setOpened] = useState<string>()
  const ticked = useSet<string>()
  const { data, error, isPlaceholderData } = useQuery(queries.disk.list.queryOptions({ input: { path } }))
  // The last folder stays when a path cannot be listed.
  const [folder, setFolder] = useState(data)
  if (data && data !== folder) setFolder(data)
  // Only the folder that the address field names can be chosen, never one that it is about to leave.
  const settled = folder !== undefined && !isPlaceholderData && typed === undefined && !error
  const chosen = kind === 'files' ? [...ticked] : settled ? [folder.path] : []

  function choose(): void {
    onChosen(chosen)
    close()
  }

  function go(to: string | undefined): void {
    setPath(to)
    setTyped(undefined)
    setOpened(undefined)
  }

  return (
    <Stack gap="sm">
      <Form onSend={() => go(typed?.trim() || path)}>
        <Group gap="xs">
          <IconButton
            icon={IconArrowUp}
            label="Up one folder"
            disabled={!folder?.parent}
            onClick={() => go(folder?.parent ?? path)}
          />
          <TextInput
            aria-label="Folder path"
            flex={1}
            spellCheck={false}
            data-autofocus
            value={typed ?? path ?? folder?.path ?? ''}
            onChange={(event) => setTyped(event.currentTarget.value)}
          />
          <Button type="submit" variant="default">
            Go
          </Button>
        </Group>
      </Form>
      <Group gap="sm" align="stretch" wrap="nowrap" h="min(44vh, 360px)">
        <Stack gap={2} w="min(7.75rem, 28%)" style={{ overflowY: 'auto' }}>
          {folder?.places.map((place) => (
            <Button
              key={place.path}
              variant={place.path === folder.path ? 'light' : 'subtle'}
              color="gray"
              justify="flex-start"
              px="xs"
              flex="none"
              onClick={() => go(place.path)}
            >
              {place.name}
            </Button>
          ))}
        </Stack>
        <Panel>
          {folder && (
            <Entries
              key={folder.path}
              folder={folder}
              ticked={kind === 'files' ? ticked : undefined}
              startAt={folder.path === opened ? 0 : undefined}
              onOpen={(to) => {
                go(to)
                setOpened(to)
              }}
            />
          )}
        </Panel>
      </Group>
      <Group justify="flex-end" gap="xs">
        <Text size="xs" c="dimmed" flex={1}>
          {folder?.truncated && 'This folder holds more than is listed. Type a path to go further.'}
        </Text>
        <Button variant="default" onClick={close}>
          Cancel
        </Button>
        <Button disabled={chosen.length === 0} onClick={choose}>
          Choose{' '}
          {kind === 'folder' ? 'this folder' : chosen.length > 0 ? plural(chosen.length, 'file') : 'files'}
        </Button>
      </Group>
      <ErrorNote error={error?.message} />
    </Stack>
  )
}

interface EntriesProps {
  readonly folder: LocalFolder
  /** Left out, files cannot be ticked. */
  readonly ticked?: Set<string>
  readonly startAt?: number
  readonly onOpen: (path: string) => void
}

function Entries({ folder, ticked, startAt, onOpen }: EntriesProps): ReactNode {
  if (folder.entries.length === 0) {
    return (
      <Text c="dimmed" m="auto">
        This folder is empty.
      </Text>
    )
  }
  const toggle = (path: string): unknown => ticked?.delete(path) || ticked?.add(path)
  return (
    <VirtualList
      label="Folder contents"
      rows={folder.entries}
      rowHeight={42}
      startAt={startAt}
      keyOf={({ path }) => path}
    >
      {({ name, path, isFolder }) => (
        <Row
          icon={<FileIcon item={{ name, kind: isFolder ? 'folder' : 'file' }} size={28} />}
          title={<FileName>{name}</FileName>}
          open={isFolder ? { label: `Open ${plainText(name)}`, run: () => onOpen(path) } : undefined}
          onClick={isFolder ? undefined : () => toggle(path)}
        >
          {ticked && !isFolder && (
            <Checkbox aria-label={plainText(name)} checked={ticked.has(path)} onChange={() => toggle(path)} />
          )}
        </Row>
      )}
    </VirtualList>
  )
}
