import { IconWorldSearch } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Screen } from '../app/navigation.ts'
import { lazyView } from '../components/lazy-view.tsx'
import { api } from '../connection/client.ts'
import { useAsk } from '../connection/use-ask.ts'

export const crawlScreen: Screen = {
  id: 'crawl',
  label: 'Crawl',
  icon: IconWorldSearch,
  View: lazyView(async () => (await import('./Crawls.tsx')).Crawls),
  Badge: Attention,
}

/** A crawl that waits for an answer says so from any screen. */
function Attention(): ReactNode {
  const { data = [] } = useAsk(() => api.crawl.list(), ['crawl'])
  if (data.some(({ state, cause }) => state === 'paused' && cause !== 'user')) return 'Paused'
  return data.filter(({ state }) => state === 'running').length || null
}
