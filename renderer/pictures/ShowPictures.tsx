import { Button } from '@mantine/core'
import { IconPhoto } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useAddress } from '../app/address.ts'
import { useWithheld } from './loader.ts'
import classes from './Picture.module.css'

/** In a large circle members are strangers, so their pictures wait for this, on each screen anew. */
export function ShowPictures(): ReactNode {
  const isAnyWithheld = useWithheld(({ count }) => count > 0)
  return (
    isAnyWithheld && (
      <Button
        className={classes.show}
        variant="default"
        radius="xl"
        leftSection={<IconPhoto size={17} />}
        onClick={() => useWithheld.setState({ shownInVisit: useAddress.getState().visit })}
      >
        Show members’ pictures here
      </Button>
    )
  )
}
