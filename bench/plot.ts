export interface Line {
  readonly name: string
  readonly points: readonly (readonly [x: number, y: number])[]
  readonly dashed?: boolean
}

export interface Plot {
  readonly title: string
  readonly xLabel: string
  readonly yLabel: string
  readonly lines: readonly Line[]
  /** Spaces x by ratio, with a tick at each x of the first line. */
  readonly logX?: boolean
  /** Where the y axis starts. The default is 0. */
  readonly yFrom?: number
}

const WIDTH = 440
const AREA = { left: 58, right: WIDTH - 18, top: 38, bottom: 258 }
const LEGEND = { top: AREA.bottom + 58, rowHeight: 18, columns: 2 }
/** Okabe and Ito's palette, which colour-blind readers can tell apart. */
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000', '#888888']

function text(x: number, y: number, content: string | number, attributes = 'text-anchor="middle"'): string {
  const escaped = String(content).replaceAll('&', '&amp;').replaceAll('<', '&lt;')
  return `<text x="${x}" y="${y}" ${attributes}>${escaped}</text>`
}

/** Round values from `least` or below to `most` or above. */
function ticksBetween(least: number, most: number): number[] {
  const rough = (most - least || 1) / 6
  const power = 10 ** Math.floor(Math.log10(rough))
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size >= rough)!
  const first = Math.floor(least / step)
  const length = Math.max(Math.ceil(most / step) - first, 1) + 1
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(10)))
}

function scale(
  values: number[],
  from: number,
  to: number,
  warp: (value: number) => number = Number,
): (value: number) => number {
  const [least, most] = [warp(Math.min(...values)), warp(Math.max(...values))]
  return (value) => Number((from + ((warp(value) - least) / (most - least || 1)) * (to - from)).toFixed(1))
}

function panel({ title, xLabel, yLabel, lines, logX, yFrom = 0 }: Plot): string[] {
  const points = lines.flatMap((line) => line.points)
  const xs = points.map(([x]) => x)
  const xTicks = logX
    ? (lines[0]?.points.map(([x]) => x) ?? [])
    : ticksBetween(Math.min(...xs), Math.max(...xs))
  const yTicks = ticksBetween(yFrom, Math.max(...points.map(([, y]) => y)))
  const xAt = scale([...xTicks, ...xs], AREA.left, AREA.right, logX ? Math.log : Number)
  const yAt = scale(yTicks, AREA.bottom, AREA.top)
  const middle = (AREA.left + AREA.right) / 2
  return [
    text(middle, 22, title, 'text-anchor="middle" font-size="14" font-weight="600"'),
    text(middle, AREA.bottom + 36, xLabel),
    text(-(AREA.top + AREA.bottom) / 2, 16, yLabel, 'text-anchor="middle" transform="rotate(-90)"'),
    ...xTicks.map((x) => text(xAt(x), AREA.bottom + 17, x)),
    ...yTicks.flatMap((y) => [
      `<path d="M${AREA.left} ${yAt(y)}H${AREA.right}" stroke="#ddd"/>`,
      text(AREA.left - 7, yAt(y) + 4, y, 'text-anchor="end"'),
    ]),
    ...lines.flatMap((line, index) => {
      const colour = COLOURS[index % COLOURS.length]!
      const pen = `fill="none" stroke="${colour}" stroke-width="2"${line.dashed ? ' stroke-dasharray="5 3"' : ''}`
      const left = AREA.left - 20 + (index % LEGEND.columns) * 200
      const top = LEGEND.top + Math.floor(index / LEGEND.columns) * LEGEND.rowHeight
      return [
        `<polyline points="${line.points.map(([x, y]) => `${xAt(x)},${yAt(y)}`).join(' ')}" ${pen}/>`,
        ...line.points.map(([x, y]) => `<circle cx="${xAt(x)}" cy="${yAt(y)}" r="2.5" fill="${colour}"/>`),
        `<path d="M${left} ${top - 4}h21" ${pen}/>`,
        text(left + 27, top, line.name, 'text-anchor="start"'),
      ]
    }),
  ]
}

/** Line plots side by side as one SVG document, on white so that it reads on dark pages too. */
export function plotSvg(...plots: Plot[]): string {
  const legendRows = Math.ceil(Math.max(...plots.map(({ lines }) => lines.length)) / LEGEND.columns)
  const [width, height] = [WIDTH * plots.length, LEGEND.top + legendRows * LEGEND.rowHeight]
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12" fill="#222">`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    ...plots.flatMap((plot, index) => [
      `<g transform="translate(${index * WIDTH})">`,
      ...panel(plot),
      '</g>',
    ]),
    '</svg>\n',
  ].join('\n')
}
