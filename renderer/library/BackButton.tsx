import { IconArrowLeft } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import classes from './Library.module.css'

/** Goes back to the list as it was left, or to `href` where this page was opened first. */
export function BackButton({ href }: { readonly href: string }): ReactNode {
  const goBack = (): void => (globalThis.navigation?.canGoBack ? history.back() : location.assign(href))
  return (
    <button type="button" className={classes.back} onClick={goBack}>
      <IconArrowLeft size="1.2em" />
      Back
    </button>
  )
}
