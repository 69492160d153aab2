import { createContext, use, useState } from 'react'
import { create } from 'zustand'
import { looksLikeLink } from '../../shared/link-text.ts'

/** Browsers refuse history changes that come too fast, as typing and scrolling would make them. */
const WRITE_DELAY_MS = 100

export type Params = Readonly<Record<string, string | undefined>>

/** The URL's fragment, as in `#/members/ID?folder=ID&sort=size&top=600&circle=ID`. */
export interface Address {
  /** The screen's id, then what is open in it. */
  readonly route: readonly string[]
  readonly params: Params
  /** The end of the current circle's id. Parameters that were written in another circle are ignored. */
  readonly circle?: string
  /** Rises with each link that is followed, and with Back and Forward. The screen is then mounted again. */
  readonly visit: number
  /** In pixels. It is changed in place, so that scrolling renders nothing. */
  readonly scroll: { top: number }
}

function parse(circle: string | undefined, visit: number): Address {
  const [path = '', query] = location.hash.split('?')
  const { circle: writtenIn, top, ...params } = Object.fromEntries(new URLSearchParams(query))
  const address = { route: path.split('/').slice(1), circle, visit }
  if (writtenIn !== circle) return { ...address, params: {}, scroll: { top: 0 } }
  return { ...address, params, scroll: { top: Math.max(0, Number(top) || 0) } }
}

export const useAddress = create<Address>(() => parse(undefined, 0))
/** The address of the screen above. A dialog has none. */
export const ScreenAddress = createContext<Address | undefined>(undefined)
/** Its `scroll` alone, which stays the same object while parameters change. */
export const ScreenScroll = createContext<Address['scroll'] | undefined>(undefined)

export function hrefOf(...route: readonly string[]): string {
  return `#/${route.join('/')}`
}

/** With parameters, which hold in the current circle only. */
export function hrefWith(params: Params, ...route: readonly string[]): string {
  const all = { ...params, circle: useAddress.getState().circle }
  const query = new URLSearchParams(
    Object.entries(all).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  )
  return `${hrefOf(...route)}?${query.toString()}`
}

function currentHref(): string {
  const { route, params, scroll } = useAddress.getState()
  // A link in a search box may be an invite, which must not be left in the browser's history.
  const q = looksLikeLink(params.q ?? '') ? '' : params.q
  return hrefWith({ ...params, q, top: String(Math.round(scroll.top) || '') }, ...route)
}

let pendingWrite: number | undefined

function cancelWrite(): void {
  clearTimeout(pendingWrite)
  pendingWrite = undefined
}

function flushWrite(): void {
  if (pendingWrite !== undefined) history.replaceState(null, '', currentHref())
  cancelWrite()
}

function scheduleWrite(): void {
  cancelWrite()
  pendingWrite = window.setTimeout(flushWrite, WRITE_DELAY_MS)
}

export function readAddress(circle: string | undefined): void {
  cancelWrite()
  useAddress.setState(({ visit }) => parse(circle, visit + 1))
}

export function followHistory(): void {
  addEventListener('popstate', () => readAddress(useAddress.getState().circle))
  // Before a link is followed.
  addEventListener('click', flushWrite, true)
  // Electron does not act on a mouse's back and forward buttons on every system.
  addEventListener('mouseup', (event) => {
    if (!window.shelfmate || (event.button !== 3 && event.button !== 4)) return
    event.preventDefault()
    history.go(event.button === 3 ? -1 : 1)
  })
}

export function goToHref(href: string): void {
  flushWrite()
  location.hash = href
}

export function goTo(...route: string[]): void {
  goToHref(hrefOf(...route))
}

export function saveScroll(scroll: Address['scroll'], top: number): void {
  scroll.top = top
  scheduleWrite()
}

/** `push` makes a step for Back, and `replace` does not. Both reset the scroll position, which `amend` keeps. */
type SetParams = (params: Params, mode: 'push' | 'replace' | 'amend') => void

/** A screen's state, kept in the address. In a dialog it is the component's own. */
export function useParams(): [Params, SetParams] {
  const address = use(ScreenAddress)
  const local = useState<Params>({})
  if (!address) return local
  const setParams: SetParams = (params, mode) => {
    // A screen stays for a moment after it was left.
    if (address.visit !== useAddress.getState().visit) return
    if (mode === 'push') flushWrite()
    if (mode !== 'amend') saveScroll(address.scroll, 0)
    useAddress.setState({ params })
    if (mode === 'push') history.pushState(null, '', currentHref())
    else scheduleWrite()
  }
  return [address.params, setParams]
}

export function useRoute(): readonly string[] {
  return use(ScreenAddress)?.route ?? []
}

/** The key that a parameter names, or else the first. */
export function keyIn<Key extends string>(choices: Record<Key, unknown>, wanted: string | undefined): Key {
  const keys = Object.keys(choices) as Key[]
  return keys.find((key) => key === wanted) ?? keys[0]!
}
