import { extensionOf, typeOfName } from '../../../../../shared/file-types.ts'
import { joinCopies } from '../identity/join.ts'
import type { Copy, Home, ListedFile } from './copy.ts'
import { documentsIn, isDocumentName } from './documents.ts'
import { isBuildFile, levelsToHome } from '../names/folders.ts'
import { musicIn } from './music.ts'
import { isCameraName } from '../names/common.ts'
import { photoAlbumsOf, photosAmong } from './photos.ts'
import { isExtraName } from '../names/films.ts'
import { isVideoName, videosIn } from './videos.ts'

const byPath = (a: ListedFile, b: ListedFile): number =>
  (a.folder === b.folder ? a.name < b.name : a.folder < b.folder) ? -1 : 1

/** The copies of works among the files of one home. `isInSourceTree`: a build file is in it, or in a folder above. */
export function copiesIn(path: string, listed: readonly ListedFile[], isInSourceTree: boolean): Copy[] {
  // No folder holds the files that are shared alone, so no link could fetch two of them.
  if (path === '' && listed.length > 1) return listed.flatMap((file) => copiesIn('', [file], false))
  const files = listed.filter(({ size }) => size > 0).toSorted(byPath)
  const home: Home = {
    path,
    names: path === '' ? [] : path.split('/', 64).toReversed(),
    files,
    isInSourceTree,
  }
  const typeOf = ({ name, details }: ListedFile): 'audio' | 'video' | 'other' => {
    const type = typeOfName(name)
    if (type === 'audio')
      return extensionOf(name) === 'mid' || (isInSourceTree && !details?.title) ? 'other' : type
    // TypeScript shares an ending with camcorders.
    const isCode = extensionOf(name) === 'mts' && !isCameraName(name) && details?.seconds === undefined
    return isVideoName(name) && !isCode ? 'video' : 'other'
  }
  const { audio = [], video = [], other = [] } = Object.groupBy(files, typeOf)
  const pictures = other.filter(({ name }) => typeOfName(name) === 'picture')
  const photos = photosAmong(home, pictures)
  const hasPhotos =
    photos.length > Math.max(2, video.length) ||
    photos.some(({ name, details }) => details?.takenAt !== undefined || isCameraName(name))

  const copies = audio.length > 0 ? musicIn(home, audio, other) : []
  const filmed = video.length > 0 ? videosIn(home, video, other, hasPhotos) : []
  const taken = new Set<ListedFile>()
  const take = (found: Copy[]): Copy[] => {
    for (const copy of found) for (const { file } of copy.files) taken.add(file)
    return found
  }
  if (other.length + video.length === 0) return copies
  const played = take([...copies, ...filmed])
  const isFree = (file: ListedFile): boolean => !taken.has(file)
  const documents = take(
    documentsIn(
      home,
      other.filter((file) => isFree(file) && isDocumentName(file.name)),
      pictures,
    ),
  )
  const clips = video.filter(
    (file) => isFree(file) && (isCameraName(file.name) || (hasPhotos && !isExtraName(file.name))),
  )
  return [...played, ...documents, ...photoAlbumsOf([...photos.filter(isFree), ...clips])]
}

/** The copies on one member's shelf. The index does the same, a home at a time. */
export function copiesOnShelf(files: readonly ListedFile[]): Copy[] {
  const folders = Map.groupBy(files, ({ folder }) => folder)
  const trees = new Set(files.filter(({ name }) => isBuildFile(name)).map(({ folder }) => folder))
  const homes = Map.groupBy(folders.keys(), (path) => {
    const names = path.split('/')
    return names.slice(0, names.length - levelsToHome(names.toReversed())).join('/')
  })
  return [...homes].flatMap(([path, own]) => {
    const isInSourceTree = path.split('/').some((_, at, names) => trees.has(names.slice(0, at + 1).join('/')))
    return copiesIn(
      path,
      own.flatMap((folder) => folders.get(folder)!),
      isInSourceTree,
    )
  })
}

/** The works on some members' shelves, each as its copies. */
export function worksOn(shelves: readonly (readonly ListedFile[])[]): Copy[][] {
  return joinCopies(shelves.flatMap(copiesOnShelf))
}
