import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force'
import type { Buddies } from '../../shared/api/recommend.ts'

/** The room that one item takes with its name, in pixels. */
export const CELL = { width: 124, height: 64 }

export interface Point {
  x: number
  y: number
}

/** Pushes apart any two whose cells overlap, the shorter way. */
function separate(points: Point[]): void {
  for (const [index, a] of points.entries()) {
    for (const b of points.slice(index + 1)) {
      const [inX, inY] = [CELL.width - Math.abs(a.x - b.x), CELL.height - Math.abs(a.y - b.y)]
      if (inX <= 0 || inY <= 0) continue
      const axis = inX / CELL.width < inY / CELL.height ? 'x' : 'y'
      const push = ((a[axis] < b[axis] ? -1 : 1) * (axis === 'x' ? inX : inY)) / 2
      a[axis] += push
      b[axis] -= push
    }
  }
}

/** Where each item stands, from the middle of a box of this size. Linked items end up near each other. */
export function layOut(count: number, links: Buddies['links'], width: number, height: number): Point[] {
  // A position that is not a number is how d3 is asked to choose where to start.
  const points = Array.from({ length: count }, (): Point => ({ x: NaN, y: NaN }))
  const springs = links.map(({ from, to }) => ({ source: from, target: to }))
  forceSimulation(points)
    .force('links', forceLink(springs).distance(60))
    .force('charge', forceManyBody().strength(-400))
    .force('x', forceX().strength(0.04))
    .force('y', forceY().strength(0.1))
    .stop()
    .tick(300)

  const reach = { x: (width - CELL.width) / 2, y: (height - CELL.height) / 2 - 8 }
  const spread = Math.min(1, Math.sqrt(count / 10))
  for (const axis of ['x', 'y'] as const) {
    const values = points.map((point) => point[axis])
    const [least, most] = [Math.min(...values), Math.max(...values)]
    for (const point of points)
      point[axis] = ((2 * point[axis] - least - most) / (most - least || 1)) * reach[axis] * spread
  }
  for (let round = 0; round < 200; round++) {
    separate(points)
    for (const point of points)
      for (const axis of ['x', 'y'] as const)
        point[axis] = Math.max(-reach[axis], Math.min(reach[axis], point[axis]))
  }
  return points
}
