import * as names from '../names/find.ts'
import { selectedFiles } from '../holders/selected-files.ts'
import { unlistedAmong } from '../pictures/unlisted.ts'
import { draftNames, keepDraft, type Draft } from '../names/drafts.ts'
import { browseList, filesOfList } from '../shelves/read-list.ts'
import { dropList, markUsed, storeBatch } from '../sync/copies.ts'
import { readBatch } from '../sync/differences.ts'
import { compareShelf, publishEntries } from '../sync/own-list.ts'
import * as local from '../works/library/read-local.ts'
import * as photos from '../works/library/read-photos.ts'
import * as works from '../works/library/read-works.ts'
import { carryShelfOver } from '../sync/released-shelves.ts'
import { reading, writing } from './tasks.ts'
import { recentBursts } from '../arrivals/bursts.ts'
import * as candidates from '../works/suggesting/candidates.ts'
import * as found from '../works/suggesting/find-works.ts'
import * as texts from '../works/suggesting/similar-texts.ts'
import { readWorkTable } from '../works/suggesting/work-table.ts'
import { wholeCopies as findWholeCopies } from '../holders/whole-copies.ts'

export const browse = reading(browseList)
export const files = reading(filesOfList)
export const selected = reading(selectedFiles)
export const wholeCopies = reading((db, _input: undefined) => findWholeCopies(db))
export const unlisted = reading(unlistedAmong)
export const draft = reading(draftNames)
export const differences = reading(readBatch)

export const findNames = reading(names.findNames)
export const placeEntries = reading(names.placeEntries)
export const findCorrections = reading(names.findCorrections)
export const withDocuments = reading(names.withDocuments)

export const countSections = reading((db, _input: undefined) => works.countSections(db))
export const countFacets = reading(works.countFacets)
export const listWorks = reading(works.listWorks)
export const listCreators = reading(works.listCreators)
export const worksByNumber = reading(works.worksByNumber)
export const worksWithPartial = reading((db, numbers: number[]) => works.worksByNumber(db, numbers, true))
export const findWork = reading(works.findWork)
export const filesOfCopy = reading(works.filesOfCopy)
export const countMonths = reading(photos.countMonths)
export const listPhotos = reading(photos.listPhotos)
export const partsOfCopies = reading(local.partsOfCopies)
export const findAmong = reading(local.findAmong)

export const workTable = reading((db, _input: undefined) => readWorkTable(db))
export const similarDocuments = reading((db, _input: undefined) => texts.similarTexts(db))
export const documentTexts = reading(texts.documentTexts)
export const worksOfItems = reading(found.worksOfItems)
export const worksOfTags = reading(found.worksOfTags)
export const ownWorks = reading(found.ownWorks)
export const candidatesByNumber = reading(candidates.candidatesByNumber)
export const betterCopies = reading(candidates.betterCopies)
export const bursts = reading(recentBursts)

export const publish = writing(publishEntries)
export const compare = writing(compareShelf)
export const store = writing(storeBatch)
export const carryOver = writing(carryShelfOver)
export const drop = writing(dropList)
export const use = writing(markUsed)
export const keep = writing((db, { drafts }: { readonly drafts: Draft[] }) =>
  drafts.forEach((one) => keepDraft(db, one)),
)
export const index = writing((_db, _input: { readonly isIndexing: true }) => {})
