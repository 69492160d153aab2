export const CIRCLE_NAME = 'Demo circle'

export interface SampleMember {
  readonly name: string
  /** Top folders of the samples. */
  readonly shares: string[]
  /** Shared last, since photos take longest to draw. */
  readonly photos?: string
  /** Folders below its shares that it adds after the demo has opened, so that there is news. */
  readonly adds?: string[]
  /** Paths of files and folders that other members share. */
  readonly takes: string[]
}

const WINDFALL = 'Music/The Paper Orchards/Windfall'
const LOW_TIDE = 'Music/Heron & Kettle/Low Tide Letters'
const BREAD = 'Recipes/Baking/Overnight bread.txt'
const BOOK = 'Reading/Books/The Lamp on Gull Rock.epub'
const FILM = 'Films/The Slow Harbour (2024)'

/** Whoever tries the demo. Each download overlaps with some member's, so each leads to recommendations. */
export const VISITOR: SampleMember = {
  name: 'Demo visitor',
  shares: ['Garden'],
  photos: 'Snapshots',
  takes: [WINDFALL, BREAD],
}

/** They are there when the demo opens. Each member keeps to one taste, so that the reasons in For you make sense. */
export const FIRST_MEMBERS: SampleMember[] = [
  {
    name: 'Demo: music room',
    shares: ['Music'],
    adds: ['Music/Moss Telegraph/Thaw', 'Music/Signal Meadow/Slow Satellites'],
    takes: [BREAD, 'Recipes/Baking/Crème brûlée.txt', 'Garden/Compost notes.txt'],
  },
  { name: 'Demo: kitchen', shares: ['Recipes'], photos: 'Holidays', takes: [WINDFALL, LOW_TIDE] },
]

/** They join just afterwards, since every member's threads add to the wait. */
export const LATER_MEMBERS: SampleMember[] = [
  {
    name: 'Demo: reading room',
    shares: ['Reading'],
    takes: [WINDFALL, LOW_TIDE, 'Music/Moss Telegraph/Contour Lines', FILM],
  },
  {
    name: 'Demo: film club',
    shares: ['Films', 'Records'],
    takes: [BREAD, BOOK, 'Reading/Papers/fulltext (3).pdf'],
  },
  {
    name: 'Demo: photo walks',
    shares: ['Walking club', 'Night sky'],
    photos: 'Walks',
    takes: [WINDFALL, 'Music/The Paper Orchards/Late Blossom'],
  },
]
