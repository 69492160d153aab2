import { Checkbox, Group, NumberInput, Text } from '@mantine/core'
import { upperFirst } from '@mantine/hooks'
import { IconRefresh } from '@tabler/icons-react'
import { useState, type ReactNode } from 'react'
import type { FollowPlan } from '../../shared/api/follows.ts'
import { UserError } from '../../shared/errors.ts'
import { formatBytes } from '../../shared/format.ts'
import { FOLLOW_KINDS, type FollowKind } from '../../shared/options/follow-kinds.ts'
import { ONE_WAY } from '../../shared/wording/follow-text.ts'
import { DialogForm, openDialog } from '../components/forms/dialog.tsx'
import { attempt, notify } from '../components/notify.ts'
import { Name } from '../components/text/Name.tsx'
import { api } from '../connection/client.ts'
import { staysPrivate } from '../items/download/start-download.ts'
import type { ItemAction } from '../items/row-item.ts'

interface Request {
  /** With neither a link nor a member, the whole circle. */
  readonly source: { circle: string; link?: string; member?: string }
  readonly name: string
  readonly isPrivate?: boolean
}

interface Choices {
  readonly gigabytes: number | string
  readonly mirrorsDeletions: boolean
}

export function limitOf({ gigabytes }: Choices): number {
  if (!(Number(gigabytes) > 0)) throw new UserError('Give a size limit above 0.')
  return Math.ceil(Number(gigabytes) * 1e9)
}

/** What can be changed later too. */
export function FollowChoices({
  value,
  onChange,
}: {
  readonly value: Choices
  readonly onChange: (value: Choices) => void
}): ReactNode {
  return (
    <>
      <NumberInput
        label="Size limit in GB"
        description="Above it, or when the drive is nearly full, it stops and says so."
        allowNegative={false}
        hideControls
        max={1e6}
        value={value.gigabytes}
        onChange={(gigabytes) => onChange({ ...value, gigabytes })}
      />
      <Checkbox
        label="Remove what its owner deletes"
        description="It then goes to the old versions. Otherwise it stays where it is."
        checked={value.mirrorsDeletions}
        onChange={(event) => onChange({ ...value, mirrorsDeletions: event.currentTarget.checked })}
      />
    </>
  )
}

function FollowForm({ source, name, plan, ...request }: Request & { readonly plan: FollowPlan }): ReactNode {
  const [choices, setChoices] = useState<Choices>({ gigabytes: plan.limit / 1e9, mirrorsDeletions: false })
  const [kinds, setKinds] = useState<FollowKind[]>([...FOLLOW_KINDS])
  const [isPrivate, setPrivate] = useState(request.isPrivate === true)
  async function start(): Promise<void> {
    await api.follows.add({
      ...source,
      limit: limitOf(choices),
      mirrorsDeletions: choices.mirrorsDeletions,
      kinds,
      isPrivate,
    })
    notify('Kept up to date, under Transfers', name)
  }
  return (
    <DialogForm confirm="Keep up to date" onConfirm={start}>
      <Text>
        <Name bold>{name}</Name>: {formatBytes(plan.size)} now
        {plan.room !== null && `, and your drive can spare ${formatBytes(plan.room)}`}. New files and edits
        will arrive by themselves, and old versions are kept for 30 days.
      </Text>
      <Checkbox.Group label="Kinds of file" value={kinds} onChange={setKinds}>
        <Group gap="sm" mt={6}>
          {FOLLOW_KINDS.map((kind) => (
            <Checkbox key={kind} value={kind} label={upperFirst(kind)} />
          ))}
        </Group>
      </Checkbox.Group>
      <FollowChoices value={choices} onChange={setChoices} />
      <Checkbox
        label="Keep it private"
        description="It stays off your shelf, so you pass nothing on. The members who hold it still see your requests."
        checked={isPrivate}
        onChange={(event) => setPrivate(event.currentTarget.checked)}
      />
      <Text size="xs" c="dimmed">
        {ONE_WAY}
      </Text>
    </DialogForm>
  )
}

export function confirmFollow(request: Request): void {
  attempt('It cannot be kept up to date', async () =>
    openDialog('Keep up to date?', <FollowForm {...request} plan={await api.follows.plan(request.source)} />),
  )
}

export const keepUpToDate: ItemAction = {
  label: 'Keep up to date…',
  icon: IconRefresh,
  appliesTo: ({ kind, copy }) =>
    kind === 'folder' && !copy?.isFollowed && !copy?.isOwn && copy?.state !== 'queued',
  run: (item, circle) =>
    confirmFollow({
      source: { circle: circle.id, link: item.link },
      name: item.name,
      isPrivate: staysPrivate(item),
    }),
}
