import type { Path, PunchObstacle, Reach, Refusal, ShutOut, Trouble } from '../api/circles.ts'

export const ANYWHERE_QUESTION = 'Are this circle’s members in other homes?'

export const MEETING_POINTS_TEXT =
  'To find members in other homes, Shelfmate asks public meeting points, which are run by strangers. They learn your internet address, and which computers call each other. They never see a name, a file or a search.'

const WHAT_HELPS =
  'It helps to turn on UPnP in either router, to use another network, or to have a third member online to pass things on.'

export const REACH_TEXT: Record<Reach, string> = {
  checking: 'Checking whether people in other homes can reach you…',
  anywhere: 'Checked: people in other homes can find this computer while Shelfmate is open.',
  'random-ports': `Checked: most people in other homes can reach you. Your router is a strict one, as on many mobile networks, so those with a strict one too cannot. ${WHAT_HELPS}`,
  'no-meeting-point':
    'No meeting point answers, so people in other homes cannot find you. If your internet works, this network probably blocks UDP: use another network, or forward a port.',
  direct: 'Your link should work from anywhere.',
  hostname: 'Your link should work from anywhere, as long as your router forwards the port to this computer.',
  member: 'Your link should work from anywhere, through another member, while that member is online.',
  ipv6: 'Outside this network, your link works only for people who have IPv6, and only if your router lets them in.',
  network: 'Your link works only on this network, unless you let Shelfmate reach other homes.',
  machine: 'Your link works only on this computer, because Shelfmate is not on a network.',
}

/** Each follows "online". */
export const PATH_TEXT: Record<Path, string> = {
  local: 'on your network',
  direct: 'directly',
  punched: 'directly, through your routers',
  relayed: 'through another member',
}

/** Each follows a member's name. */
export const OBSTACLE_TEXT: Record<PunchObstacle, string> = {
  'random-ports': 'was found, but both your routers are too strict',
  routers: 'was found, but the routers have not let you through yet',
}

export const SHUT_OUT_TEXT: Record<ShutOut, string> = {
  removed:
    'The founder, or a member whom the founder allows to, has removed you from this circle. Your files stay. To come back you need a new invite.',
  outdated:
    'This circle’s secret was replaced, as it is when a member is removed, and the members who answered do not know you. If whoever invited you is still a member, you may be let in when they are online. Otherwise ask a member for a new invite.',
}

/** Each follows a member's name. */
export const REFUSAL_TEXT: Record<Refusal, string> = {
  blocked: 'has blocked you',
  secret: 'does not let you in',
  'shut-out': 'needs a new invite',
  invite: 'does not accept your invite',
  behind: 'cannot check your invite yet',
  older: 'needs to update Shelfmate',
  newer: 'has a newer Shelfmate, so you need to update',
}

export const TROUBLE_TEXT: Record<Trouble, string> = {
  ...SHUT_OUT_TEXT,
  blocked: 'Every other member has blocked you.',
  interface:
    'The connection that Shelfmate is set to use is down, so nothing is sent. Start your VPN, or choose another in the network settings.',
  refused:
    'A member answered and did not let you in. You may have been removed, or have missed a removal. Ask a member for a new invite.',
  older:
    'A member is running an older version of Shelfmate, which cannot talk to yours. Ask them to update it.',
  newer: 'A member is running a newer version of Shelfmate, which cannot talk to yours. Update Shelfmate.',
  firewall:
    'A firewall or security program on this computer does not let Shelfmate connect. Allow Shelfmate there, and try again.',
  'local-network':
    'macOS seems to be keeping Shelfmate off your local network. In System Settings, under Privacy & Security, Local Network, turn on Shelfmate or the terminal that started it, and try again.',
  'local-only': 'Shelfmate was started for this computer only, and no member is running on it.',
  'no-network': 'This computer is not on a network. Check your Wi-Fi or cable.',
  'no-meeting-point':
    'No meeting point answers, so members in other homes cannot be found. If your internet works, this network probably blocks UDP. Use another network, or ask a member to turn on UPnP in their router or forward a port, and then to send you a new invite.',
  'random-ports': `A member was found, but you both have strict routers, as on many mobile networks, which cannot connect to each other. ${WHAT_HELPS}`,
  unpunched: `A member was found, but your routers have not let you through to each other yet. ${WHAT_HELPS}`,
  'others-local':
    'No member is running on this network, and none is known to have agreed to reach other homes. Send them a new invite: opening it asks them.',
  routers:
    'No member is running on this network, and Shelfmate is not looking in other homes. If members are in other homes, let it reach them.',
  absent:
    'The other members are probably not running Shelfmate, and connect when they open it. If one is running it, their Members screen says what is in the way.',
  away: 'The other members are probably not running Shelfmate. If one is, their address may have changed: ask them for a new invite.',
}

/** Ends the error of a join that nobody answered. */
export const REPLY_ADVICE = 'A reply link may also help, with which their computer calls yours.'
