import type { CircleInfo } from '../../shared/api/circles.ts'
import type { MenuEntry } from '../components/popup-menu.tsx'
import { itemActions } from './actions/index.ts'
import type { RowItem } from './row-item.ts'

export function menuOf(item: RowItem, circle: CircleInfo): MenuEntry[] {
  return itemActions
    .filter(({ appliesTo }) => appliesTo(item))
    .map(({ label, icon, run }) => ({ label, icon, run: () => run(item, circle) }))
}
