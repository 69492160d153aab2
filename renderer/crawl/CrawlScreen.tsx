import { IconWorldSearch } from '@tabler/icons-react'
import type { Screen } from '../app/navigation.ts'

export const crawlScreen: Screen = { id: 'crawl', label: 'Crawl', icon: IconWorldSearch, View: () => null }
