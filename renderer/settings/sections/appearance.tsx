import { SegmentedControl } from '@mantine/core'
import type { Settings } from '../../../shared/api/settings.ts'
import { saveSettings, type Section } from '../section.ts'

export const appearance: Section = {
  title: 'Appearance',
  description: 'Light, dark, or as your system has it.',
  View: ({ settings }) => (
    <SegmentedControl<Settings['theme']>
      aria-label="Theme"
      value={settings.theme}
      onChange={(theme) => saveSettings({ theme })}
      data={[
        { value: 'auto', label: 'System' },
        { value: 'light', label: 'Light' },
        { value: 'dark', label: 'Dark' },
      ]}
    />
  ),
}
