import dns from "node:dns"
import type { LookupFunction } from "node:net"
import ipaddr from "ipaddr.js"

/** All the IPv6 addresses that are given out on the internet. */
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3")
/** It looks public, but on Azure it is the machine's own host. */
const AZURE_HOST = "168.63.129.16"

/** An IPv4 address that is mapped into IPv6 counts as itself. One that is tunnelled or translated is never public. */
export function isPublicAddress(text: string): boolean {
  const address = ipaddr.process(text)
  if (address.range() !== "unicast") return false
  return address.kind() === "ipv4" ? address.toString() !== AZURE_HOST : address.match(GLOBAL_IPV6)
}

export class PrivateAddress extends Error {}

/** The socket connects to what this gives, so a name cannot pass the check and then resolve to something else. */
export const lookUpPublic: LookupFunction = (host, options, done) =>
  dns.lookup(host, { ...options, all: true }, (error, found) => {
    const addresses = error ? [] : found.filter(({ address }) => isPublicAddress(address))
    const [first] = addresses
    if (!first) done(error ?? new PrivateAddress(), [])
    else done(null, options.all ? addresses : first.address, first.family)
  })
