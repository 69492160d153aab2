import { browseList, filesOfList } from '../shelves/read-list.ts'
import { dropList, markUsed, storeBatch } from '../sync/copies.ts'
import { readBatch } from '../sync/differences.ts'
import { compareShelf, publishEntries } from '../sync/own-list.ts'
import { reading, writing } from './tasks.ts'

export const browse = reading(browseList)
export const files = reading(filesOfList)
export const differences = reading(readBatch)

export const publish = writing(publishEntries)
export const compare = writing(compareShelf)
export const store = writing(storeBatch)
export const drop = writing(dropList)
export const use = writing(markUsed)
export const index = writing((_db, _input: object) => {})
