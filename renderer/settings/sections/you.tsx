import { TextInput } from '@mantine/core'
import { useState, type ReactNode } from 'react'
import { SaveForm } from '../SaveForm.tsx'
import type { Section } from '../section.ts'

export const you: Section = {
  title: 'You',
  description: 'The name that members of all your circles see.',
  View: ({ settings }) => <NameForm saved={settings.name} />,
}

function NameForm({ saved }: { readonly saved: string }): ReactNode {
  const [typed, setTyped] = useState<string>()
  const name = (typed ?? saved).trim()
  return (
    <SaveForm what="name" change={name === '' || name === saved ? undefined : { name }}>
      <TextInput
        label="Your name"
        flex={1}
        maxLength={60}
        value={typed ?? saved}
        onChange={(event) => setTyped(event.currentTarget.value)}
      />
    </SaveForm>
  )
}
