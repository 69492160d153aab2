import { cover } from '../art/cover.ts'
import type { Sample } from '../sample.ts'
import { docx, epub, markdown } from './formats.ts'
import { BEES, DARK_SKIES, SOURDOUGH } from './papers.ts'
import { pdf } from './pdf.ts'
import { section, type Text } from './text.ts'

const BOOK: Text = {
  title: 'The Lamp on Gull Rock',
  author: 'Demo Story Circle',
  year: 2022,
  sections: [
    section(
      'The boat',
      'The supply boat came on the first Tuesday of the month, unless the sea had other plans. It brought lamp oil, flour and the newspapers, which the keeper read one a day and in order, so that the world on Gull Rock ran exactly a month late.',
      'In November it also brought a crate that nobody had ordered. The label had been soaked to a blue cloud. Inside, packed in straw, were forty books.',
    ),
    section(
      'The winter',
      'She read them on the stairs, between windings of the clockwork. There was a book about bees, a book about bread, and the second half of a long novel whose first half she had to work out for herself.',
      'By February she had finished them all, and found that a finished book is a restless thing. It wants to be handed to somebody. She wrapped the one about bees in oilcloth and lowered it to a passing herring boat.',
    ),
    section(
      'The shelf',
      'It came back in April, smelling of fish, with a book of sea charts tied to it. After that, few boats passed the lighthouse without slowing.',
      'No list was ever kept, and the crate was never full again, nor ever empty. When the inspector asked how many books the station held, the keeper looked along the whole grey coast and said that it depended on where he thought the station ended.',
    ),
  ],
}

const HANDBOOK: Text = {
  title: 'A Handbook for Mountain Walks',
  author: 'Demo Walking Club',
  year: 2025,
  sections: [
    section(
      'Before you set out',
      'Read the forecast for the summit, not for the valley. Tell somebody where you are going and when you will be back.',
    ),
    section(
      'What to carry',
      'Take a map, a compass, a torch, a whistle, water, and one more warm layer than seems sensible in the car park.',
    ),
    section(
      'On the hill',
      'The slowest walker sets the pace. Agree on a time for turning back, and keep to it even when the top looks close.',
    ),
  ],
}

const READING_LIST: Text = {
  title: 'Reading group: the spring list',
  author: 'Demo Story Circle',
  year: 2026,
  sections: [
    section(
      'How it works',
      'We meet on the **first Tuesday** of the month. Come even if you have not finished.',
    ),
    section(
      'What we are reading',
      '- March: *The Lamp on Gull Rock*\n- April: the paper on bumblebees\n- May: the paper on sourdough, with samples',
    ),
    section('A question to start with', '> Is a book still yours once you have lent it?'),
  ],
}

const bookCover = (): Promise<Buffer> =>
  cover(
    BOOK.title,
    BOOK.author,
    { pattern: 'sunset', palette: ['#16324a', '#fdf3dc', '#fff1b8', '#f6b352', '#2f8f9d'] },
    750,
  )

/** The papers have the names that downloaded papers have, so that their real titles matter. */
export const DOCUMENTS: Sample[] = [
  { path: 'Reading/Papers/gs-2024-0117v2.pdf', make: () => pdf(BEES) },
  { path: 'Reading/Papers/fulltext (3).pdf', make: () => pdf(SOURDOUGH) },
  { path: 'Reading/Papers/draft_final_FINAL.pdf', make: () => pdf(DARK_SKIES) },
  { path: `Reading/Books/${BOOK.title}.epub`, make: async () => epub(BOOK, await bookCover()) },
  { path: 'Reading/spring-list.md', make: () => markdown(READING_LIST) },
  { path: 'Walking club/handbook v4.docx', make: () => docx(HANDBOOK) },
]
