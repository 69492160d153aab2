/** How a run of text looks. `href` is a web address. */
export interface Style {
  readonly bold?: boolean
  readonly italic?: boolean
  readonly code?: boolean
  readonly shift?: 'up' | 'down'
  readonly href?: string
}

export interface Span extends Style {
  readonly text: string
}

/** An item without a `marker` goes on from the one before. */
export type TextShape =
  | { readonly kind: 'paragraph' | 'quote' | 'code' }
  | { readonly kind: 'heading'; readonly level: number }
  | { readonly kind: 'item'; readonly depth: number; readonly marker?: 'bullet' | number }

/** A document is read as a list of these, so that none of its own markup reaches a screen. */
export type Block =
  | (TextShape & { readonly spans: Span[] })
  | { readonly kind: 'table'; readonly rows: Span[][][] }
  /** `url` is a data URL of a JPEG, PNG, GIF or WebP. */
  | { readonly kind: 'picture'; readonly url: string; readonly caption: string }
  | { readonly kind: 'rule' }
  /** The next page, slide or sheet starts here. */
  | { readonly kind: 'page' }

export interface Reading {
  readonly blocks: Block[]
  /** The document is longer than what is read of one. */
  readonly isCut: boolean
}

export function textOfSpans(spans: Span[]): string {
  return spans.reduce((text, span) => text + span.text, '')
}

export function textOfBlock(block: Block): string {
  if (block.kind === 'table') return block.rows.map((row) => row.map(textOfSpans).join('\t')).join('\n')
  return 'spans' in block ? textOfSpans(block.spans) : ''
}
