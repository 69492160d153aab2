import { newSecret } from './access.ts'

export const CODE_LIFETIME_MS = 15 * 60_000

/** What a log-in URL carries in place of the token, since URLs end up in histories and logs. */
export class LoginCodes {
  readonly #expiries = new Map<string, number>()

  issue(): string {
    for (const [code, expiry] of this.#expiries) if (expiry <= Date.now()) this.#expiries.delete(code)
    const code = newSecret()
    this.#expiries.set(code, Date.now() + CODE_LIFETIME_MS)
    return code
  }

  /** True once for each code, and only in time. */
  redeem(code: string): boolean {
    const expiry = this.#expiries.get(code) ?? 0
    this.#expiries.delete(code)
    return Date.now() < expiry
  }
}
