import { routes } from '../../shared/api/host.ts'

// Session storage belongs to this port and tab alone; a cookie would reach every local server.
const TOKEN_KEY = 'shelfmate-token'

export function token(): string | null {
  return sessionStorage.getItem(TOKEN_KEY)
}

/** A log-in URL ends in `#code=...`, with `&link=...` when the app was started to open a link. */
export function fromFragment(field: 'code' | 'link'): string | null {
  return new URLSearchParams(location.hash.slice(1)).get(field)
}

/** Trades the URL's single-use code, if there is one, for the token. A spent code leaves the old token in place. */
export async function logIn(): Promise<void> {
  const code = fromFragment('code')
  if (code === null) return
  history.replaceState(null, '', location.pathname)
  const response = await fetch(routes.login, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ code }),
  })
  if (!response.ok) return
  const reply = (await response.json()) as { token: string }
  sessionStorage.setItem(TOKEN_KEY, reply.token)
}
