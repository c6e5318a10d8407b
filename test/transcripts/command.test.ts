import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatTranscript } from '../../src/transcripts/write.ts';
import { root, scratchFolder, segue } from '../support/cli.ts';
import { read } from './support.ts';

function show() {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'ep.txt'), 'Ada  0:01\nBeans grow.\n\nBen  0:02\nDo they?\n');
  return { cwd, run: (line: string, env = {}) => segue(['transcribe', ...line.split(' ')], { cwd, env }) };
}

test('converts a transcript to WebVTT without loading model code', async () => {
  const { code, stdout, stderr } = await show().run('ep.txt', { NODE_DEBUG: 'esm' });
  expect(code).toBe(0);
  expect(stdout).toMatch(/^WEBVTT\n\n00:00:01.000 --> .*\n<v Ada>Beans grow.\n/);
  expect(stderr).toMatch(/transcripts\/read/);
  expect(stderr).not.toMatch(/onnxruntime|dist\/nn\//);
});

test('takes the format from -o, and replaces a file only with --force', async () => {
  const { cwd, run } = show();
  const path = join(cwd, 'ep.srt');
  writeFileSync(path, 'edited by hand');
  expect(await run('ep.txt -o ep.srt')).toMatchObject({
    code: 1,
    stderr: 'ep.srt already exists; add --force to replace it.\n',
  });
  expect(readFileSync(path, 'utf8')).toBe('edited by hand');
  expect(await run('ep.txt -o ep.srt --force')).toMatchObject({ code: 0, stdout: '' });
  expect(readFileSync(path, 'utf8')).toMatch(/^1\n00:00:01,000 --> .*\nAda: Beans grow.\n/);
});

test('heads Markdown with the chapters of a file', async () => {
  const { cwd, run } = show();
  const chapters = [
    { startTime: 0, title: 'Claim' },
    { startTime: 2, title: 'Doubt' },
  ];
  writeFileSync(join(cwd, 'ep.chapters.json'), JSON.stringify({ version: '1.2.0', chapters }));
  const { stdout } = await run('ep.txt --format markdown --headings ep.chapters.json');
  expect(stdout).toBe('## 00:00 Claim\n\n**Ada:** Beans grow.\n\n## 00:02 Doubt\n\n**Ben:** Do they?\n');
});

test("gives text without times the times of the audio's speech", async () => {
  const { cwd, run } = show();
  const truth = read(readFileSync(join(root, 'examples/show.vtt'), 'utf8'));
  copyFileSync(join(root, 'examples/show.mp3'), join(cwd, 'show.mp3'));
  writeFileSync(join(cwd, 'script.txt'), formatTranscript(truth, 'text'));
  const { sentences } = read((await run('show.mp3 --transcript script.txt')).stdout);
  expect(sentences.map(({ text }) => text)).toEqual(truth.sentences.map(({ text }) => text));
  const onTime = sentences.filter(
    ({ start }, index) => Math.abs(start - truth.sentences[index].start) <= 0.5,
  );
  expect(onTime.length / sentences.length).toBeGreaterThan(0.9);
});

test.each([
  ['missing.vtt', 1, /no such file/],
  ['ep.txt --format docx', 2, /one of vtt, srt, json, text, markdown/],
  ['ep.txt --format vtt -o ep.mp3 --force', 2, /name of a media file/],
])('%s fails with one sentence', async (line, code, message) => {
  expect(await show().run(line)).toEqual({ code, stdout: '', stderr: expect.stringMatching(message) });
});
