import { createReadStream, readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest';
import { readTranscript, Segue } from '../../src/index.ts';
import { serve } from '../jobs/support.ts';
import { example } from '../support/audio.ts';
import { scratchFolder } from '../support/cli.ts';

const segue = await Segue.load({ threads: 1 });
afterAll(() => segue.dispose());

const path = example('vtt');
const vtt = readFileSync(path);
const expected = await readTranscript(path);

let temporary: string;
beforeEach(() => {
  temporary = scratchFolder();
  vi.stubEnv('TMPDIR', temporary);
});
afterEach(() => {
  vi.unstubAllEnvs();
  expect(readdirSync(temporary)).toEqual([]);
});

const served = async () => `${(await serve((_, response) => response.end(vtt))).url}/show.vtt?key=1`;

test.each([
  ['an address', served],
  ['a URL', async () => new URL(await served())],
  ['a file: URL', () => pathToFileURL(path)],
  ['bytes', () => vtt],
  ['an ArrayBuffer', () => new Uint8Array(vtt).buffer],
  ['a Blob', () => new Blob([vtt])],
  ['a File', () => new File([vtt], '../show.vtt')],
  ['a Node stream', () => createReadStream(path)],
  ['a web stream', () => new Blob([vtt]).stream()],
])('%s gives what the path does', async (_, make) => {
  expect((await segue.transcribe(await make())).transcript).toEqual(expected);
});

test('audio with no name is known by its contents, and takes its transcript from memory', async () => {
  const options = { transcript: new File([vtt], 'words.vtt') };
  const { transcript } = await segue.transcribe(createReadStream(example('mp3')), options);
  expect([transcript.source, transcript.sentences.length]).toEqual(['words.vtt', expected.sentences.length]);
  expect(transcript.duration).toBeGreaterThan(expected.duration);
});

test('a failure names what was given, and not its copy', async () => {
  const { url } = await serve((_, response) => response.writeHead(404).end());
  await expect(segue.chapters(`${url}/gone.mp3`)).rejects.toThrow(/gone\.mp3 \(HTTP 404\)/);
  await expect(segue.chapters(new File(['WEBVTT'], 'empty.vtt'))).rejects.toThrow(/^empty\.vtt /);
  await expect(segue.chapters(new Uint8Array())).rejects.toThrow(/^the input /);
});

test("a stream that stalls is stopped with the signal's reason", async () => {
  const controller = new AbortController();
  const stalled = new ReadableStream(
    { pull: () => controller.abort(new Error('enough')) },
    { highWaterMark: 0 },
  );
  await expect(segue.chapters(stalled, { signal: controller.signal })).rejects.toThrow('enough');
});
