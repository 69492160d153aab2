import { NativeSelect, type NativeSelectProps } from '@mantine/core'
import type { ReactNode } from 'react'

interface Props extends Pick<NativeSelectProps, 'label' | 'description' | 'disabled'> {
  readonly presets: readonly number[]
  readonly labelOf: (value: number) => string
  readonly value: number
  readonly onChange: (value: number) => void
}

/** A choice among a few numbers. One that was set from the command line is listed too. */
export function PresetSelect({ presets, labelOf, value, onChange, ...select }: Props): ReactNode {
  return (
    <NativeSelect
      {...select}
      value={value}
      onChange={(event) => onChange(Number(event.currentTarget.value))}
      data={[...new Set([...presets, value])].map((one) => ({ value: String(one), label: labelOf(one) }))}
    />
  )
}
