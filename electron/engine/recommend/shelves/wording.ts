// The sentence that says why a work is suggested. One member's act is never worded as the circle's.
import { plural } from '../../../../shared/format.ts'
import { partsText } from '../../../../shared/work-wording.ts'
import { SECTION_OF } from '../../../../shared/works.ts'
import type { FoundWork } from '../../catalog/index.ts'
import type { Grounds } from './grounds.ts'

export interface Facts {
  readonly work: FoundWork
  /** The first of the user's works that led here. */
  readonly own?: { readonly title: string; readonly isHeld: boolean }
  /** Those who have it. `hasOwn` if they have `own` too. */
  readonly members: { readonly name: string; readonly hasDownloaded: boolean; readonly hasOwn: boolean }[]
}

const quoted = (title = ''): string => `“${title}”`

function namesOf(members: Facts['members']): string {
  const [first = '', second] = members.map(({ name }) => name)
  if (second === undefined) return first
  return members.length === 2
    ? `${first} and ${second}`
    : `${first} and ${plural(members.length - 1, 'other')}`
}

function membersText({ members, own }: Facts): string {
  const have = ({ length }: Facts['members']): string => (length === 1 ? 'has' : 'have')
  const who = members.length === 1 ? `One member, ${namesOf(members)},` : namesOf(members)
  const haveDownloaded = members.every(({ hasDownloaded }) => hasDownloaded)
  const act = `${who} ${haveDownloaded ? 'downloaded' : have(members)} this`
  const both = members.filter(({ hasOwn }) => hasOwn)
  if (!own || both.length === 0) return act
  const also = own.isHeld ? `your ${quoted(own.title)}` : `${quoted(own.title)}, which you chose`
  if (both.length < members.length) return `${act}. ${namesOf(both)} also ${have(both)} ${also}`
  return `${act} and ${haveDownloaded ? `${have(members)} ` : ''}${also}`
}

function restText({ kind, copies }: FoundWork): string {
  const most = (some: FoundWork['copies']): number => Math.max(0, ...some.map(({ parts }) => parts))
  const whole = partsText({ kind, parts: most(copies.filter(({ isWhole }) => isWhole)) })
  const own = most(copies.filter(({ peerId }) => peerId === ''))
  return whole ? `This copy has ${whole}, and yours has ${own}` : 'You have only a part of it'
}

export function reasonText(grounds: Grounds, facts: Facts): string {
  const { work, own } = facts
  const yours = own?.isHeld ? `You have ${quoted(own.title)}` : `You chose ${quoted(own?.title)}`
  switch (grounds.reason) {
    case 'rest':
      return restText(work)
    case 'series':
      return work.kind === 'season' ? yours : `${yours}, which seems to be of the same series`
    case 'creator': {
      const more = grounds.count > 1 ? ` and ${grounds.count - 1} more` : ''
      return `${yours}${more} by this ${SECTION_OF[work.kind] === 'music' ? 'artist' : 'author'}`
    }
    case 'text':
      return `It shares key words with ${quoted(own?.title)}`
    case 'topic':
      return `It fits your topic ${quoted(grounds.name)}`
    case 'genre':
      return `${grounds.name}, like ${grounds.count} of yours. ${membersText(facts)}`
    case 'shelf':
    case 'downloaded':
    case 'held':
      return membersText(facts)
  }
}
