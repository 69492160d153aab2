/** The types of file that people tell apart, with the endings of their names. */
export const EXTENSIONS = {
  audio: 'mp3 flac wav ogg opus m4a aac aiff mid',
  video: 'mp4 mkv mov avi webm m4v mpg',
  picture: 'jpg jpeg png gif webp avif heic svg bmp tif tiff dng',
  book: 'epub mobi azw3 djvu cbz cbr',
  document: 'pdf txt md rtf doc docx odt ppt pptx odp tex srt',
  table: 'csv tsv xls xlsx ods',
  archive: 'zip tar gz xz bz2 zst 7z rar iso',
  code: 'html htm css json xml yml yaml ts py c rs go java',
  program: 'exe msi bat cmd com scr lnk ps1 vbs js jar sh dmg pkg apk deb appimage',
} as const
