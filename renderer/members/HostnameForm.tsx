import { TextInput } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Answered } from '../components/Answered.tsx'
import { SaveForm } from '../components/forms/SaveForm.tsx'
import { useDraft } from '../components/forms/use-draft.ts'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'

/** `port` is the current circle's. */
export function HostnameForm({ port }: { readonly port: number }): ReactNode {
  const answer = useQuery(queries.circles.settings.queryOptions())
  return <Answered answer={answer}>{({ hostname }) => <Form saved={hostname} port={port} />}</Answered>
}

function Form({ saved, port }: { readonly saved: string; readonly port: number }): ReactNode {
  const [hostname, setHostname] = useDraft(saved)
  return (
    <SaveForm
      what="address"
      isChanged={hostname.trim() !== saved}
      save={() => api.circles.configure({ hostname })}
    >
      <TextInput
        label="Your public name or address"
        description={`First have your router forward TCP port ${port} to the same port on this computer.`}
        placeholder="home.example.org"
        flex={1}
        spellCheck={false}
        value={hostname}
        onChange={(event) => setHostname(event.currentTarget.value)}
      />
    </SaveForm>
  )
}
