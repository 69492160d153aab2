import { Button, Group, TextInput } from '@mantine/core'
import type { ReactNode } from 'react'
import { attempt } from '../components/notify.ts'
import { api } from '../connection/client.ts'
import type { SectionProps } from '../settings/section.ts'
import { pickPaths } from './pick-paths.tsx'

async function changeFolder(): Promise<void> {
  const [downloadsDir] = await pickPaths('folder', 'Choose a download folder')
  if (downloadsDir !== undefined) await api.settings.update({ downloadsDir })
}

export function DownloadFolderField({ settings: { downloadsDir: path } }: SectionProps): ReactNode {
  return (
    <Group gap="xs" align="flex-end">
      <TextInput
        label="Download folder"
        flex="1 1 9rem"
        readOnly
        value={path}
        title={path}
        styles={{ input: { textOverflow: 'ellipsis' } }}
      />
      <Button variant="default" onClick={() => attempt('The folder was not changed', changeFolder)}>
        Change…
      </Button>
    </Group>
  )
}
