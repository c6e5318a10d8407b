import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { AddressGuard } from '../../src/net/address-guard.ts';
import { type DownloadOptions, download } from '../../src/net/download.ts';
import { breakOff, serve } from '../jobs/support.ts';
import { scratchFolder } from '../support/cli.ts';

const body = randomBytes(300_000);

/** Where the latest download goes. */
let path: string;

async function fetched(url: string, options: Partial<DownloadOptions> = {}) {
  path = join(scratchFolder(), 'file');
  await download(url, path, { maxBytes: 1e6, backOffMs: 1, guard: new AddressGuard(), ...options });
  return readFileSync(path);
}

const resolvingTo = (table: Record<string, string[]>) => async (host: string) =>
  table[host].map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));

describe('download', () => {
  test('follows redirects, and unpacks gzip', async () => {
    const { url } = await serve((request, response) => {
      if (request.url === '/a') response.writeHead(302, { location: 'b' }).end();
      else response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(body));
    });
    expect((await fetched(`${url}/a`)).equals(body)).toBe(true);
  });

  test('resumes as often as it gets further', async () => {
    const offsets: number[] = [];
    const { url } = await serve(({ headers }, response) => {
      const first = headers['if-range'] === '"v1"' ? Number(/\d+/.exec(headers.range!)) : 0;
      offsets.push(first);
      const range = { 'content-range': `bytes ${first}-${body.length - 1}/${body.length}` };
      response.writeHead(first ? 206 : 200, {
        etag: '"v1"',
        'content-length': body.length - first,
        ...(first && range),
      });
      if (first + 50_000 >= body.length) response.end(body.subarray(first));
      else
        response.write(body.subarray(first, first + 50_000), () => breakOff(response, path, first + 50_000));
    });
    expect((await fetched(url)).equals(body)).toBe(true);
    expect(offsets).toEqual([0, 50_000, 100_000, 150_000, 200_000, 250_000]);
  });

  test.each([{}, { etag: '"old"' }])('never joins two versions of a file (%o)', async (validator) => {
    const { url, requests } = await serve((_, response) => {
      if (requests.length > 1) return void response.end(body);
      response.writeHead(200, { 'content-length': 500_000, ...validator });
      response.write(randomBytes(400_000), () => breakOff(response, path, 400_000));
    });
    expect((await fetched(url)).equals(body)).toBe(true);
  });

  test('starts again when a server that ignores If-Range has a new version', async () => {
    const { url, requests } = await serve(({ headers }, response) => {
      if (requests.length === 1) {
        response.writeHead(200, { 'content-length': body.length, etag: '"old"' });
        return void response.write(randomBytes(100_000), () => breakOff(response, path, 100_000));
      }
      const first = Number(/\d+/.exec(headers.range ?? '0'));
      const range = { 'content-range': `bytes ${first}-${body.length - 1}/${body.length}` };
      response.writeHead(first ? 206 : 200, { etag: '"new"', ...range }).end(body.subarray(first));
    });
    expect((await fetched(url)).equals(body)).toBe(true);
  });

  test('follows a redirect to a name with accents', async () => {
    const { url, requests } = await serve((_, response) => {
      const location = Buffer.from('/épisode.mp3').toString('latin1');
      if (requests.length === 1) response.writeHead(302, { location });
      response.end();
    });
    await fetched(url);
    expect(decodeURIComponent(requests[1])).toBe('/épisode.mp3');
  });

  test.each([{ 'retry-after': '1' }, { ratelimit: '"resolvers";r=0;t=1' }])(
    'waits as %o says',
    async (wait) => {
      const times: number[] = [];
      const { url } = await serve((_, response) => {
        if (times.push(Date.now()) === 1) response.writeHead(429, wait);
        response.end(body);
      });
      await fetched(url);
      expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
    },
  );

  test.each([
    ['a missing file', 404, {}, 1, /HTTP 404/],
    ['a server that stays down', 503, {}, 4, /HTTP 503.*later/],
    ['a host whose own server is down', 522, {}, 4, /HTTP 522.*later/],
    ['a wait of a day', 429, { 'retry-after': new Date(Date.now() + 864e5).toUTCString() }, 1, /later/],
    ['a loop of redirects', 302, { location: '/' }, 21, /redirects without end/],
    ['a redirect to a file', 302, { location: 'file:///episode.mp3' }, 1, /no http or https/],
  ])('gives up on %s', async (_, status, headers, tries, message) => {
    const { url, requests } = await serve((_, response) => response.writeHead(status, headers).end());
    await expect(fetched(url)).rejects.toThrow(message);
    expect(requests).toHaveLength(tries);
  });

  test.each([false, true])('times out on a silent server (after its headers: %s)', async (begins) => {
    const { url } = await serve((_, response) => begins && response.write('x'));
    await expect(fetched(url, { timeoutMs: 50 })).rejects.toThrow(/no answer/);
  });

  test('refuses a file past the limit, even one that is small until unpacked', async () => {
    const { url } = await serve((_, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(5e6))),
    );
    await expect(fetched(url)).rejects.toMatchObject({ code: 'limit' });
  });

  test('sends a password, and keeps it out of messages', async () => {
    let authorization: string | undefined;
    const { url } = await serve(({ headers }, response) => {
      authorization = headers.authorization;
      response.writeHead(403).end();
    });
    await expect(fetched(url.replace('//', '//ann:secret@'))).rejects.toThrow(`download ${url} (`);
    expect(authorization).toBe(`Basic ${btoa('ann:secret')}`);
  });
});

// `admit` only decides; it opens no connection.
describe('the address guard', () => {
  const privateAddresses = `127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.9 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
    :: ::1 fe80::1 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::`.split(/\s+/);

  test.each(privateAddresses)('closes %s once a public address has answered', async (address) => {
    const guard = new AddressGuard(
      false,
      resolvingTo({ 'feed.test': ['93.184.215.14'], 'inner.test': [address] }),
    );
    await expect(guard.admit('inner.test')).resolves.toHaveLength(1);
    expect(guard.publicOnly).toBe(false);
    await guard.admit('feed.test');
    await expect(guard.admit('inner.test')).rejects.toThrow(/private address/);
    await expect(guard.admit(address)).rejects.toThrow(/private address/);
  });

  test('keeps only the public addresses of a name that has both kinds', async () => {
    const open = ['93.184.215.14', '2606:2800:21f::1', '64:ff9b::5db8:d70e'];
    const guard = new AddressGuard(false, resolvingTo({ 'mixed.test': ['10.0.0.1', ...open] }));
    expect((await guard.admit('mixed.test')).map(({ address }) => address)).toEqual(open);
  });

  test('decides where a download connects, and whether it does', async () => {
    const { port, requests } = await serve((_, response) => response.end(body));
    const resolve = resolvingTo({ 'inner.test': ['127.0.0.1'] });
    for (const host of ['inner.test', '127.0.0.1', '2130706433']) {
      const guard = new AddressGuard(true, resolve);
      await expect(fetched(`http://${host}:${port}/`, { guard })).rejects.toThrow(/private address/);
    }
    expect(requests).toEqual([]);
    expect(
      await fetched(`http://inner.test:${port}/`, { guard: new AddressGuard(false, resolve) }),
    ).toHaveLength(body.length);
  });
});
