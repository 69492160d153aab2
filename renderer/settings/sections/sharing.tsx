import { NativeSelect, Textarea } from '@mantine/core'
import { useState, type ReactNode } from 'react'
import { plural } from '../../../shared/format.ts'
import { SaveForm } from '../SaveForm.tsx'
import { saveSettings, type Section, type SectionProps } from '../section.ts'

const INTERVALS = new Map([
  [5, 'Every 5 minutes'],
  [15, 'Every 15 minutes'],
  [60, 'Every hour'],
  [360, 'Every 6 hours'],
  [1440, 'Every day'],
  [10_080, 'Every week'],
])

export const sharing: Section = {
  title: 'Sharing',
  description: 'For every shared folder. Hidden and temporary files are never shared.',
  View: Sharing,
}

function Sharing({ settings }: SectionProps): ReactNode {
  const saved = settings.excluded.join('\n')
  const [typed, setTyped] = useState<string>()
  const excluded = (typed ?? saved)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
  const intervals = [...new Set([...INTERVALS.keys(), settings.rescanMinutes])].toSorted((a, b) => a - b)
  return (
    <>
      <SaveForm what="what is never shared" change={excluded.join('\n') === saved ? undefined : { excluded }}>
        <Textarea
          label="Never share"
          description="One name on each line. A * stands for any letters, as in *.bak."
          flex={1}
          rows={3}
          resize="vertical"
          spellCheck={false}
          value={typed ?? saved}
          onChange={(event) => setTyped(event.currentTarget.value)}
        />
      </SaveForm>
      <NativeSelect
        label="Look for missed changes"
        description="Most changes show at once. Those on a network drive may wait for this."
        value={settings.rescanMinutes}
        onChange={(event) => saveSettings({ rescanMinutes: Number(event.currentTarget.value) })}
        data={intervals.map((minutes) => ({
          value: String(minutes),
          label: INTERVALS.get(minutes) ?? `Every ${plural(minutes, 'minute')}`,
        }))}
      />
    </>
  )
}
