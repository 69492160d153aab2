import { Textarea } from '@mantine/core'
import { useState, type ReactNode } from 'react'
import { plural } from '../../../shared/format.ts'
import { SaveForm } from '../../components/SaveForm.tsx'
import { api } from '../../connection/client.ts'
import { PresetSelect } from '../PresetSelect.tsx'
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
  return (
    <>
      <SaveForm
        what="what is never shared"
        isChanged={excluded.join('\n') !== saved}
        save={() => api.settings.update({ excluded })}
      >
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
      <PresetSelect
        label="Look for missed changes"
        description="Most changes show at once. Those on a network drive may wait for this."
        value={settings.rescanMinutes}
        onChange={(rescanMinutes) => saveSettings({ rescanMinutes })}
        presets={[...INTERVALS.keys()]}
        labelOf={(minutes) => INTERVALS.get(minutes) ?? `Every ${plural(minutes, 'minute')}`}
      />
    </>
  )
}
