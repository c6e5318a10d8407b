import type { LookupAddress } from 'node:dns';
import { type IncomingMessage, request as requestHttp } from 'node:http';
import { request as requestHttps } from 'node:https';
import type { AddressGuard } from './address-guard.ts';
import { PermanentError } from './permanent-error.ts';

const MAX_REDIRECTS = 20;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface RequestOptions {
  guard: AddressGuard;
  headers: Record<string, string>;
  /** How long the server may stay silent, before or during its answer. */
  timeoutMs: number;
  signal?: AbortSignal;
}

function send(url: URL, addresses: LookupAddress[], options: RequestOptions): Promise<IncomingMessage> {
  const { headers, timeoutMs, signal } = options;
  return new Promise((resolve, reject) => {
    let response: IncomingMessage | undefined;
    const request = (url.protocol === 'https:' ? requestHttps : requestHttp)(url, {
      headers,
      signal,
      timeout: timeoutMs,
      // A pooled socket could lead to an address that another guard admitted.
      agent: false,
      lookup: (_host, { all }, done) => {
        process.nextTick(() =>
          all ? done(null, addresses) : done(null, addresses[0]!.address, addresses[0]!.family),
        );
      },
    });
    request.on('response', (answer) => {
      response = answer;
      resolve(answer);
    });
    request.on('timeout', () =>
      (response ?? request).destroy(new Error(`no answer for ${timeoutMs / 1000} s`)),
    );
    request.on('error', reject);
    request.end();
  });
}

/** A GET that follows redirects, and asks the guard before each connection. `fetch` offers no such hook. */
export async function get(address: string, options: RequestOptions): Promise<IncomingMessage> {
  let [target, base]: [string, string?] = [address];
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const url: URL | undefined = URL.canParse(target, base) ? new URL(target, base) : undefined;
    if (!url || !/^https?:$/.test(url.protocol))
      throw new PermanentError('it leads to no http or https address');
    const addresses = await options.guard.admit(url.hostname.replace(/^\[|\]$/g, ''));
    const response = await send(url, addresses, options);
    if (!REDIRECTS.includes(response.statusCode ?? 0) || !response.headers.location) return response;
    response.destroy();
    [target, base] = [response.headers.location, url.href];
  }
  throw new PermanentError('it redirects without end');
}
