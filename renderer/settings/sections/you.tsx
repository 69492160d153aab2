import { Button, Group, TextInput } from '@mantine/core'
import { useState, type ReactNode } from 'react'
import { saveSettings, type Section } from '../section.ts'

export const you: Section = {
  title: 'You',
  description: 'The name that members of all your circles see.',
  View: ({ settings }) => <NameForm key={settings.name} saved={settings.name} />,
}

function NameForm({ saved }: { readonly saved: string }): ReactNode {
  const [text, setText] = useState(saved)
  const name = text.trim()
  return (
    <Group
      component="form"
      gap="xs"
      align="flex-end"
      onSubmit={(event) => {
        event.preventDefault()
        saveSettings({ name })
      }}
    >
      <TextInput
        label="Your name"
        flex={1}
        maxLength={60}
        value={text}
        onChange={(event) => setText(event.currentTarget.value)}
      />
      <Button type="submit" disabled={name === '' || name === saved}>
        Save
      </Button>
    </Group>
  )
}
