import { Button, Input, SegmentedControl, Text, TextInput, Title } from '@mantine/core'
import { useState, type ReactNode } from 'react'
import type { CircleInfo } from '../../shared/api/circles.ts'
import type { Settings } from '../../shared/api/settings.ts'
import { UserError } from '../../shared/errors.ts'
import { findLinks, parseInvite } from '../../shared/links.ts'
import { goTo } from '../app/address.ts'
import { AnywhereField, CircleNameField, InviteField } from '../circles/fields.tsx'
import { ReplyOffer } from '../circles/reply.tsx'
import { ErrorNote } from '../components/ErrorNote.tsx'
import { Form } from '../components/forms/Form.tsx'
import { useDraft } from '../components/forms/use-draft.ts'
import { Name } from '../components/text/Name.tsx'
import { api } from '../connection/client.ts'
import { useConnection } from '../connection/state.ts'
import { useTask } from '../connection/use-task.ts'
import { DownloadFolderField } from '../disk/DownloadFolderField.tsx'
import { useLinks } from '../links/use-links.ts'

type Start = 'create' | 'join' | 'alone'

const SUBMIT_LABELS: Record<Start, string> = { create: 'Create circle', join: 'Join circle', alone: 'Start' }

/** With the id of the circle that it ended in, or that was current when it failed. */
export type Setup = 'under way' | { readonly endedIn: string } | { readonly failedIn: string | undefined }

/** The form stays until its circle is on screen, so that no other flashes by, or until one is entered elsewhere. */
export function isOver(setup: Setup, current: CircleInfo | undefined): boolean {
  if (setup === 'under way') return false
  return 'endedIn' in setup ? setup.endedIn === current?.id : setup.failedIn !== current?.id
}

export interface SetupProps {
  readonly settings: Settings
  /** A headless node has a circle from its first start. */
  readonly existing?: CircleInfo
  readonly onProgress: (setup: Setup) => void
}

export function SetupForm({ settings, existing, onProgress }: SetupProps): ReactNode {
  const [name, setName] = useDraft(settings.name)
  // A restored profile may lack only the name.
  const isRestored = useConnection(({ host }) => host !== undefined && host.replacements > 0)
  const [start, setStart] = useState<Start>(existing && isRestored ? 'alone' : 'create')
  const [circleName, setCircleName] = useState('')
  const [anywhere, setAnywhere] = useState<boolean>()
  const [invite, setInvite] = useState('')

  // Here the form itself is the confirmation.
  useLinks((text) => {
    setStart('join')
    setInvite(findLinks(text).invites[0]?.text ?? text)
  })

  async function enterCircle(): Promise<CircleInfo> {
    if (start === 'join') return api.circles.join({ invite })
    if (start === 'create') return api.circles.create({ name: circleName, anywhere })
    return existing ?? api.circles.create({ name: 'My circle' })
  }

  function arrive(circle: CircleInfo): void {
    goTo(start === 'join' ? 'members' : 'shelf')
    onProgress({ endedIn: circle.id })
  }

  async function setUp(): Promise<void> {
    if (name.trim() === '') throw new UserError('Enter a name, so that others know who you are.')
    if (start === 'join') parseInvite(invite)
    onProgress('under way')
    try {
      await api.settings.update({ name })
      arrive(await enterCircle())
    } catch (error) {
      onProgress({ failedIn: existing?.id })
      throw error
    }
  }

  const task = useTask(setUp, { about: `${start} ${invite}` })

  return (
    <Form gap="clamp(10px, 2.2vh, 18px)" onSend={task.run}>
      <Title order={2} size="1.5rem">
        Set up your shelf
      </Title>
      <TextInput
        label="Your name"
        placeholder="What your circle will call you"
        required
        withAsterisk={false}
        maxLength={60}
        autoFocus
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
      <Input.Wrapper label="How do you want to start?" labelElement="div">
        <SegmentedControl<Start>
          aria-label="How do you want to start?"
          fullWidth
          value={start}
          onChange={setStart}
          data={[
            { value: 'create', label: 'Create a circle' },
            { value: 'join', label: 'Join a circle' },
            { value: 'alone', label: existing ? 'Keep my circle' : 'Start alone' },
          ]}
        />
      </Input.Wrapper>
      {start === 'create' && <CircleNameField value={circleName} onChange={setCircleName} />}
      {start === 'create' && <AnywhereField value={anywhere} onChange={setAnywhere} />}
      {start === 'join' && <InviteField value={invite} onChange={setInvite} />}
      {start === 'alone' && (
        <Text c="dimmed" mih={60} pt={8}>
          {existing ? (
            <>
              You are already in <Name bold>{existing.name}</Name>.
            </>
          ) : (
            'You get a circle with only you in it.'
          )}{' '}
          You can invite people or join other circles at any time.
        </Text>
      )}
      <DownloadFolderField settings={settings} />
      <Button type="submit" size="md" mt={4} loading={task.busy}>
        {SUBMIT_LABELS[start]}
      </Button>
      <ErrorNote error={task.error} />
      {start === 'join' && <ReplyOffer invite={invite} error={task.error} onJoined={arrive} />}
    </Form>
  )
}
