import { create } from 'zustand'

const USUAL_TEXT_PIXELS = 16

const probe = document.body.appendChild(document.createElement('div'))
probe.style.cssText = 'position: fixed; width: 1rem'
const useTextPixels = create(() => probe.getBoundingClientRect().width)
new ResizeObserver(() => useTextPixels.setState(probe.getBoundingClientRect().width)).observe(probe)

/** A row's height, grown with the user's size of text. */
export function useRowHeight(usualHeight: number): number {
  return Math.round((usualHeight * useTextPixels()) / USUAL_TEXT_PIXELS)
}
