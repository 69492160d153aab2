/** UTF-16 by its byte-order mark, UTF-8 where it is valid, and otherwise what old Western text files use. */
export function decodeText(bytes: Uint8Array, isCutShort: boolean): string {
  // As a stream, a character that was cut in two is held back rather than counted as damage.
  const options = { stream: isCutShort }
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder('utf-16le').decode(bytes, options)
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder('utf-16be').decode(bytes, options)
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes, options)
  } catch {
    return new TextDecoder('windows-1252').decode(bytes)
  }
}
