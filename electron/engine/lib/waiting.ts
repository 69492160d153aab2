import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'

/** Waits for the work, but no longer than `ms`, and returns whether it ended. */
export function endsInTime(work: Promise<unknown>, ms: number): Promise<boolean> {
  return Promise.race([work.then(() => true), sleep(ms, false, { ref: false })])
}

/** The work goes on, for whoever else waits for it. */
export function unlessAborted<Result>(
  work: Promise<Result>,
  signal: AbortSignal,
  otherwise: Result,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => resolve(otherwise)
    if (signal.aborted) giveUp()
    else signal.addEventListener('abort', giveUp)
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp))
  })
}

/** Runs `work` with a signal that follows `signals` and the deadline, and that leaves no listener or timer behind. */
export async function within<Result>(
  deadlineMs: number,
  signals: (AbortSignal | undefined)[],
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController()
  setMaxListeners(0, controller.signal)
  const follow = (): void => controller.abort(signals.find((signal) => signal?.aborted)?.reason)
  const timeOut = (): void =>
    controller.abort(Object.assign(new Error('The peer took too long'), { name: 'TimeoutError' }))
  const timer = setTimeout(timeOut, deadlineMs)
  for (const signal of signals) {
    if (signal?.aborted) follow()
    signal?.addEventListener('abort', follow)
  }
  try {
    return await work(controller.signal)
  } finally {
    clearTimeout(timer)
    for (const signal of signals) signal?.removeEventListener('abort', follow)
  }
}

/** Starts each attempt when the one before has failed or has had its head start. The first success stops the rest. */
export function firstSuccess(
  attempts: ((signal: AbortSignal) => Promise<boolean>)[],
  headStartMs: number,
  signal: AbortSignal,
): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>()
  const over = new AbortController()
  setMaxListeners(0, over.signal)
  let [started, failed] = [0, 0]
  let timer: NodeJS.Timeout | undefined
  const startNext = (): void => {
    clearTimeout(timer)
    if (failed === attempts.length) return resolve(false)
    const attempt = attempts[started++]
    if (!attempt || over.signal.aborted || signal.aborted) return
    timer = setTimeout(startNext, headStartMs)
    void attempt(over.signal)
      .catch(() => false)
      .then((succeeded) => {
        if (succeeded) return resolve(true)
        failed++
        startNext()
      })
  }
  startNext()
  return unlessAborted(promise, signal, false).finally(() => {
    clearTimeout(timer)
    over.abort()
  })
}
