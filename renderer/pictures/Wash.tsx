import { memo, useEffect, useRef } from 'react'
import type { PictureSource } from '../../shared/works.ts'
import { hueOf, withHue } from '../look/hue.ts'
import { usePicture } from './use-picture.ts'
import classes from './Wash.module.css'

/** A picture this small, blurred once and then stretched, costs far less than a blur of the whole area in each frame. */
const PIXELS = 32

interface Props {
  readonly source: PictureSource | null
  /** Gives the colour where there is no picture, as it does to a placeholder. */
  readonly title: string
  /** Towards its foot. */
  readonly fades?: boolean
}

/** A field of a picture's colours, behind the content of a parent that is positioned and isolated. */
export const Wash = memo(({ source, title, fades }: Props) => {
  const { dataUrl, missing } = usePicture(source)
  const canvas = useRef<HTMLCanvasElement>(null)
  useEffect(() => {
    if (dataUrl === undefined) return undefined
    const context = canvas.current!.getContext('2d')!
    const image = new Image()
    const listening = new AbortController()
    const draw = (): void => {
      context.filter = 'blur(4px) saturate(1.3)'
      // Past the edges, which the blur would otherwise fade.
      context.drawImage(image, -PIXELS / 4, -PIXELS / 4, 1.5 * PIXELS, 1.5 * PIXELS)
    }
    image.addEventListener('load', draw, { signal: listening.signal })
    image.src = dataUrl
    return () => {
      listening.abort()
      context.reset()
    }
  }, [dataUrl])
  return (
    <canvas
      ref={canvas}
      aria-hidden
      width={PIXELS}
      height={PIXELS}
      className={classes.wash}
      style={withHue(hueOf(title))}
      data-fades={fades}
      data-plain={missing && true}
    />
  )
})
