/** What is played, in order. Each entry is its own object, so a song can be queued twice. */
export interface Queue<Entry> {
  readonly entries: readonly Entry[]
  readonly current?: Entry
  /** While it is shuffled: the order to go back to. */
  readonly unshuffled?: readonly Entry[]
}

/** The current entry comes first, so that every other is still to be played. */
export function shuffled<Entry>({ entries, current, unshuffled = entries }: Queue<Entry>): Queue<Entry> {
  const order = entries
    .map((entry) => ({ entry, rank: entry === current ? -1 : Math.random() }))
    .toSorted((a, b) => a.rank - b.rank)
    .map(({ entry }) => entry)
  return { entries: order, current: current ?? order[0], unshuffled }
}

export function inOrder<Entry>({ entries, current, unshuffled }: Queue<Entry>): Queue<Entry> {
  return { entries: unshuffled ?? entries, current, unshuffled: undefined }
}

export function added<Entry>(
  queue: Queue<Entry>,
  more: readonly Entry[],
  where: 'next' | 'last',
): Queue<Entry> {
  const into = (list: readonly Entry[]): Entry[] =>
    list.toSpliced(where === 'next' ? list.indexOf(queue.current!) + 1 : list.length, 0, ...more)
  return {
    entries: into(queue.entries),
    current: queue.current ?? more[0],
    unshuffled: queue.unshuffled && into(queue.unshuffled),
  }
}

/** Without the current entry, the one after it becomes current, or else the one before. */
export function without<Entry>(queue: Queue<Entry>, entry: Entry): Queue<Entry> {
  const isOther = (one: Entry): boolean => one !== entry
  return {
    entries: queue.entries.filter(isOther),
    current: queue.current === entry ? (neighbour(queue, 1) ?? neighbour(queue, -1)) : queue.current,
    unshuffled: queue.unshuffled?.filter(isOther),
  }
}

export function neighbour<Entry>({ entries, current }: Queue<Entry>, step: 1 | -1): Entry | undefined {
  return current && entries[entries.indexOf(current) + step]
}
