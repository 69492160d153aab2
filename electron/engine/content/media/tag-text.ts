import { isUtf8 } from 'node:buffer'
import { legacyHookDecode } from '@exodus/bytes/encoding.js'

const bytesOf = (text: string): Buffer => Buffer.from(text, 'latin1')
const mayBeBytes = (text: string): boolean => /[\x80-\xff]/.test(text) && !/[\u0100-\uffff]/.test(text)
const lengthOf = (matches: string[] | null): number => matches?.join('').length ?? 0

const CYRILLIC_WORD = /^(?:[А-ЯЁІЇЄЎҐ]?[а-яёіїєўґ]+|[А-ЯЁІЇЄЎҐ]+)$/

function asUtf8(text: string): string | undefined {
  // The parser trims a last byte A0 as white space, which cuts "à" and the Cyrillic "Р" in two.
  const wasTrimmed = /[a-z ]Ã$|[\x80-\xbf]Ð$/.test(text)
  const bytes = bytesOf(wasTrimmed ? `${text}\xa0` : text)
  if (isUtf8(bytes)) return bytes.toString()
  // ID3v1 cuts a long text anywhere.
  return /^[^\ufffd]*[^\0-\x7f\ufffd]{3}[^\ufffd]*(?=\ufffd$)/.exec(bytes.toString())?.[0]
}

/** Detectors such as chardet need more text than tags have. This goes by the shape of the words. */
function legacyEncodingOf(sample: string): string {
  // A Western word has its accented letters among plain ones. In other scripts they fill whole words.
  const high = lengthOf(sample.match(/[\x80-\xff]/g))
  const inRuns = lengthOf(
    sample.match(/(?<![a-z\x80-\xff])[\x80-\xff]{3,}(?![a-z\x80-\xff])|[\x80-\xff]{4,}/gi),
  )
  const bytes = bytesOf(sample)
  const japanese = legacyHookDecode(bytes, 'shift_jis')
  if (/[ぁ-ヶ]{2}/.test(japanese) && !japanese.includes('\ufffd')) return 'shift_jis'
  if (inRuns < high / 2) return 'windows-1252'
  const words = legacyHookDecode(bytes, 'windows-1251').match(/[^\0-\x7f«»„“”’…–—№]+/g) ?? []
  if (lengthOf(words.filter((word) => CYRILLIC_WORD.test(word))) >= 0.9 * lengthOf(words))
    return 'windows-1251'
  return /\ufffd(?!\n|$)/.test(legacyHookDecode(bytes, 'gbk')) ? 'windows-1251' : 'gbk'
}

/**
 * Old taggers wrote their system's own encoding into fields that are marked as Latin-1. Given all the texts of one
 * file, this returns the function that reads each as it was meant.
 */
export function tagDecoder(texts: string[]): (text: string) => string {
  const legacy = texts.filter((text) => mayBeBytes(text) && asUtf8(text) === undefined)
  const encoding = legacy.length > 0 ? legacyEncodingOf(legacy.join('\n')) : 'windows-1252'
  return (text) =>
    mayBeBytes(text)
      ? (asUtf8(text) ?? legacyHookDecode(bytesOf(text), encoding).replace(/\ufffd$/, ''))
      : text
}

/** Several names in one tag. A comma or an ampersand never divides, nor does the slash of AC/DC. */
export function splitNames(text: string): string[] {
  return text.split(/;| \/ |\\\\/).flatMap((part) => {
    const names = part.split('/').map((name) => name.trim())
    const isList = names.every((name) => name.length > 2) && names.some((name) => name.includes(' '))
    return isList ? names : [part]
  })
}
