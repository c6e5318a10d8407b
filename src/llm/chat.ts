// A client of OpenAI's chat completions API, as Ollama, llama.cpp, vLLM and the hosted services speak it.
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { messageOf, SegueError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import { StatusError } from '../net/faults.ts';

const ATTEMPTS = 3;
const FIRST_WAIT_MS = 500;
/** Rate limits are counted by the minute, so a longer wait means that a day's allowance is gone. */
const MOST_WAIT_MS = 65_000;
const MOST_REPLY_BYTES = 1_000_000;
const MOST_REASON = 200;
/** What a content filter or a small context window answers. */
const REFUSALS = [400, 413, 422];

/** Some reasoning models give a list of parts, in which their thoughts have no `text`. */
const Parts = z
  .array(z.object({ text: z.string().default('') }))
  .transform((parts) => parts.map(({ text }) => text).join(''));
const Completion = z.object({
  choices: z.array(z.object({ message: z.object({ content: z.union([z.string(), Parts]) }) })),
});
const Complaint = z.object({
  error: z.union([
    z.string().transform((message) => ({ message, code: undefined })),
    z.object({ message: z.string(), code: z.unknown().optional() }),
  ]),
});

/** A server with OpenAI's chat completions API, such as Ollama. */
export interface TitleEndpoint {
  /** The API's base, such as `http://localhost:11434/v1`. */
  url: string;
  model: string;
  /** Sent as a bearer token. */
  apiKey?: string;
  /** How long to wait for each reply. Default: 120. */
  timeoutSeconds?: number;
}

export interface Message {
  role: 'system' | 'user';
  content: string;
}

/** One request that brought no answer. */
export class Failure extends Error {
  /**
   * `reply`: the model answered badly. `refused`: the server won't take this text, but may take another.
   * `passing`: the server may recover. `lasting`: it won't.
   */
  readonly kind: 'reply' | 'refused' | 'passing' | 'lasting';
  readonly waitMs: number;

  constructor(kind: Failure['kind'], message: string, waitMs = 0) {
    super(message);
    this.kind = kind;
    this.waitMs = waitMs;
  }
}

/** The address to post to. A wrong one is refused, so callers can check it before any slow work. */
export function completionsUrl(base: string): URL {
  const url = URL.canParse(base) ? new URL(base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new SegueError(
      'usage',
      'The title endpoint must be an http or https address with no password in it, such as http://localhost:11434/v1.',
    );
  }
  url.pathname = url.pathname.replace(/(?:\/chat\/completions)?\/?$/, '/chat/completions');
  return url;
}

/** Nothing if the body is not JSON. */
async function readJson({ body }: Response): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MOST_REPLY_BYTES) throw new Failure('lasting', 'its reply was too long');
    chunks.push(chunk);
  }
  return new Response(Buffer.concat(chunks)).json().catch(() => undefined);
}

/** The server's own words tell a missing model from a wrong address, and a spent quota from a busy minute. */
function failureOf({ status, headers }: Response, body: unknown, apiKey?: string): Failure {
  const { message = '', code } = Complaint.safeParse(body).data?.error ?? {};
  // A complaint about the key may quote a part of it.
  const reason = status === 401 ? '' : apiKey ? message.replaceAll(apiKey, '…') : message;
  const text = `it answered with status ${status}${reason && `: ${JSON.stringify(reason.slice(0, MOST_REASON))}`}`;
  if (REFUSALS.includes(status)) return new Failure('refused', text);
  const { mayPass, waitMs } = new StatusError(status, Object.fromEntries(headers));
  // A gateway that has already sent 200 reports its provider's fault in the body.
  const passes = (mayPass || status === 200) && code !== 'insufficient_quota' && waitMs <= MOST_WAIT_MS;
  return new Failure(passes ? 'passing' : 'lasting', text, waitMs);
}

/** The text of the model's reply, which is empty if there is none. */
async function complete(endpoint: TitleEndpoint, messages: Message[], { signal }: Task): Promise<string> {
  const { url, model, apiKey, timeoutSeconds = 120 } = endpoint;
  const timeout = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  try {
    const response = await fetch(completionsUrl(url), {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
      body: JSON.stringify({ model, messages }),
      // The transcript goes only to the address that the user named.
      redirect: 'manual',
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    const body = await readJson(response);
    if (!response.ok || Complaint.safeParse(body).success) throw failureOf(response, body, apiKey);
    return Completion.safeParse(body).data?.choices[0]?.message.content ?? '';
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof Failure) throw error;
    if (timeout.aborted) throw new Failure('lasting', `it did not answer within ${timeoutSeconds} s`);
    // Only a network fault has a cause. The other errors can quote a header, and so the key.
    const { cause } = error as Error;
    throw new Failure('passing', `it could not be reached${cause ? `: ${messageOf(cause)}` : ''}`);
  }
}

/** Asks until `parse` accepts a reply, which it refuses by throwing a `Failure`. Returns the last one if none does. */
export async function chat<Answer>(
  endpoint: TitleEndpoint,
  messages: Message[],
  parse: (reply: string) => Answer,
  task: Task,
): Promise<Answer | Failure> {
  const { signal } = task;
  for (let attempt = 1; ; attempt++) {
    try {
      return parse(await complete(endpoint, messages, task));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (error.kind === 'lasting' || error.kind === 'refused' || attempt === ATTEMPTS) return error;
      if (error.kind === 'reply') continue;
      const waitMs = error.waitMs || FIRST_WAIT_MS * attempt;
      await sleep(waitMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
    }
  }
}
