import { IconTags } from '@tabler/icons-react'
import { lazy } from 'react'
import type { Screen } from '../app/navigation.ts'

export const topicsScreen: Screen = {
  id: 'topics',
  label: 'Topics',
  icon: IconTags,
  View: lazy(() => import('./Topics.tsx').then(({ Topics }) => ({ default: Topics }))),
}
