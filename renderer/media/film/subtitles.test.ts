import { expect, test } from 'vitest'
import { parseSubtitles } from './subtitles.ts'

const read = (...lines: string[]) =>
  parseSubtitles(lines.join('\r\n')).map(({ start, end, text }) => [start, end, text])

test('SRT is read with its styling left out, and without the empty lines that it should have', () => {
  expect(
    read(
      '1',
      '00:00:01,500 --> 00:00:03,000 X1:1 X2:9',
      '{\\an8}<i>Two</i> <font color="red">lines</font>',
      'of 1 < 2',
      '2',
      '1:02:03.25 --> 1:02:04',
      '1984',
      '',
      '3',
      '00:00:09,000 --> 00:00:08,000',
      'Ends before it starts',
    ),
  ).toEqual([
    [1.5, 3, 'Two lines\nof 1 < 2'],
    [3723.25, 3724, '1984'],
  ])
})

test('WebVTT is read without its notes, styles and voices', () => {
  expect(
    read(
      'WEBVTT',
      '',
      'STYLE',
      '::cue { color: red }',
      '',
      'NOTE not shown',
      '',
      'intro',
      '01:02.000 --> 01:03.000 line:0',
      '<v Narrator>Salt &amp; <c.loud>pepper</c><01:02.500>',
    ),
  ).toEqual([[62, 63, 'Salt & pepper']])
})

test('ASS gives each line once, and no comment or drawing', () => {
  expect(
    read(
      '[Events]',
      'Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text',
      'Dialogue: 0,0:00:01.20,0:00:02.00,Default,,0,0,0,,{\\pos(1,2)}Well, well,\\Nwell',
      'Dialogue: 1,0:00:01.20,0:00:02.00,Glow,,0,0,0,,{\\blur3}Well, well,\\Nwell',
      'Comment: 0,0:00:03.00,0:00:04.00,Default,,0,0,0,,Not shown',
      'Dialogue: 0,0:00:05.00,0:00:06.00,Default,,0,0,0,,{\\p1}m 0 0 l 9 9',
    ),
  ).toEqual([[1.2, 2, 'Well, well,\nwell']])
})

test('a file of anything else gives no lines', () => expect(read('<html>', '\0\0', '-->')).toEqual([]))
