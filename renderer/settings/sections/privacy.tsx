import { WhatTheySee } from '../../circles/WhatTheySee.tsx'
import type { Section } from '../section.ts'

export const privacy: Section = {
  title: 'What a circle can see',
  description: 'Each circle has its own shelf and card, and learns nothing of your others.',
  View: WhatTheySee,
}
