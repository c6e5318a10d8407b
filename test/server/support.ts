import { randomBytes } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { onTestFinished } from 'vitest';
import { Job } from '../../src/server/schemas.ts';
import { serve } from '../jobs/support.ts';
import { formOf, startSegue } from '../support/server.ts';

const SECRET = `whsec_${randomBytes(32).toString('base64')}`;

/** Options that run neither the boundary model nor the titler. */
export const QUICK = { at: [0], only: [] };

/** A server that signs webhooks, until the test ends, with a client for it. */
export async function startApi(folder: string, ...flags: string[]) {
  const server = await startSegue(['serve', '--data-dir', folder, ...flags], {
    env: { SEGUE_WEBHOOK_SECRET: SECRET },
  });
  onTestFinished(async () => void (await server.stop()));
  const call = (path, options?) => fetch(`${server.origin}/v1/jobs${path}`, options);
  const answer = async (path, options?) => (await call(path, options)).json();
  return {
    stop: server.stop,
    call,
    get: answer,
    remove: (id) => answer(`/${id}`, { method: 'DELETE' }),
    post: (body, path = '') =>
      answer(path, {
        method: 'POST',
        body: JSON.stringify(body),
        headers: { 'Content-Type': 'application/json' },
      }),
    upload: (parts, query = '') => answer(query, { method: 'POST', body: formOf(parts) }),
    /** The job as it ended. */
    async ended({ id }) {
      const events = await (await call(`/${id}/events`)).text();
      return Job.parse(JSON.parse(events.trim().split('data: ').at(-1)));
    },
  };
}

/** Receives webhooks, and keeps those that it accepts and that the standard's own library verifies. */
export async function receiver(statusFor = (_: string) => 204) {
  const events = [];
  const server = await serve(async (request, response) => {
    // A server that is killed may not finish its request.
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const event = new Webhook(SECRET).verify(body, request.headers);
    const status = statusFor(request.url);
    if (status < 300) events.push(event);
    response.writeHead(status, { Location: '/elsewhere' }).end();
  });
  return { ...server, events };
}
