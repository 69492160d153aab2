import { useWindowEvent } from '@mantine/hooks'
import { useEffect, useEffectEvent } from 'react'
import { looksLikeLink } from '../../shared/links.ts'

/** Hears links that the desktop hands over, or that are pasted anywhere but in a field marked `data-takes-links`. */
export function useLinks(onLink: (text: string) => void): void {
  const hear = useEffectEvent(onLink)
  useEffect(() => window.shelfmate?.onLink((text) => hear(text)), [])

  useWindowEvent('paste', (event) => {
    const text = event.clipboardData?.getData('text/plain').trim() ?? ''
    if (!looksLikeLink(text) || document.activeElement?.matches('[data-takes-links]')) return
    event.preventDefault()
    onLink(text)
  })
}
