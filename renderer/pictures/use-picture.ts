import { useEffect, useEffectEvent, useState } from 'react'
import type { NoPicture } from '../../shared/api/pictures.ts'
import type { PictureSize } from '../../shared/pictures.ts'
import type { PictureSource } from '../../shared/works.ts'
import { useAddress } from '../app/address.ts'
import { useCircle } from '../circles/current-circle.ts'
import { keptPicture, loadPicture, useWithheld, type Loaded } from './loader.ts'

interface Options {
  readonly pictureSize?: PictureSize
  /** While false, only a picture that the page has already is given. */
  readonly isWanted?: boolean
  /** The user opened this very picture. */
  readonly isAsked?: boolean
}

/** A picture's data URL, or why there is none. Neither, while it loads. */
export function usePicture(
  source: PictureSource | null,
  { pictureSize = 'small', isWanted = true, isAsked: isOpened = false }: Options = {},
): { dataUrl?: string; missing?: NoPicture } {
  const { id: circle, online } = useCircle()
  const shownInVisit = useWithheld((state) => state.shownInVisit)
  const isAsked = useAddress(({ visit }) => visit === shownInVisit) || isOpened
  const key = source && `${circle} ${source.id} ${source.size} ${pictureSize}`
  const [answer, setAnswer] = useState<Loaded & { key: string | null }>()
  const loaded: { dataUrl?: string; missing?: NoPicture } = answer?.key === key ? answer : {}
  const dataUrl = loaded.dataUrl ?? (source ? keptPicture(circle, { ...source, pictureSize }) : undefined)
  const missing = source ? loaded.missing : 'none'

  const load = useEffectEvent(() =>
    loadPicture({
      circle,
      picture: { id: source!.id, size: source!.size, holders: source!.holders, pictureSize, isAsked },
      onLoaded: (got) => setAnswer({ ...got, key }),
    }),
  )
  const isLacking = isWanted && dataUrl === undefined && missing !== 'none'
  // A member who comes online may have what nobody could send before.
  const attempt = isLacking && `${key} ${isAsked} ${online}`
  useEffect(() => (attempt ? load() : undefined), [attempt])

  const isWithheld = isLacking && missing === 'unasked' && !isAsked
  useEffect(() => {
    if (!isWithheld) return undefined
    useWithheld.setState(({ count }) => ({ count: count + 1 }))
    return () => useWithheld.setState(({ count }) => ({ count: count - 1 }))
  }, [isWithheld])
  return dataUrl === undefined ? { missing } : { dataUrl }
}
