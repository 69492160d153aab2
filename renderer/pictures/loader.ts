import { LRUCache } from 'lru-cache'
import { create } from 'zustand'
import type { NoPicture, WantedPicture } from '../../shared/api/pictures.ts'
import { MAX_PICTURES_ASKED } from '../../shared/pictures.ts'
import { api } from '../connection/client.ts'
import { engineId } from '../connection/state.ts'

const MAX_KEPT_CHARS = 60e6
/** While the user scrolls, the call is renewed no more often than this. */
const RENEW_MS = 80

export type Loaded = { readonly dataUrl: string } | { readonly missing: NoPicture }

interface Request {
  readonly circle: string
  readonly picture: WantedPicture
  readonly onLoaded: (loaded: Loaded) => void
}

const kept = new LRUCache<string, string>({ maxSize: MAX_KEPT_CHARS, sizeCalculation: (url) => url.length })
const waiting = new Set<Request>()
let call: { readonly requests: Set<Request>; readonly controller: AbortController } | undefined
let renewal: number | undefined
let renewedAt = -Infinity

/** In a large circle: how many pictures on screen wait for a click, and the visit to a screen during which it came. */
export const useWithheld = create<{ count: number; shownInVisit?: number }>(() => ({ count: 0 }))

function keyOf(circle: string, { id, size, pictureSize }: Omit<WantedPicture, 'isAsked'>): string {
  return `${engineId()} ${circle} ${id} ${size} ${pictureSize}`
}

export function keptPicture(circle: string, picture: Omit<WantedPicture, 'isAsked'>): string | undefined {
  return kept.get(keyOf(circle, picture))
}

function settle(request: Request, loaded: Loaded): void {
  if ('dataUrl' in loaded) kept.set(keyOf(request.circle, request.picture), loaded.dataUrl)
  if (waiting.delete(request)) request.onLoaded(loaded)
}

/** One call asks for all that is on screen, since a browser has only six connections to share with the other calls. */
async function renew(): Promise<void> {
  ;[renewal, renewedAt] = [undefined, performance.now()]
  const circle = [...waiting].at(-1)?.circle
  const requests = [...waiting].filter((request) => request.circle === circle).slice(0, MAX_PICTURES_ASKED)
  call?.controller.abort()
  call = undefined
  if (requests.length === 0) return
  const controller = new AbortController()
  call = { requests: new Set(requests), controller }
  try {
    const wanted = requests.map(({ picture }) => picture)
    for await (const answers of await api.pictures.get({ circle, wanted }, { signal: controller.signal }))
      for (const { index, ...loaded } of answers) settle(requests[index]!, loaded)
  } catch {
    // A picture that fails leaves its placeholder, and the screen's own calls report what is wrong.
  }
  if (controller.signal.aborted) return
  for (const request of requests) settle(request, { missing: 'away' })
  call = undefined
  if (waiting.size > 0) renewSoon()
}

function renewSoon(): void {
  renewal ??= window.setTimeout(() => void renew(), renewedAt + RENEW_MS - performance.now())
}

/** Returns how to say that the picture is no longer wanted. */
export function loadPicture(request: Request): () => void {
  waiting.add(request)
  renewSoon()
  return () => {
    if (waiting.delete(request) && call?.requests.has(request)) renewSoon()
  }
}
