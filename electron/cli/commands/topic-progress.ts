import type { Api } from '../../../shared/api/contract.ts'
import { plural } from '../../../shared/format.ts'
import { withProgress, type Progress } from '../progress.ts'

async function progressOf(api: Api, topic: string): Promise<Progress> {
  const { fetching, training } = await api.topics.get({ topic })
  return fetching
    ? {
        bytesDone: fetching.done,
        size: fetching.total,
        total: plural(fetching.total, 'page'),
        detail: 'fetching',
      }
    : {
        bytesDone: training ?? 0,
        size: 1,
        total: 'the work',
        detail: training === null ? 'reading' : 'learning',
      }
}

/** Shows how far a topic's fetching or training has come, until `work` ends. */
export function withTopicProgress<Result>(api: Api, topic: string, work: Promise<Result>): Promise<Result> {
  return withProgress(work, () => progressOf(api, topic))
}
