import { AreaChart } from '@mantine/charts'
import type { ReactNode } from 'react'
import { percent } from './wording.ts'

interface Props {
  /** What the chart says, for someone who cannot see it. */
  readonly description: string
  readonly name: string
  readonly points: { count: number; share: number }[]
  readonly height: number | string
}

const MOST_DOTS = 8

/** A share from 0 to 100%, against a count. */
export function ShareChart({ description, name, points, height }: Props): ReactNode {
  return (
    <div role="img" aria-label={description}>
      <AreaChart
        h={height}
        data={points}
        dataKey="count"
        series={[{ name: 'share', label: name, color: 'var(--accent)' }]}
        curveType="linear"
        withDots={points.length <= MOST_DOTS}
        valueFormatter={percent}
        areaChartProps={{ margin: { top: 8, right: 8 } }}
        xAxisProps={{ minTickGap: 30, height: 22 }}
        yAxisProps={{ domain: [0, 1], ticks: [0, 0.5, 1], width: 44 }}
        accessibilityLayer={false}
      />
    </div>
  )
}
