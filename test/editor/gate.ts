import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';

/**
 * One test's only way to a server that tests share. Closing a page calls back none of its requests, so a save
 * could land in the next test. Once `close` resolves, every request has been answered and no more can come.
 *
 * `target` gives the server's origin at that moment, so a server that restarts needs no particular port.
 */
export async function openGate(target: () => string | undefined) {
  const unanswered = new Set<Promise<unknown>>();
  let isOpen = true;

  async function forward(incoming: IncomingMessage, outgoing: ServerResponse) {
    const body = await buffer(incoming);
    const origin = target();
    if (!isOpen || !origin) throw new Error('There is no way through.');
    const { method, headers, url } = incoming;
    const answering = once(request(origin + url, { method, headers, agent: false }).end(body), 'response');
    unanswered.add(answering);
    const [answer] = await answering.finally(() => unanswered.delete(answering));
    await pipeline(answer, outgoing.writeHead(answer.statusCode, answer.headers));
  }

  const server = createServer((incoming, outgoing) =>
    forward(incoming, outgoing).catch(() => outgoing.destroy()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      isOpen = false;
      server.close();
      server.closeAllConnections();
      await Promise.allSettled(unanswered);
    },
  };
}
