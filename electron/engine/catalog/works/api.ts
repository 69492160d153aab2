import type { libraryContract } from '../../../../shared/api/library.ts'
import { UserError } from '../../../../shared/errors.ts'
import { procedures, type Handlers } from '../../lib/procedures.ts'

/** No works are indexed yet, so the library is empty. */
export function libraryApi(): Handlers<typeof libraryContract> {
  const { library } = procedures
  return {
    sections: library.sections.handler(() => ({ music: 0, films: 0, photos: 0, documents: 0 })),
    facets: library.facets.handler(() => ({ genres: [], years: [] })),
    works: library.works.handler(() => ({ rows: [], total: 0 })),
    creators: library.creators.handler(() => ({ rows: [], total: 0 })),
    work: library.work.handler(() => {
      throw new UserError('This is no longer on any shelf.')
    }),
    photoMonths: library.photoMonths.handler(() => []),
    photos: library.photos.handler(() => ({ rows: [], total: 0 })),
  }
}
