import type { Api } from './api/contract.ts'
import type { ExportFormat } from './api/topics.ts'

/** The content of a file of a topic's labelled examples, piece by piece. */
export async function* exportedLabels(
  api: Api,
  topic: number | string,
  format: ExportFormat,
): AsyncGenerator<string> {
  for (let after: number | null = 0; after !== null;) {
    const piece: { content: string; next: number | null } = await api.topics.export({ topic, format, after })
    yield piece.content
    after = piece.next
  }
}
