import { Button, Code, Group, Modal, Stack, Text } from '@mantine/core'
import { useHotkeys } from '@mantine/hooks'
import type { ReactNode } from 'react'

/** Over the viewer. */
const Z_INDEX = 300
/** Or the viewer would close on Escape too. */
const OWN_ESCAPE = { 'data-mantine-stop-propagation': true }

/** A link's words can hide where it leads, so its address is shown before it opens. */
export function LinkQuestion({
  url,
  onClose,
}: {
  readonly url: URL
  readonly onClose: () => void
}): ReactNode {
  useHotkeys([['Escape', onClose]])
  return (
    <Modal.Root opened centered radius="lg" padding="lg" zIndex={Z_INDEX} onClose={onClose}>
      <Modal.Overlay />
      <Modal.Content {...OWN_ESCAPE}>
        <Stack p="lg">
          <Modal.Title>Open this link in your browser?</Modal.Title>
          <Text style={{ overflowWrap: 'anywhere' }}>
            It leads to <b>{url.host}</b>, which will see your visit.
          </Text>
          <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
            {url.href.length > 400 ? `${url.href.slice(0, 400)}…` : url.href}
          </Code>
          <Group justify="flex-end" gap="xs">
            <Button variant="default" data-autofocus {...OWN_ESCAPE} onClick={onClose}>
              Cancel
            </Button>
            <Button
              component="a"
              href={url.href}
              target="_blank"
              rel="noreferrer"
              {...OWN_ESCAPE}
              onClick={onClose}
            >
              Open link
            </Button>
          </Group>
        </Stack>
      </Modal.Content>
    </Modal.Root>
  )
}
