import { typeOfName } from '../file-types.ts'

export const FOLLOW_KINDS = ['music', 'films', 'photos', 'documents', 'other'] as const
export type FollowKind = (typeof FOLLOW_KINDS)[number]

/** Covers, track lists and subtitles go with what they belong to. */
const SIDECARS: [RegExp, FollowKind[]][] = [
  [/^(?:cover|front|folder|poster)\.(?:jpe?g|png)$/i, ['music', 'films']],
  [/\.(?:cue|lrc|m3u8?)$/i, ['music']],
  [/\.(?:srt|vtt|ass|ssa|sub|idx)$/i, ['films']],
]
const BY_TYPE: Record<string, FollowKind> = {
  audio: 'music',
  video: 'films',
  picture: 'photos',
  book: 'documents',
  document: 'documents',
  table: 'documents',
}

export function isOfKinds(name: string, kinds: readonly FollowKind[]): boolean {
  const own = SIDECARS.find(([pattern]) => pattern.test(name))?.[1] ?? [
    BY_TYPE[typeOfName(name) ?? ''] ?? 'other',
  ]
  return own.some((kind) => kinds.includes(kind))
}
