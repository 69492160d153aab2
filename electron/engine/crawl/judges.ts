import { messageOf } from '../../../shared/errors.ts'
import { Judge, type Model } from '../filter/judge.ts'

const MODELS_HELD = 4
const NO_MODEL = 'This thread does not have the model.'

/** A model is large, so a worker is sent its stamp, and the whole only when it has none of that stamp. */
export type ModelOrStamp = Model | string

const judges = new Map<string, Judge>()

/** The worker's side. */
export function judgeOf(model: ModelOrStamp): Judge {
  const judge = typeof model === 'string' ? judges.get(model) : new Judge(model)
  if (!judge) throw new Error(NO_MODEL)
  if (typeof model !== 'string') judges.set(model.stamp, judge)
  for (const stamp of [...judges.keys()].slice(0, -MODELS_HELD)) judges.delete(stamp)
  return judge
}

/** The caller's side. */
export async function withModel<Result>(
  model: Model,
  call: (model: ModelOrStamp) => Promise<Result>,
): Promise<Result> {
  try {
    return await call(model.stamp)
  } catch (error) {
    if (messageOf(error) !== NO_MODEL) throw error
    return call(model)
  }
}
