import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFileAtomic } from '../../src/files/atomic.ts';
import { write } from '../jobs/support.ts';
import { example, ffmpeg, OPENING } from '../support/audio.ts';
import { scratchFolder, segue } from '../support/cli.ts';
import { missing } from '../support/programs.ts';

function expectOneSentence({ code, stdout, stderr }, pattern) {
  expect([code, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/^[^\n]+\.\n$/);
  expect(stderr).toMatch(pattern);
}

test.each([
  ['missing', undefined, /no such file/],
  ['empty', Buffer.alloc(0), /empty/],
  ['truncated', readFileSync(example('mp3')).subarray(0, 60_000), /cut|truncated|ends/],
  ['non-audio', Buffer.from('<html>Not found</html>'.repeat(50)), /audio/],
])('a %s file gets one sentence, and no output file', async (_, content, cause) => {
  const folder = scratchFolder();
  if (content) writeFileSync(join(folder, 'ep.mp3'), content);
  const result = await segue(['ep.mp3', '-o', 'out.json'], { cwd: folder });
  expectOneSentence(result, cause);
  expect(result.stderr).toContain('ep.mp3');
  expect(readdirSync(folder).filter((name) => name !== 'ep.mp3')).toEqual([]);
});

test('a failed download gets one sentence, and cached models need no network', async () => {
  const input = write(join(scratchFolder(), 'ep.vtt'), OPENING);
  expect((await segue([input])).code).toBe(0);
  const offline = { HF_ENDPOINT: 'http://127.0.0.1:2' };
  expect((await segue([input, '--no-cache'], { env: offline })).stdout).toMatch(/^00:00 \S/);
  const env = { ...offline, SEGUE_CACHE_DIR: scratchFolder() };
  expectOneSentence(await segue([input], { env }), /Can't download sentence-transformers/);
});

describe.skipIf(missing('ffmpeg'))('one chapter is all there is in', () => {
  test.each([
    ['silence', undefined, '-f lavfi -i anullsrc=r=16000 -t 90'],
    ['music', undefined, '-f lavfi -i aevalsrc=0.3*sin(2*PI*220*(1+floor(mod(2*t\\,5))/4)*t):s=16000 -t 90'],
    ['a ten-second clip', example('mp3'), '-ss 70 -t 10'],
  ])('%s', async (_, input, options) => {
    const { code, stdout } = await segue([ffmpeg(input, options, join(scratchFolder(), 'ep.mp3'))]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^00:00 \S[^\n]*\n$/);
  });
});

test('`segue models` lists and clears only what Segue keeps', async () => {
  const folder = scratchFolder();
  const env = { SEGUE_CACHE_DIR: folder };
  const files = ['models/maker/model/config.json', 'results/abc', 'notes.txt'].map((name) =>
    join(folder, name),
  );
  for (const file of files) await writeFileAtomic(file, 'content');
  expect((await segue(['models'], { env })).stdout).toMatch(/1 MB {2}maker\/model\n.*Transcripts/);
  await segue(['models', 'clear', '--results'], { env });
  expect(files.map(existsSync)).toEqual([true, false, true]);
  await segue(['models', 'clear'], { env });
  expect(files.map(existsSync)).toEqual([false, false, true]);
});
