import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readChapters } from '../../src/chapters/files.ts';
import { goodModel, serve, status } from '../llm/support.ts';
import { example } from '../support/audio.ts';
import { scratchFolder, segue } from '../support/cli.ts';

const TOPICS = ['Sourdough', 'Jupiter', 'Flat tires', 'Bees', 'Interest'];

function showFolder() {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'show'));
  copyFileSync(example('vtt'), join(cwd, 'show/ep.vtt'));
  const run = (line, env?) => segue(`${line} --threads 1`.split(' '), { cwd, env });
  const titles = async () =>
    (await readChapters(join(cwd, 'out/ep.chapters.json'))).chapters.map(({ title }) => title);
  return { cwd, run, titles, write: (name, text) => writeFileSync(join(cwd, name), text) };
}

test("an outline beside an episode outranks the show's settings, and a change of it has a batch redo the episode", async () => {
  const { cwd, run, titles, write } = showFolder();
  write('show/segue.json', '{"chapters": 2}');
  write('show/ep.outline.md', TOPICS.join('\n'));
  await run('show/* --out-dir out');
  expect([(await titles()).slice(1), existsSync(join(cwd, 'out/ep.outline.chapters.json'))]).toEqual([
    TOPICS,
    false,
  ]);
  write('show/ep.outline.md', TOPICS.with(3, 'Honeybees').join('\n'));
  expect((await run('show/ep.vtt --out-dir out')).stderr).toMatch(/outline is from show.ep\.outline\.md/);
  expect(await titles()).toContain('Honeybees');
});

test.each([
  ['--outline empty.txt', 1, /no list of topics in empty\.txt/],
  ['--outline empty.txt --chapters 3', 2, /cannot be used with/],
  ['--llm http://127.0.0.1/v1', 2, /--llm and --llm-model go together/],
  ['--llm-timeout 0', 2, /above 0/],
])('%s is refused', async (flags, exitCode, message) => {
  const { run, write } = showFolder();
  write('empty.txt', '\n');
  expect(await run(`show/ep.vtt ${flags}`)).toMatchObject({
    code: exitCode,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test('an episode on which the language model failed is done again', async () => {
  const { run, titles } = showFolder();
  const { url, received } = await serve(status(404), goodModel);
  const line = `show/ep.vtt --out-dir out --llm ${url} --llm-model ${crypto.randomUUID()} --llm-timeout 1m`;
  expect(await run(line)).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/status 404.*own result stands/),
  });
  await run(line, { SEGUE_LLM_API_KEY: 'secret' });
  expect([(await titles())[2], received[1].headers.authorization]).toEqual([
    "Jupiter's four large moons",
    'Bearer secret',
  ]);
});
