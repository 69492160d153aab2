import { useCallback, useState, type ReactNode } from 'react'
import type { PictureSource, WorkKind } from '../../shared/works.ts'
import classes from './Picture.module.css'
import { Placeholder } from './Placeholder.tsx'
import { usePicture } from './use-picture.ts'

interface Props {
  readonly source: PictureSource | null
  readonly kind: WorkKind
  /** The same title draws the same placeholder. */
  readonly title: string
  /** Drawn when there is no picture, in place of the kind's placeholder. */
  readonly fallback?: ReactNode
  /** It only flies past, so nothing is fetched yet. */
  readonly isHeld?: boolean
}

const listeners = new WeakMap<Element, (isOnScreen: boolean) => void>()
let observer: IntersectionObserver | undefined

function watch(element: Element, listener: (isOnScreen: boolean) => void): () => void {
  observer ??= new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) listeners.get(target)?.(isIntersecting)
  })
  listeners.set(element, listener)
  observer.observe(element)
  return () => observer?.unobserve(element)
}

/** A cover or a thumbnail that fills its box. It is fetched only while on screen. Its text stands beside it, so it has none. */
export function Picture({ source, kind, title, fallback, isHeld }: Props): ReactNode {
  const [isOnScreen, setOnScreen] = useState(false)
  const box = useCallback((element: HTMLElement) => watch(element, setOnScreen), [])
  const { dataUrl, missing } = usePicture(source, { isWanted: isOnScreen && !isHeld })
  const [broken, setBroken] = useState<string>()
  const isShown = dataUrl !== undefined && dataUrl !== broken
  return (
    <span ref={box} aria-hidden className={classes.box} data-loading={(!dataUrl && !missing) || undefined}>
      {isShown ? (
        <img src={dataUrl} alt="" decoding="async" draggable={false} onError={() => setBroken(dataUrl)} />
      ) : (
        (fallback ?? ((missing ?? dataUrl) && <Placeholder kind={kind} title={title} />))
      )}
    </span>
  )
}
