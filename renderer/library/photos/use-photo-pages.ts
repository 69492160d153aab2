import { useQueries } from '@tanstack/react-query'
import type { Photo } from '../../../shared/api/library.ts'
import type { Pages } from '../../components/lists/PagedList.tsx'

const PAGE_PHOTOS = 120
const PHOTOS_AHEAD = 40

/** Loads the pages around a range of photos, and returns a way to look one up. */
export function usePhotoPages(
  pages: Pages<Photo>,
  [from, to]: readonly [from: number, to: number],
  isEnabled: boolean,
): (index: number) => Photo | undefined {
  const [first, last] = [Math.max(0, from - PHOTOS_AHEAD), to + PHOTOS_AHEAD].map((index) =>
    Math.floor(index / PAGE_PHOTOS),
  ) as [number, number]
  const answers = useQueries({
    queries: Array.from({ length: last - first + 1 }, (_, at) => ({
      queryKey: [...pages.key, first + at],
      queryFn: () => pages.load({ offset: (first + at) * PAGE_PHOTOS, limit: PAGE_PHOTOS }),
      placeholderData: undefined,
      enabled: isEnabled,
      staleTime: Infinity,
    })),
  })
  return (index) => answers[Math.floor(index / PAGE_PHOTOS) - first]?.data?.rows[index % PAGE_PHOTOS]
}
