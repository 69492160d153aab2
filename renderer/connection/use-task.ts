import { useState } from 'react'
import { messageOf } from '../../shared/errors.ts'

export interface Task {
  readonly busy: boolean
  /** Why the last run failed. */
  readonly error?: string
  readonly run: () => void
}

/** Something that the user sets off and waits for, such as sending a form. */
export function useTask(work: () => Promise<unknown>): Task {
  const [state, setState] = useState<Omit<Task, 'run'>>({ busy: false })

  function run(): void {
    if (state.busy) return
    setState({ busy: true })
    work().then(
      () => setState({ busy: false }),
      (error: unknown) => setState({ busy: false, error: messageOf(error) }),
    )
  }

  return { ...state, run }
}
