import { IconTags } from '@tabler/icons-react'
import type { Screen } from '../app/navigation.ts'

export const topicsScreen: Screen = { id: 'topics', label: 'Topics', icon: IconTags, View: () => null }
