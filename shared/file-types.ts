/** Cameras' raw formats that are TIFF files inside. */
export const RAW_PHOTOS = 'dng cr2 nef nrw arw orf rw2 pef srw'

/** The types of file that people tell apart, with the endings of their names. */
export const EXTENSIONS = {
  audio: 'mp3 flac wav ogg oga opus m4a m4b aac aif aiff wma ape wv mpc dsf mka mid',
  video: 'mp4 mkv mov avi webm m4v mpg mpeg wmv ogv 3gp m2ts mts',
  picture: `jpg jpeg png gif webp avif heic heif svg bmp tif tiff ${RAW_PHOTOS}`,
  book: 'epub mobi azw3 djvu cbz cbr',
  document: 'pdf txt md markdown rst rtf doc docx odt ppt pptx odp tex srt',
  table: 'csv tsv xls xlsx ods',
  archive: 'zip tar gz xz bz2 zst 7z rar iso',
  code: 'html htm xhtml css json xml yml yaml ts py c rs go java',
  program: 'exe msi bat cmd com scr lnk ps1 vbs js jar sh dmg pkg apk deb appimage',
} as const

export type FileType = keyof typeof EXTENSIONS

/** The documents whose text is read, by the reader that they need. */
const DOCUMENT_FORMATS = {
  pdf: 'pdf',
  word: 'docx docm doc rtf',
  slides: 'pptx ppsx',
  sheets: 'xlsx xlsm',
  openDocument: 'odt odp ods',
  epub: 'epub',

  html: 'html htm xhtml shtml',
  markdown: 'md markdown',
  text: 'txt text rst tex',
} as const

export type DocumentFormat = keyof typeof DOCUMENT_FORMATS

function byExtension<Kind extends string>(lists: Record<Kind, string>): Map<string, Kind> {
  return new Map(
    (Object.keys(lists) as Kind[]).flatMap((kind) => lists[kind].split(' ').map((each) => [each, kind])),
  )
}

const TYPES = byExtension(EXTENSIONS)
const FORMATS = byExtension(DOCUMENT_FORMATS)

/** In lower case and without the dot. Empty for a name that has none. */
export function extensionOf(name: string): string {
  const dot = name.lastIndexOf('.')
  return dot > 0 ? name.slice(dot + 1).toLowerCase() : ''
}

export function typeOfName(name: string): FileType | undefined {
  return TYPES.get(extensionOf(name))
}

export function isRawPhoto(name: string): boolean {
  return RAW_PHOTOS.split(' ').includes(extensionOf(name))
}

export function documentFormatOf(name: string): DocumentFormat | undefined {
  return FORMATS.get(extensionOf(name))
}
