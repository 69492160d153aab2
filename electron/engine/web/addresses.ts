import ipaddr from 'ipaddr.js'

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3')

/** Whether an IP address belongs to the open internet. An IPv4 address inside an IPv6 one is judged as itself. */
export function isPublic(address: string): boolean {
  const ip = ipaddr.process(address)
  if (ip.kind() === 'ipv4') return ip.range() === 'unicast'
  // On a network with IPv6 alone, every IPv4 site is reached through this prefix.
  if (ip.range() === 'rfc6052') return isPublic(ip.toByteArray().slice(12).join('.'))
  return ip.range() === 'unicast' && ip.match(GLOBAL_IPV6)
}

export function isLoopback(address: string): boolean {
  return ipaddr.process(address).range() === 'loopback'
}
