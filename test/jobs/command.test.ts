import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readChapters } from '../../src/chapters/files.ts';
import { findInputs } from '../../src/cli/chapters/inputs.ts';
import { planJobs } from '../../src/cli/chapters/plan.ts';
import { command, root, scratchFolder, segue } from '../support/cli.ts';
import {
  recordIn,
  serve,
  slowEpisode,
  terseTranscript,
  tinyTranscript,
  until,
  write,
  writeArchive,
} from './support.ts';

function show(files: Record<string, string> = {}) {
  const folder = scratchFolder();
  const all = { 'a.vtt': terseTranscript(1), 'b.vtt': terseTranscript(2), ...files };
  for (const [name, text] of Object.entries(all)) write(join(folder, name), text);
  const run = (line: string) => segue(line.split(' ').filter(Boolean), { cwd: folder });
  const plan = async (inputs: string[], flags = {}) =>
    planJobs((await findInputs(inputs.map((input) => join(folder, input)))).episodes, flags);
  return { folder, run, plan };
}

describe('segue INPUT', () => {
  test('prints help when it has nothing to do', async () => {
    expect(await show().run('')).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Usage: segue/) });
  });

  test.each([
    ['transcibe a.vtt', 2, /did you mean `segue transcribe`/],
    ['missing.mp3', 1, /Can't read missing\.mp3/],
    ['a.vtt --format docx', 2, /no chapter format "docx"/],
    ['a.vtt --chapters 3 --detail fine', 2, /cannot be used with/],
    ['a.vtt -o b.vtt/c.json', 1, /part of the path is not a folder/],
    ['a.vtt --language xx', 2, /"xx" is not a language/],
    ['a.vtt --embed', 2, /needs a media file/],
    ['a.vtt -o a.vtt --force', 2, /is the input/],
    ['a.vtt b.vtt -o c.json', 2, /use --out-dir/],
    ['a.vtt b.vtt --format json', 2, /add --out-dir/],
    ['a.vtt --title-model llama', 2, /give both/],
    ['http://127.0.0.1/show/feed.xml', 2, /give it to `segue feed`/],
    ['http://me:secret@[bad/a.mp3', 2, /^http:\/\/\[bad\/a\.mp3 is not a valid URL/],
    ['generator sec gone -o b.vtt/c', 1, /Can't write b\.vtt\/c/],
    ['a.vtt --out-dir -', 2, /can't go to standard output/],
    ['embed a.mp3 a.txt -o -', 2, /can't go to standard output/],
    ['transcribe gone.mp3 -o b.vtt/c.srt', 1, /Can't write b\.vtt\/c\.srt/],
  ])('refuses `%s`', async (line, code, message) => {
    expect(await show().run(line)).toEqual({ code, stdout: '', stderr: expect.stringMatching(message) });
  });

  test('prints several episodes in order, each under its name', async () => {
    const { stdout, code } = await show().run('b.vtt a.vtt --chapters 2 --processes 2 --no-cache');
    expect(stdout).toMatch(/^b\.vtt\n00:00 .+\n0\d:00 .+\n\na\.vtt\n00:00 .+\n0\d:00 .+\n\n$/);
    expect(code).toBe(0);
  });

  test.each(['a.vtt', 'transcribe a.vtt', 'convert notes.txt'])('`%s -o -` prints', async (line) => {
    const { folder, run } = show({ 'notes.txt': '00:00 One\n01:00 Two\n' });
    expect(await run(`${line} -o -`)).toMatchObject({ code: 0, stdout: expect.stringContaining('00:00') });
    expect(readdirSync(folder)).toHaveLength(3);
  });

  test('replaces its own chapter file until a person edits it, and then points to that file', async () => {
    const { folder, run } = show();
    const path = join(folder, 'a.chapters.json');
    for (const count of [1, 2]) await run(`a.vtt -o a.chapters.json --chapters ${count}`);
    expect((await readChapters(path)).chapters).toHaveLength(2);
    write(path, readFileSync(path, 'utf8').replace(/"title": ".*"/, '"title": "Mine"'));
    expect((await run('a.vtt -o a.chapters.json')).stderr).toMatch(/already holds 2 chapters \("Mine"/);
    expect((await run('a.vtt')).stderr).toMatch(/To use the ones in a\.chapters\.json/);
  });

  test.runIf(process.platform === 'linux')('counts a folder that it can’t read as one failure', async () => {
    const { folder, run } = show({ 'x/c.vtt': terseTranscript(), 'art/cover.png': '' });
    // Permissions wouldn't stop root.
    mkdirSync(Buffer.from(join(folder, 'x/caf\xe9'), 'latin1'));
    const { code, stderr } = await run('x art --out-dir out');
    expect([code, recordIn(join(folder, 'out')).map(({ status }) => status)]).toEqual([
      1,
      ['failed', 'failed', 'made'],
    ]);
    expect(stderr).toMatch(/x\/caf.: its name is not UTF-8.*\n.*art holds no audio.*\n1 chaptered, 2 failed/);
  });

  test('stops a batch early, with one sentence, if no episode can get its model', async () => {
    const folder = writeArchive(scratchFolder(), 8);
    const { url } = await serve((_, response) => response.writeHead(404).end());
    const env = { SEGUE_CACHE_DIR: scratchFolder(), HF_ENDPOINT: url };
    const { code, stderr } = await segue(['.', '--out-dir', 'out', '--processes', '1'], { cwd: folder, env });
    expect([code, recordIn(join(folder, 'out')).length]).toEqual([1, 5]);
    expect(stderr).toMatch(/^Can't download [^\n]*\n$/);
  });

  test('finishes a batch whose readers have gone', async () => {
    const { folder } = show();
    for (const name of ['a.mp3', 'b.mp3']) copyFileSync(join(root, 'examples/show.mp3'), join(folder, name));
    for (const name of ['a.vtt', 'b.vtt']) copyFileSync(join(root, 'examples/show.vtt'), join(folder, name));
    const child = spawn(process.execPath, [command, folder, '--embed', '--processes', '1']);
    child.stdout.destroy();
    child.stderr.destroy();
    expect(await once(child, 'exit')).toEqual([0, null]);
    expect((await readChapters(join(folder, 'b.mp3'))).generated).toBe(true);
  });

  test('prints a transcript if its file is taken while it works', async () => {
    const { folder, run } = show();
    execFileSync('mkfifo', [join(folder, 'slow.vtt')]);
    const running = run('transcribe slow.vtt -o late.srt');
    const pipe = await open(join(folder, 'slow.vtt'), 'w');
    write(join(folder, 'late.srt'), 'Mine');
    await pipe.writeFile(tinyTranscript()).finally(() => pipe.close());
    expect(await running).toMatchObject({ code: 1, stdout: expect.stringContaining('Tomatoes') });
    expect(readFileSync(join(folder, 'late.srt'), 'utf8')).toBe('Mine');
  });

  test('refuses to replace a file before it fetches anything', async () => {
    const { url, requests } = await serve((_, response) => response.end(tinyTranscript()));
    const { code, stderr } = await show({ 'mine.txt': '00:00 Mine\n' }).run(`${url}/ep.vtt -o mine.txt`);
    expect([code, requests]).toEqual([1, []]);
    expect(stderr).toMatch(/mine\.txt already .*--force/);
  });

  test('prints the chapters if their file is taken while it works', async () => {
    const { folder, run } = show();
    const { url, requests, release } = await slowEpisode();
    const running = run(`${url} -o late.txt --no-cache`);
    await until(() => requests.length);
    write(join(folder, 'late.txt'), '00:00 Mine\n');
    release();
    expect(await running).toMatchObject({ code: 1, stdout: expect.stringMatching(/^00:00 \w/) });
    expect(readFileSync(join(folder, 'late.txt'), 'utf8')).toBe('00:00 Mine\n');
  });

  test('does a URL again when its --transcript changes', async () => {
    const audio = readFileSync(join(root, 'examples/show.mp3'));
    const { url } = await serve((_, response) => response.end(audio));
    const text = readFileSync(join(root, 'examples/show.vtt'), 'utf8');
    const { folder, run } = show({ 'a.vtt': text });
    const line = `${url}/ep.mp3 --transcript a.vtt --out-dir out`;
    await run(line);
    write(join(folder, 'a.vtt'), `${text}\n`);
    expect((await run(line)).stderr).toMatch(/^Wrote \d+ chapters/m);
  });

  test('asks a title endpoint again if it failed last time', async () => {
    const answer = JSON.stringify({ choices: [{ message: { content: '{"title": "From the endpoint"}' } }] });
    let status = 401;
    const { url } = await serve((_, response) => response.writeHead(status).end(answer));
    const { folder, run } = show();
    const line = `a.vtt --out-dir out --chapters 1 --title-endpoint ${url} --title-model any`;
    expect((await run(line)).stderr).toMatch(/title endpoint .* failed/);
    status = 200;
    await run(line);
    expect(readFileSync(join(folder, 'out/a.chapters.json'), 'utf8')).toContain('From the endpoint');
  });

  test('embeds into a folder’s audio once', async () => {
    const { folder, run } = show({ 'show/segue.json': '{"chapters": 3}' });
    for (const name of ['show.mp3', 'show.vtt'])
      copyFileSync(join(root, 'examples', name), join(folder, 'show', name));
    expect((await run('show --embed --out-dir out')).code).toBe(0);
    const embedded = await readChapters(join(folder, 'show/show.mp3'));
    const written = await readChapters(join(folder, 'out/show.chapters.json'));
    expect(embedded.chapters.map(({ title }) => title)).toEqual(written.chapters.map(({ title }) => title));
    expect(embedded.chapters).toHaveLength(3);
    expect((await run('show --embed --out-dir out')).stderr).toMatch(/^1 unchanged/);
    expect(readdirSync(join(folder, 'show'))).toHaveLength(3);
  });
});

describe('planning', () => {
  test('takes a shell pattern’s companions for what they are', async () => {
    const names = ['a.mp3', 'a.vtt', 'a.chapters.json', 'b.vtt', 'segue.json'];
    const { plan } = show({ 'a.mp3': '', 'a.chapters.json': '', 'segue.json': '{}' });
    const outputs = (await plan(names, { outDir: 'out' })).map(({ job }) => job.output?.path);
    expect(outputs).toEqual(['out/a.chapters.json', 'out/b.chapters.json']);
  });

  test('refuses two inputs with one output, and tells two URLs apart', async () => {
    await expect(show({ 'x/a.vtt': '' }).plan(['a.vtt', 'x'], { outDir: 'out' })).rejects.toThrow(
      /both be written/,
    );
    const { episodes } = await findInputs([
      'http://127.0.0.1/1/..%2Faudio.mp3',
      'http://127.0.0.1/2/audio.mp3',
    ]);
    expect(new Set(episodes.map(({ stem }) => /^audio-\w{8}$/.exec(stem)![0])).size).toBe(2);
  });

  test('the command line beats the nearest segue.json, which beats those above it', async () => {
    const { plan } = show({
      'segue.json': '{"detail": "coarse", "language": "German", "minLength": 90, "format": "text"}',
      'x/segue.json': '\ufeff{"chapters": 4, "min-length": "2m", "hints": "names.txt"}',
      'x/names.txt': 'Siobhán',
      'x/c.vtt': '',
    });
    const [usual] = await plan(['x/c.vtt'], { outDir: 'out' });
    expect(usual.job.options).toEqual({ count: 4, minLength: 120, language: 'de', hints: 'Siobhán' });
    expect(usual.job.output?.path).toBe('out/c.chapters.txt');
    const [given] = await plan(['x/c.vtt'], { detail: 'fine', output: 'c.json' });
    expect(given).toMatchObject({ format: 'json', job: { options: { detail: 'fine' } } });
    expect(given.job.options.count).toBeUndefined();
  });

  test.each([
    '{"out-dir": "elsewhere"}',
    '{"embed": true}',
    '{"title-endpoint": "http://127.0.0.1:9"}',
    '{"speech-model": "someone/whisper"}',
    '{"hints": "../a.vtt"}',
    '{"hints": "link.txt"}',
    '{"chapters": 0}',
    '{"chapters": 3, "detail": "fine"}',
    '{"detail": "fine",}',
    '[]',
  ])('refuses %s', async (settings) => {
    const { folder, plan } = show({ 'x/segue.json': settings, 'x/c.vtt': '' });
    symlinkSync(join(folder, 'a.vtt'), join(folder, 'x/link.txt'));
    await expect(plan(['x'])).rejects.toMatchObject({
      code: 'usage',
      message: expect.stringMatching(/segue\.json/),
    });
  });
});
