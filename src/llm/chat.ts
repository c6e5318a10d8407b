// A client of OpenAI's chat completions API, as Ollama, llama.cpp, vLLM and the hosted services speak it.
import { once } from 'node:events';
import { type IncomingMessage, request as requestHttp } from 'node:http';
import { request as requestHttps } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { messageOf } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import type { Endpoint } from '../core/value-types.ts';
import { jsonCodec, type ResultCache } from '../files/result-cache.ts';
import { StatusError } from '../net/faults.ts';

const DEFAULT_TIMEOUT_SECONDS = 120;
/** How often a request is sent, by how it fails. */
const ATTEMPTS = { passing: 3, reply: 2, refused: 1, lasting: 1 };
const FIRST_WAIT_MS = 500;
/** Rate limits are counted by the minute, so a longer wait means that a day's allowance is gone. */
const MOST_WAIT_MS = 65_000;
const MOST_REPLY_BYTES = 1_000_000;
const MOST_REPLY_TOKENS = 2400;
const MOST_REASON = 200;
/** What a content filter, a small context window or an unknown parameter answers. */
const REFUSALS = [400, 413, 422];

/** Some reasoning models give a list of parts, in which their thoughts have no `text`. */
const Parts = z
  .array(z.object({ text: z.string().default('') }))
  .transform((parts) => parts.map(({ text }) => text).join(''));
const Completion = z.object({
  choices: z.array(
    z.object({
      message: z.object({ content: z.union([z.string(), Parts]).catch('') }),
      finish_reason: z.unknown().optional(),
    }),
  ),
});
const Complaint = z.object({
  error: z.union([
    z.string().transform((message) => ({ message, code: undefined })),
    z.object({ message: z.string(), code: z.unknown().optional() }),
  ]),
});

export interface Question<Answer> {
  instructions: string;
  /** Words from the episode. They stay apart from the instructions. */
  material: string;
  /** The JSON Schema of the reply, for servers that take one. */
  schema: object;
  /** Throws a `Failure` for a reply that is of no use. */
  parse(reply: unknown): Answer;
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

function completionsUrl(base: string): URL {
  const url = new URL(base);
  url.pathname = url.pathname.replace(/(?:\/chat\/completions)?\/?$/, '/chat/completions');
  return url;
}

/** Nothing if the text is not JSON. */
function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Not `fetch`, which gives up on a model that takes five minutes. No proxy or redirect gets the transcript. */
async function post(
  { url, apiKey }: Endpoint,
  body: object,
  signal: AbortSignal,
): Promise<[IncomingMessage, unknown]> {
  const address = completionsUrl(url);
  const request = (address.protocol === 'https:' ? requestHttps : requestHttp)(address, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      'user-agent': 'Segue',
      ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    },
    agent: false,
    signal,
  });
  // Once the reply has begun, its own stream reports a fault.
  request.on('error', () => {}).end(JSON.stringify(body));
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > MOST_REPLY_BYTES) throw new Failure('lasting', 'its reply was too long');
    chunks.push(chunk);
  }
  return [response, parseJson(Buffer.concat(chunks).toString())];
}

/** The server's own words tell a missing model from a wrong address, and a spent quota from a busy minute. */
function failureOf(
  { statusCode: status = 0, headers }: IncomingMessage,
  body: unknown,
  apiKey?: string,
): Failure {
  const { message = '', code } = Complaint.safeParse(body).data?.error ?? {};
  // A complaint about the key may quote a part of it.
  const reason = status === 401 ? '' : apiKey ? message.replaceAll(apiKey, '…') : message;
  const text = `it answered with status ${status}${reason && `: ${JSON.stringify(reason.slice(0, MOST_REASON))}`}`;
  if (REFUSALS.includes(status)) return new Failure('refused', text);
  const { mayPass, waitMs } = new StatusError(status, headers);
  // A gateway that has already sent 200 reports its provider's fault in the body.
  const passes = (mayPass || status === 200) && code !== 'insufficient_quota' && waitMs <= MOST_WAIT_MS;
  return new Failure(passes ? 'passing' : 'lasting', text, waitMs);
}

/** Models think aloud first, and wrap their JSON in fences and remarks. */
function jsonIn(body: unknown): unknown {
  const [choice] = Completion.safeParse(body).data?.choices ?? [];
  if (choice?.finish_reason === 'length') throw new Failure('reply', 'its reply was cut off');
  const [reply = ''] = (choice?.message.content ?? '')
    .split(/<\/think(?:ing)?>/)
    .at(-1)!
    .split(/<think(?:ing)?>/);
  const json = parseJson(reply.slice(reply.indexOf('{'), reply.lastIndexOf('}') + 1));
  if (json === undefined) throw new Failure('reply', 'its reply was empty or not the JSON asked for');
  return json;
}

/** Parameters to send, from the most that any server takes to what all do. Ollama's models think unless told not to. */
function dialectsFor(schema: object): object[] {
  const format = {
    response_format: { type: 'json_schema', json_schema: { name: 'reply', strict: true, schema } },
  };
  return [
    { ...format, reasoning_effort: 'none', temperature: 0.2, max_tokens: MOST_REPLY_TOKENS },
    format,
    {},
  ];
}

export class Chat {
  readonly host: string;
  readonly #endpoint: Endpoint;
  readonly #cache: ResultCache;
  readonly #task: Task;
  /** The first dialect that the server has not turned down. */
  #dialect = 0;

  constructor(endpoint: Endpoint, cache: ResultCache, task: Task) {
    this.host = new URL(endpoint.url).host;
    this.#endpoint = endpoint;
    this.#cache = cache;
    this.#task = task;
  }

  /** Asks until a reply can be parsed, and keeps that one. Returns the last failure if none can. */
  async ask<Answer>(question: Question<Answer>): Promise<Answer | Failure> {
    const { instructions, material, schema, parse } = question;
    const { signal } = this.#task;
    const key = async (): Promise<string[]> => [
      'chat 1',
      this.#endpoint.url,
      this.#endpoint.model,
      instructions,
      material,
      JSON.stringify(schema),
    ];
    const usableReply = async (): Promise<unknown> => {
      const reply = await this.#negotiate(question);
      parse(reply);
      return reply;
    };
    for (let attempt = 1; ; attempt++) {
      try {
        return parse(await this.#cache.remember(key, jsonCodec(), this.#task, usableReply));
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        if (attempt >= ATTEMPTS[error.kind]) return error;
        const waitMs = error.kind === 'reply' ? 0 : error.waitMs || FIRST_WAIT_MS * attempt;
        await sleep(waitMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
      }
    }
  }

  /** Servers word a refused parameter in their own ways, so any refusal is tried again with fewer. */
  async #negotiate({ instructions, material, schema }: Question<unknown>): Promise<unknown> {
    const messages = [
      { role: 'system', content: instructions },
      { role: 'user', content: material },
    ];
    const dialects = dialectsFor(schema);
    for (let dialect = this.#dialect; ; dialect++) {
      try {
        const body = await this.#complete({ model: this.#endpoint.model, messages, ...dialects[dialect] });
        this.#dialect = dialect;
        return jsonIn(body);
      } catch (error) {
        if (!(error instanceof Failure) || error.kind !== 'refused' || dialect === dialects.length - 1)
          throw error;
      }
    }
  }

  async #complete(request: object): Promise<unknown> {
    const { apiKey, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = this.#endpoint;
    const { signal } = this.#task;
    const timeout = AbortSignal.timeout(Math.min(Math.ceil(timeoutSeconds * 1000), 2 ** 31 - 1));
    try {
      const [response, body] = await post(
        this.#endpoint,
        request,
        signal ? AbortSignal.any([signal, timeout]) : timeout,
      );
      if (response.statusCode! >= 300 || Complaint.safeParse(body).success)
        throw failureOf(response, body, apiKey);
      return body;
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof Failure) throw error;
      if (timeout.aborted) throw new Failure('lasting', `it did not answer within ${timeoutSeconds} s`);
      throw new Failure('passing', `it could not be reached: ${messageOf(error)}`);
    }
  }
}
