import { IconAffiliate } from '@tabler/icons-react'
import { openDialog } from '../../components/dialog.tsx'
import { TakenWith } from '../../for-you/TakenWith.tsx'
import type { ItemAction } from '../row-item.ts'

export const takenWith: ItemAction = {
  label: 'Taken with this…',
  icon: IconAffiliate,
  appliesTo: () => true,
  run: (item) => openDialog('Taken with this', () => <TakenWith start={item} />, { size: '860px' }),
}
