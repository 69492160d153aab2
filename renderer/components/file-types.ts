import {
  IconAppWindow,
  IconBook2,
  IconCode,
  IconFile,
  IconFileText,
  IconFileZip,
  IconFolder,
  IconMovie,
  IconMusic,
  IconPhoto,
  IconTable,
  type Icon,
} from '@tabler/icons-react'
import type { Item } from '../../shared/items.ts'
import { splitExtension } from './plain-text.ts'

export interface FileType {
  readonly label: string
  readonly icon: Icon
  readonly hue: number
}

const FOLDER: FileType = { label: 'Folder', icon: IconFolder, hue: 80 }
const OTHER: FileType = { label: 'File', icon: IconFile, hue: 200 }

const KNOWN: [FileType, extensions: string][] = [
  [{ label: 'Audio', icon: IconMusic, hue: 35 }, 'mp3 flac wav ogg opus m4a aac aiff mid'],
  [{ label: 'Video', icon: IconMovie, hue: 320 }, 'mp4 mkv mov avi webm m4v mpg'],
  [{ label: 'Picture', icon: IconPhoto, hue: 155 }, 'jpg jpeg png gif webp avif heic svg bmp tif tiff dng'],
  [{ label: 'Book', icon: IconBook2, hue: 10 }, 'epub mobi azw3 djvu cbz cbr'],
  [{ label: 'Document', icon: IconFileText, hue: 245 }, 'pdf txt md rtf doc docx odt ppt pptx odp tex srt'],
  [{ label: 'Table', icon: IconTable, hue: 125 }, 'csv tsv xls xlsx ods'],
  [{ label: 'Archive', icon: IconFileZip, hue: 60 }, 'zip tar gz xz bz2 zst 7z rar iso'],
  [{ label: 'Code', icon: IconCode, hue: 285 }, 'html htm css json xml yml yaml ts py c rs go java'],
  [
    { label: 'Program', icon: IconAppWindow, hue: 25 },
    'exe msi bat cmd com scr lnk ps1 vbs js jar sh dmg pkg apk deb appimage',
  ],
]

const byExtension = new Map(
  KNOWN.flatMap(([type, extensions]) => extensions.split(' ').map((extension) => [`.${extension}`, type])),
)

export function fileTypeOf({ kind, name }: Pick<Item, 'kind' | 'name'>): FileType {
  return kind === 'folder' ? FOLDER : (byExtension.get(splitExtension(name).extension.toLowerCase()) ?? OTHER)
}
