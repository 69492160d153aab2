import { IconSettings } from '@tabler/icons-react'
import { lazy } from 'react'
import type { Screen } from '../app/navigation.ts'

export const settingsScreen: Screen = {
  id: 'settings',
  label: 'Settings',
  icon: IconSettings,
  View: lazy(() => import('./SettingsPage.tsx').then(({ SettingsPage }) => ({ default: SettingsPage }))),
}
