import { NativeSelect, Switch, Text } from '@mantine/core'
import { skipToken, useQuery } from '@tanstack/react-query'
import { use, type ReactNode } from 'react'
import type { NetworkSettings, NetworkStatus } from '../../../shared/api/circles.ts'
import { formatBytes, plural } from '../../../shared/format.ts'
import { REACH_TEXT } from '../../../shared/wording/network-text.ts'
import { confirmAnywhere, setAnywhere } from '../../circles/anywhere.tsx'
import { CurrentCircle, useCircle } from '../../circles/current-circle.ts'
import { Answered, both } from '../../components/Answered.tsx'
import { attempt } from '../../components/notify.ts'
import { api } from '../../connection/client.ts'
import { queries } from '../../connection/queries.ts'
import { HostnameForm } from '../../members/HostnameForm.tsx'
import { PresetSelect } from '../PresetSelect.tsx'

/** KiB a second, chosen to come out round in the decimal units that are shown. */
const RELAY_LIMITS = [98, 488, 1024, 4883, 19_531, 0]
const CONNECTION_CAPS = [15, 30, 100, 300]

function save(change: Partial<NetworkSettings>): void {
  attempt('The setting was not saved', () => api.circles.configure(change))
}

export function Network(): ReactNode {
  const circle = use(CurrentCircle)?.id
  const { data: status } = useQuery(
    queries.circles.status.queryOptions({ input: circle ? { circle } : skipToken }),
  )
  const saved = useQuery(queries.circles.settings.queryOptions())
  const found = useQuery(queries.circles.interfaces.queryOptions())
  return (
    <Answered answer={both(saved, found)}>
      {([settings, interfaces]) => (
        <>
          {status && <Reaching settings={settings} status={status} />}
          {status && <Relaying settings={settings} status={status} />}
          <NativeSelect
            label="Connect through"
            description="Choose your VPN, and members and web sites are reached only through it, and not at all while it is down."
            value={settings.interface}
            onChange={(event) => save({ interface: event.currentTarget.value })}
            data={[...new Set(['', ...interfaces.map(({ name }) => name), settings.interface])].map(
              (value) => ({
                value,
                label: value
                  ? `Only ${value} (${interfaces.find(({ name }) => name === value)?.addresses[0] ?? 'down'})`
                  : 'Any connection',
              }),
            )}
          />
          <PresetSelect
            label="Connections for each circle"
            description={`Beyond this, idle ones are closed.${status ? ` This circle has ${status.connections} now.` : ''}`}
            value={settings.maxConnections}
            onChange={(maxConnections) => save({ maxConnections })}
            presets={CONNECTION_CAPS}
            labelOf={(cap) => `Up to ${cap}`}
          />
        </>
      )}
    </Answered>
  )
}

interface Props {
  readonly settings: NetworkSettings
  readonly status: NetworkStatus
}

function Reaching({ settings, status }: Props): ReactNode {
  const circle = useCircle()
  return (
    <>
      <Switch
        label="Reach this circle’s members in other homes"
        description="Uses public meeting points, which learn your internet address, and no name, file or search."
        checked={circle.anywhere === 'on'}
        onChange={(event) =>
          event.currentTarget.checked ? confirmAnywhere(circle) : setAnywhere(circle, false)
        }
      />
      <Text>
        <b>Inviting:</b> {REACH_TEXT[status.reach]}
        {status.isConfirmed && ' A member has already reached you from another network.'}
      </Text>
      <Switch
        label="Ask my router to let members in"
        description="Uses UPnP, if your router has it turned on."
        checked={settings.upnp}
        onChange={(event) => save({ upnp: event.currentTarget.checked })}
      />
      <HostnameForm port={status.port} />
    </>
  )
}

function Relaying({ settings, status }: Props): ReactNode {
  return (
    <>
      <Switch
        label="Relay for members who cannot reach each other"
        description={`You cannot read what passes through. You carry ${plural(status.relayed, 'connection')} for this circle now.`}
        checked={settings.relay}
        onChange={(event) => save({ relay: event.currentTarget.checked })}
      />
      <PresetSelect
        label="Speed of relaying"
        disabled={!settings.relay}
        value={settings.relayLimit}
        onChange={(relayLimit) => save({ relayLimit })}
        presets={RELAY_LIMITS}
        labelOf={(limit) => (limit > 0 ? `Up to ${formatBytes(limit * 1024)} a second` : 'No limit')}
      />
    </>
  )
}
