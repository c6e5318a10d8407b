import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { PermanentError } from './faults.ts';

export type Resolver = (host: string) => Promise<LookupAddress[]>;

export class PrivateAddressError extends PermanentError {}

function isPublic({ address }: LookupAddress): boolean {
  const parsed = ipaddr.process(address);
  if (parsed instanceof ipaddr.IPv4) return parsed.range() === 'unicast';
  // On an IPv6-only network, NAT64 carries every IPv4 address in the last four bytes.
  if (parsed.match(ipaddr.parseCIDR('64:ff9b::/96'))) {
    return ipaddr.fromByteArray(parsed.toByteArray().slice(12)).range() === 'unicast';
  }
  return parsed.range() === 'unicast' && parsed.match(ipaddr.parseCIDR('2000::/3'));
}

/**
 * Keeps the internet from steering Segue into the user's own network: once a chain of requests has reached a
 * public address, it may reach no private one. Connections go to the very addresses that it returns, so a
 * name can't resolve one way for the check and another for the request.
 */
export class AddressGuard {
  #publicOnly: boolean;
  readonly #resolve: Resolver;

  constructor(publicOnly = false, resolve: Resolver = (host) => lookup(host, { all: true })) {
    this.#publicOnly = publicOnly;
    this.#resolve = resolve;
  }

  /** Whether private addresses are closed, from the start or since a public one was reached. */
  get publicOnly(): boolean {
    return this.#publicOnly;
  }

  /** The addresses at which a URL's host, a name or an address, may be reached. */
  async admit(hostname: string): Promise<LookupAddress[]> {
    const host = hostname.replace(/^\[|\]$/g, '');
    const addresses = isIP(host) ? [{ address: host, family: isIP(host) }] : await this.#resolve(host);
    const open = addresses.filter(isPublic);
    if (open.length > 0) this.#publicOnly = true;
    if (!this.#publicOnly) return addresses;
    if (open.length > 0) return open;
    throw new PrivateAddressError(`${host} is a private address, and a public source may not lead to one`);
  }
}
