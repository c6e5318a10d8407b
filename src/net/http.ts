import { type IncomingMessage, request as requestHttp } from 'node:http';
import { type RequestOptions as NodeOptions, request as requestHttps } from 'node:https';
import { getProxyForUrl } from 'proxy-from-env';
import type { AddressGuard } from './address-guard.ts';
import { PermanentError } from './faults.ts';

const MAX_REDIRECTS = 20;
/** For each of a host's addresses but the last. Node's own 250 ms is less than one round trip on a slow link. */
const CONNECT_ATTEMPT = { autoSelectFamilyAttemptTimeout: 3000 };
const REDIRECTS = [301, 302, 303, 307, 308];

export interface RequestOptions {
  /** Default: `GET`. */
  method?: 'GET' | 'HEAD' | 'POST';
  body?: string;
  headers?: Record<string, string>;
  /** A bearer token. A redirect to another origin doesn't get it. */
  token?: string;
  /** For an address of a stranger's choosing. A proxy would look names up unseen, so none is used then. */
  guard?: AddressGuard;
  /** Picks a redirect that is to be returned, not followed. */
  stopsAt?: (redirect: IncomingMessage) => boolean;
  /** How long the server may stay silent, before or during its answer. Default: 30 s. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** Connects straight to an address that the guard has admitted. */
async function guardedRoute(url: URL, guard: AddressGuard): Promise<NodeOptions> {
  const addresses = await guard.admit(url.hostname);
  return {
    // A pooled socket could lead to an address that another guard admitted.
    agent: false,
    lookup: (_host, { all }, done) => {
      process.nextTick(() =>
        all ? done(null, addresses) : done(null, addresses[0]!.address, addresses[0]!.family),
      );
    },
  };
}

/** Goes through the proxy that the environment names, if any. */
async function openRoute(url: URL, { timeout, signal }: NodeOptions): Promise<NodeOptions> {
  const proxy = getProxyForUrl(url.href);
  if (!proxy) return { agent: false };
  if (!/^https?:/.test(proxy) || !URL.canParse(proxy))
    throw new PermanentError('the proxy in HTTPS_PROXY or ALL_PROXY has no http or https address');
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  return { agent: new HttpsProxyAgent(proxy, { ...CONNECT_ATTEMPT, timeout, signal }) };
}

function send(url: URL, options: NodeOptions & { timeout: number }, body?: string): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    let response: IncomingMessage | undefined;
    const request = (url.protocol === 'https:' ? requestHttps : requestHttp)(url, options);
    request.on('response', (answer) => {
      response = answer;
      resolve(answer);
    });
    request.on('timeout', () =>
      (response ?? request).destroy(new Error(`no answer for ${options.timeout / 1000} s`)),
    );
    request.on('error', reject);
    request.end(body);
  });
}

function webUrl(address: string, base?: string): URL {
  const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new PermanentError('it leads to no http or https address');
}

/** A request that follows redirects, and asks the guard before each connection. `fetch` offers no such hook. */
export async function request(address: string, options: RequestOptions): Promise<IncomingMessage> {
  const { method, body, token, guard, stopsAt, timeoutMs: timeout = 30_000, signal } = options;
  const first = webUrl(address);
  for (let url = first, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const headers = {
      'user-agent': 'Segue',
      ...options.headers,
      ...(token && url.origin === first.origin && { authorization: `Bearer ${token}` }),
    };
    const route = await (guard ? guardedRoute(url, guard) : openRoute(url, { timeout, signal }));
    const response = await send(
      url,
      { ...CONNECT_ATTEMPT, ...route, method, headers, timeout, signal },
      body,
    );
    const { location } = response.headers;
    if (!REDIRECTS.includes(response.statusCode ?? 0) || !location || stopsAt?.(response)) return response;
    response.destroy();
    // Node reads headers as Latin-1, and browsers read this one as UTF-8.
    const target = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);
    url = webUrl(target, url.href);
  }
  throw new PermanentError('it redirects without end');
}
