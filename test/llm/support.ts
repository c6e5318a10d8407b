import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const says =
  (content, finish_reason = 'stop') =>
  (response) =>
    response.end(JSON.stringify({ choices: [{ message: { content }, finish_reason }] }));
export const status = (code, headers?) => (response) => response.writeHead(code, headers).end();
export const complains = (code, error) => (response) =>
  response.writeHead(code).end(JSON.stringify({ error }));

/** A loopback server that gives the replies in turn, and the last one from then on. */
export async function serve(...replies) {
  const received = [];
  const server = createServer(async (incoming, response) => {
    const body = JSON.parse(await text(incoming));
    received.push({ url: incoming.url, headers: incoming.headers, body });
    replies[Math.min(received.length, replies.length) - 1](response, body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, received };
}

/** The example show's parts, as a good model would describe them. */
export const PARTS = [
  { start: 0, kind: 'intro', title: 'Intro', summary: 'The hosts open the show.' },
  { start: 26, title: 'Feeding a sourdough starter', summary: 'How flour and water keep a starter alive.' },
  { start: 74, title: "Jupiter's four large moons", summary: 'The moons that Galileo saw.' },
  { start: 125, title: 'Patching a bicycle tire', summary: 'How to find and mend a puncture.' },
  { start: 174, title: 'The waggle dance of bees', summary: 'How honeybees tell of flowers.' },
  { start: 225, title: 'How compound interest grows', summary: 'Why saving early pays.' },
];

/** The numbered excerpts of a request. */
function excerptsIn({ messages }) {
  return [...messages[1].content.matchAll(/^\[(\d+)\] ([\d:]+) (.*)/gm)].map(([, number, clock, words]) => ({
    number: Number(number),
    start: clock.split(':').reduce((seconds, part) => 60 * seconds + Number(part), 0),
    words,
  }));
}

/** Replies with the chapters that `choose` makes of the excerpts. */
export const replies = (choose) => (response, body) =>
  says(JSON.stringify({ chapters: choose(excerptsIn(body), body) }))(response);

export const describeExcerpt = ({ number, start }) => ({
  number,
  kind: 'topic',
  keywords: ['one', 'two'],
  ...PARTS.findLast((part) => part.start <= start + 2),
});

/** Chooses the example's true starts, or describes every chapter that it is given. */
export const goodModel = replies((excerpts) =>
  excerpts
    .filter(
      ({ start, words }) => !words.includes('▶') || PARTS.some((part) => Math.abs(part.start - start) <= 2),
    )
    .map(describeExcerpt),
);
