import { describe, expect, it } from 'vitest';
import { ResultCache } from '../../src/files/result-cache.ts';
import { askEndpoint } from '../../src/llm/endpoint.ts';
import { complains, says, serve, status } from './support.ts';

const texts = [
  'Tomato plants need six hours of sun and a deep bed of rich soil.',
  'Try Snoozewell.',
  'A rail strike has stopped most trains.',
];
const sentences = texts.map((text, index) => ({ start: 10 * index, end: 10 * index + 10, text }));
const request = { transcript: { sentences, duration: 30 }, hints: 'Petra Lind', cache: new ResultCache() };
const builtIn = [
  { start: 0, end: 10, title: 'Soil', alternatives: [] },
  { start: 10, end: 20, title: 'Advert', alternatives: [], kind: 'advert' },
  { start: 20, end: 30, title: 'Trains', alternatives: [] },
];

const titled = (title) => says(JSON.stringify({ title, summary: `About\n${title}.` }));

async function ask(endpoint, signal?) {
  const warnings = [];
  const task = { signal, onWarning: (warning) => warnings.push(warning) };
  const titles = await askEndpoint({ model: 'small', ...endpoint }, request, builtIn, task);
  return { titles, warnings };
}

describe('a title endpoint', () => {
  it('titles and sums up the topics, and leaves the advert its label', async () => {
    const { url, received } = await serve(titled('Growing tomatoes'), titled('Trains stand still'));
    const { titles, warnings } = await ask({ url, apiKey: 'secret' });
    expect(warnings).toEqual([]);
    expect(titles[0]).toMatchObject({ title: 'Growing tomatoes', summary: 'About Growing tomatoes.' });
    expect(titles[0].alternatives[0]).toBe(builtIn[0].title);
    expect(titles[1]).toEqual(builtIn[1]);
    expect(titles[2].title).toBe('Trains stand still');
    expect(received).toHaveLength(2);
    expect(received[1]).toMatchObject({
      url: '/v1/chat/completions',
      headers: { authorization: 'Bearer secret' },
      body: {
        model: 'small',
        messages: [
          { content: expect.stringMatching(/Growing tomatoes.*Petra Lind/s) },
          { content: texts[2] },
        ],
      },
    });
  });

  it('is understood through thoughts and fences', async () => {
    const { url } = await serve(
      says('<think>{hm}</think>Sure:\n```json\n{"title": "Tomato care"}\n```'),
      titled('A strike'),
    );
    expect((await ask({ url })).titles[0].title).toBe('Tomato care');
  });

  it('is understood when it answers in parts', async () => {
    const parts = [
      { type: 'thinking', thinking: [] },
      { type: 'text', text: '{"title": "Tomato care"}' },
    ];
    const { url } = await serve(says(parts), titled('A strike'));
    expect((await ask({ url })).titles[0].title).toBe('Tomato care');
  });

  it('is asked for the other chapters after it refuses one', async () => {
    const refusal = complains(400, { message: 'Filtered', code: 'content_filter' });
    const { url } = await serve((response, body) =>
      (/Tomato/.test(body.messages[1].content) ? refusal : titled('Two'))(response),
    );
    const { titles, warnings } = await ask({ url });
    expect([titles[0], titles[2].title]).toEqual([builtIn[0], 'Two']);
    expect(warnings[0].message).toMatch(/Filtered.*1 of 2/);
  });

  it('gets whole characters, and no more than a small context holds, in any script', async () => {
    const { url, received } = await serve(titled('One'));
    const transcript = {
      sentences: [{ start: 0, end: 9, text: '𠮷野家の牛丼。'.repeat(1100) }],
      duration: 9,
    };
    await askEndpoint({ url, model: 'small' }, { ...request, transcript }, [builtIn[0]], {});
    const { content } = received[0].body.messages[1];
    expect(content).toMatch(/^[𠮷野家の牛丼。 […\]]+$/u);
    expect(Buffer.byteLength(content)).toBeLessThan(8100);
  });

  it('is asked again after a passing fault or a repeated title', async () => {
    const { url } = await serve(
      status(429, { 'retry-after': '0.01' }),
      titled('One'),
      titled('one'),
      titled('Two'),
    );
    const { titles, warnings } = await ask({ url });
    expect([titles[0].title, titles[2].title, warnings]).toEqual(['One', 'Two', []]);
  });

  it.each([
    ['refuses the key', status(401), /status 401/, 1],
    ['stays down', status(503, { 'retry-after': '0.01' }), /status 503/, 3],
    ['lacks the model', complains(404, "model 'small' not found"), /'small' not found/, 1],
    ['quotes the key', complains(403, { message: 'No access for secret' }), /No access/, 1],
    ['is out of credit', complains(429, { message: 'No quota', code: 'insufficient_quota' }), /quota/, 1],
    ['asks for an hour', status(429, { 'retry-after': '3600' }), /status 429/, 1],
    ['fails behind a gateway', complains(200, { message: 'Provider down', code: 502 }), /Provider down/, 3],
    ['has no content', says(null), /empty/, 4],
    ['redirects', status(307, { location: '/elsewhere' }), /status 307/, 1],
    ['hangs up', (response) => response.destroy(), /could not be reached/, 3],
    ['sends a web page', (response) => response.end('<html>'), /not the JSON/, 4],
    ['says nothing', says(''), /empty/, 4],
    ['rambles', titled(texts[0]), /too long/, 4],
    ['floods', (response) => response.end('x'.repeat(2e6)), /too long/, 1],
  ])('leaves the built-in titles, with one warning, when it %s', async (_, reply, cause, requests) => {
    const { url, received } = await serve(reply);
    const { titles, warnings } = await ask({ url, apiKey: 'secret' });
    expect(titles).toEqual(builtIn);
    expect(warnings).toEqual([{ code: 'title-endpoint', message: expect.stringMatching(cause) }]);
    expect(warnings[0].message).not.toContain('secret');
    expect(received).toHaveLength(requests);
  });

  it('is given up on when it stalls', async () => {
    const { url } = await serve((response) => response.write('{'));
    const { titles, warnings } = await ask({ url, timeoutSeconds: 0.2 });
    expect(titles).toEqual(builtIn);
    expect(warnings[0].message).toMatch(/within 0.2 s/);
  });

  it('can be aborted while it thinks', async () => {
    const controller = new AbortController();
    const { url } = await serve(() => controller.abort(new Error('Stop')));
    await expect(ask({ url }, controller.signal)).rejects.toThrow('Stop');
  });
});
