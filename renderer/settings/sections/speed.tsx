import { NumberInput } from '@mantine/core'
import { useState, type ReactNode } from 'react'
import { SaveForm } from '../../components/SaveForm.tsx'
import { api } from '../../connection/client.ts'
import type { Section, SectionProps } from '../section.ts'

const KIB_PER_MB = 1_000_000 / 1024
const FIELDS = { downLimit: 'Download limit', upLimit: 'Upload limit' }
type Field = keyof typeof FIELDS

export const speed: Section = {
  title: 'Speed',
  description: 'Leave room on your connection for other things. An empty field means no limit.',
  View: Speed,
}

/** In the unit in which the app shows speeds. */
function megabytes(kibibytes: number): number | '' {
  return kibibytes === 0 ? '' : Math.max(0.01, Number((kibibytes / KIB_PER_MB).toFixed(2)))
}

function Speed({ settings }: SectionProps): ReactNode {
  const [typed, setTyped] = useState<Partial<Record<Field, number | string>>>({})
  const changes = Object.entries(typed)
    .map(([field, value]) => [field as Field, Math.round(Number(value) * KIB_PER_MB) || 0] as const)
    .filter(([field, limit]) => limit !== settings[field])
  return (
    <SaveForm
      what="speed limits"
      isChanged={changes.length > 0}
      save={() => api.settings.update(Object.fromEntries(changes))}
    >
      {(Object.keys(FIELDS) as Field[]).map((field) => (
        <NumberInput
          key={field}
          label={FIELDS[field]}
          placeholder="No limit"
          flex={1}
          min={0}
          max={100_000}
          allowNegative={false}
          decimalScale={2}
          rightSection={<span style={{ color: 'var(--faint)' }}>MB/s</span>}
          rightSectionWidth={54}
          rightSectionPointerEvents="none"
          value={typed[field] ?? megabytes(settings[field])}
          onChange={(value) => setTyped({ ...typed, [field]: value })}
        />
      ))}
    </SaveForm>
  )
}
