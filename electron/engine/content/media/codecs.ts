/** The usual names of codecs, by what MP4, Matroska, AVI, ASF and the tag parser call them. The first match counts. */
const CODECS: [name: string, id: RegExp][] = [
  ['H.264', /avc|[hx]264/i],
  ['HEVC', /hev[c1]|hvc1|dvh[1e]|[hx]265/i],
  ['AV1', /av0?1/i],
  ['VP9', /vp0?9/i],
  ['VP8', /vp0?8/i],
  ['AAC', /aac|mp4a/i],
  ['MPEG-4', /mp4[v23]|mpeg4|xvid|divx|dx50|fmp4/i],
  ['MPEG-2', /mpeg2|mpg2/i],
  ['ProRes', /^ap(c[hnso]|4[hx])|prores/i],
  ['WMV', /wmv|wvc1|Windows Media Video/i],
  ['MP3', /Layer 3|MPEG\/L3|mp3/i],
  ['MP2', /Layer 2|MPEG\/L2/i],
  ['EAC3', /e-?ac-?3|ec-3/i],
  ['AC3', /ac-?3/i],
  ['DTS', /dts/i],
  ['TrueHD', /truehd|mlpa/i],
  ['FLAC', /flac/i],
  ['ALAC', /alac/i],
  ['Opus', /opus/i],
  ['Vorbis', /vorbis/i],
  ['WMA', /Windows Media Audio/i],
  ['APE', /Monkey/i],
  ['PCM', /pcm|sowt|twos|IEEE_FLOAT|not compressed/i],
]

export function codecName(id: string): string {
  return CODECS.find(([, pattern]) => pattern.test(id))?.[0] ?? id.replace(/^[AV]_/, '')
}
