import { createElement, Fragment, memo, type ReactNode } from 'react'
import type { Block, Span } from '../../../shared/reading.ts'
import classes from './Text.module.css'

type Item = Extract<Block, { kind: 'item' }>

function styled({ text, bold, italic, code, shift, href }: Span): ReactNode {
  const tags = [code && 'code', italic && 'em', bold && 'strong', shift && (shift === 'up' ? 'sup' : 'sub')]
  const node = tags.reduce<ReactNode>((inner, tag) => (tag ? createElement(tag, null, inner) : inner), text)
  return href && text.trim() ? (
    <a href={href} title={href}>
      {node}
    </a>
  ) : (
    node
  )
}

const textOf = (spans: Span[]): ReactNode =>
  spans.map((span, index) => <Fragment key={index}>{styled(span)}</Fragment>)

/** Divides a list wherever `starts` says that a new part begins. */
function runsOf<Each>(all: Each[], starts: (each: Each, first: Each) => boolean): [Each, ...Each[]][] {
  const runs: [Each, ...Each[]][] = []
  for (const each of all) {
    const run = runs.at(-1)
    if (run && !starts(each, run[0])) run.push(each)
    else runs.push([each])
  }
  return runs
}

/** Nests items by their depth. */
function listsOf(items: Item[]): ReactNode {
  const entries = runsOf(items, (item, first) => item.depth <= first.depth && item.marker !== undefined)
  const lists = runsOf(entries, ([item], [first]) => typeof item.marker !== typeof first.marker)
  return lists.map((list, index) =>
    createElement(
      typeof list[0][0].marker === 'number' ? 'ol' : 'ul',
      { key: index, dir: 'auto' },
      list.map((entry, at) => {
        const [{ marker, depth }] = entry
        const parts = runsOf(entry, (item, first) => item.depth <= depth || first.depth <= depth)
        return (
          <li
            key={at}
            value={typeof marker === 'number' ? marker : undefined}
            data-goes-on={marker === undefined || undefined}
          >
            {parts.map((part, key) => (
              <Fragment key={key}>
                {part[0].depth > depth ? listsOf(part) : <p>{textOf(part[0].spans)}</p>}
              </Fragment>
            ))}
          </li>
        )
      }),
    ),
  )
}

function drawn(run: [Block, ...Block[]], levelOf: (level: number) => number): ReactNode {
  const [block] = run
  const spansOf = (each: Block): Span[] => ('spans' in each ? each.spans : [])
  switch (block.kind) {
    case 'heading':
      // The viewer's own title is of the second level.
      return createElement(`h${Math.min(6, 3 + levelOf(block.level))}`, { dir: 'auto' }, textOf(block.spans))
    case 'paragraph':
      return <p dir="auto">{textOf(block.spans)}</p>
    case 'quote':
      return (
        <blockquote dir="auto">
          {run.map((each, index) => (
            <p key={index}>{textOf(spansOf(each))}</p>
          ))}
        </blockquote>
      )
    case 'code':
      return (
        <pre>
          {textOf(run.flatMap((each, index) => [...(index ? [{ text: '\n' }] : []), ...spansOf(each)]))}
        </pre>
      )
    case 'item':
      return listsOf(run as Item[])
    case 'table':
      return (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard scrolls it
        <div role="group" aria-label="Table" tabIndex={0} className={classes.table}>
          <table>
            <tbody>
              {block.rows.map((row, index) => (
                <tr key={index}>
                  {row.map((cell, at) => (
                    <td key={at}>{textOf(cell)}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )
    case 'picture':
      return <img src={block.url} alt={block.caption} />
    case 'rule':
    case 'page':
      return <hr />
  }
}

const JOINED = new Set<Block['kind']>(['item', 'quote', 'code'])

interface Props {
  readonly blocks: Block[]
  /** The levels that the document's headings have, from the highest. */
  readonly levels: number[]
}

export const Blocks = memo(({ blocks, levels }: Props): ReactNode => {
  const runs = runsOf(blocks, ({ kind }, first) => kind !== first.kind || !JOINED.has(kind))
  return runs.map((run, index) => (
    <Fragment key={index}>{drawn(run, (level) => levels.indexOf(level))}</Fragment>
  ))
})
