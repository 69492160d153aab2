import type { RawDetails } from '../details.ts'

const COMMAND = /^\s*(?:REM\s+)?([A-Z]+)\s+(.*)$/i

/** A cue sheet names an album and its tracks. */
export function readCueSheet(sheet: string): RawDetails {
  const album = new Map<string, string>()
  const tracks: Map<string, string>[] = []
  for (const line of sheet.split(/[\r\n]+/)) {
    const [, command = '', value = ''] = COMMAND.exec(line.slice(0, 1000)) ?? []
    if (command.toUpperCase() === 'TRACK') tracks.push(new Map())
    else (tracks.at(-1) ?? album).set(command.toUpperCase(), value.trim().replace(/^"(.*)"$/, '$1'))
  }
  return {
    album: album.get('TITLE'),
    albumArtist: album.get('PERFORMER'),
    creators: [...new Set([album, ...tracks].flatMap((each) => each.get('PERFORMER') ?? []))],
    genres: [album.get('GENRE') ?? ''],
    year: Number.parseInt(album.get('DATE') ?? ''),
    disc: Number.parseInt(album.get('DISCNUMBER') ?? ''),
    trackTitles: tracks.map((track) => track.get('TITLE') ?? ''),
  }
}
