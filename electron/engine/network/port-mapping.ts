import type { Startable } from '@libp2p/interface'
import { uPnPNAT, type UPnPNATComponents } from '@libp2p/upnp-nat'
import { tcpAddress } from './addresses.ts'
import type { Circle } from './circle.ts'

/** Most routers never answer, and libp2p would ask them every second for ever. */
const SEARCH = {
  initialGatewaySearchTimeout: 6000,
  initialGatewaySearchMessageInterval: 2000,
  initialGatewaySearchInterval: 300_000,
}

/** Asks the router, by UPnP, to forward the circle's port for as long as this runs. */
export function mapPort({ components, ownAddresses }: Circle): Startable {
  const { peerId, logger, events, addressManager } = components
  const note =
    (change: 'add' | 'delete') =>
    (_inside: string, _port: number, host: string, port: number): void => {
      ownAddresses.mapped[change](tcpAddress(host, port))
      ownAddresses.refresh()
    }
  const mapper = uPnPNAT({
    ...SEARCH,
    // Otherwise it waits for AutoNAT, which wants confirmations from more networks than a small circle spans.
    autoConfirmAddress: true,
    portMappingDescription: 'Shelfmate',
  })({
    peerId,
    logger,
    events,
    addressManager: {
      getAddressesWithMetadata: () => addressManager.getAddressesWithMetadata(),
      addPublicAddressMapping: note('add'),
      removePublicAddressMapping: note('delete'),
      confirmObservedAddr: () => {},
    },
  } as unknown as UPnPNATComponents) as unknown as Startable
  return {
    start: () => mapper.start(),
    stop: async () => {
      await mapper.stop()
      ownAddresses.mapped.clear()
      ownAddresses.refresh()
    },
  }
}
