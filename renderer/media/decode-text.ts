/** Fewer bytes outside ASCII than this say too little of their encoding. */
const MIN_EVIDENCE = 8
const MAX_SAMPLE_BYTES = 20_000

/** Only the lines with such bytes are judged: a subtitle file's times and an ASS file's headings would drown them. */
async function guessEncoding(bytes: Uint8Array): Promise<string> {
  const asBytes = Array.from(bytes.subarray(0, 10 * MAX_SAMPLE_BYTES), (byte) => String.fromCharCode(byte))
  const lines = asBytes
    .join('')
    .split('\n')
    .filter((line) => /[\x80-\xff]/.test(line))
    .map((line) => line.replace(/^Dialogue:(?:[^,]*,){9}/, ''))
  const sample = Uint8Array.from(lines.join(' ').slice(0, MAX_SAMPLE_BYTES), (char) => char.charCodeAt(0))
  if (sample.filter((byte) => byte >= 0x80).length < MIN_EVIDENCE) return 'windows-1252'
  const { detect } = await import('chardet')
  return detect(sample) ?? 'windows-1252'
}

/** UTF-16 by its byte-order mark, UTF-8 where it is valid, and otherwise the old encoding that its letters suggest. */
export async function decodeText(bytes: Uint8Array, isCutShort: boolean): Promise<string> {
  // As a stream, a character that was cut in two is held back rather than counted as damage.
  const options = { stream: isCutShort }
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder('utf-16le').decode(bytes, options)
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder('utf-16be').decode(bytes, options)
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes, options)
  } catch {
    const encoding = await guessEncoding(bytes)
    // No Unicode form is left to be guessed, and a browser has no decoder for some of them.
    return new TextDecoder(/^(UTF|ISO-2022)/.test(encoding) ? 'windows-1252' : encoding).decode(
      bytes,
      options,
    )
  }
}
