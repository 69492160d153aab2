import { expect, test } from 'vitest'
import { BUILT } from './testing/processes.ts'
import { playStory } from './testing/story.ts'

test(
  'three people share, find, download, get a recommendation and restart',
  { timeout: 240_000 },
  async () => {
    await expect(playStory(BUILT)).resolves.toBeUndefined()
  },
)
