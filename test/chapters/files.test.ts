import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkChapterFile, readChapters, writeChapters } from '../../src/chapters/files.ts';
import { formatChapters, parseChapters } from '../../src/chapters/formats.ts';
import { example } from '../support/audio.ts';
import { scratchFolder, segue } from '../support/cli.ts';

const generated = {
  chapters: [
    { start: 0, end: 30.5, title: 'Intro', kind: 'intro' },
    { start: 30.5, title: 'Gardening', summary: 'When to prune.', url: 'https://example.org/' },
  ],
  duration: 600,
  generated: true,
};

it.each(['The free hour', 'ID3 tags explained'])(
  'does not take notes that open with %j for media',
  async (top) => {
    const path = join(scratchFolder(), 'notes.txt');
    writeFileSync(path, `${top}\n00:00 One\n01:00 Two\n`);
    expect((await readChapters(path)).chapters).toHaveLength(2);
  },
);

it('refuses a --duration that ends before the last chapter, and swapped arguments', async () => {
  const path = join(scratchFolder(), 'notes.txt');
  writeFileSync(path, '00:00 One\n05:00 Two\n');
  expect((await segue(['convert', path, '--duration', '52'])).stderr).toContain('starts at 05:00');
  expect((await segue(['embed', path, 'episode.mp3'])).stderr).toContain('notes.txt is not MP3');
});

describe('the stored JSON', () => {
  const text = formatChapters(generated, 'json');

  it('stays generated when it is only laid out differently', () => {
    expect(parseChapters(JSON.stringify(JSON.parse(text)), 'in').generated).toBe(true);
  });

  it.each([
    ['Gardening', 'Roses'],
    ['"startTime": 30.5', '"startTime": 31'],
    ['example.org', 'example.com'],
  ])('is no longer generated once %j is edited', (from, to) =>
    expect(parseChapters(text.replace(from, to), 'in').generated).toBeUndefined(),
  );

  it('keeps unknown fields through an edit', async () => {
    const path = join(scratchFolder(), 'ep.chapters.json');
    const location = { name: 'Kew', geo: 'geo:51.47,-0.29' };
    const chapters = [
      { startTime: 0, title: 'Old', url: 'https://example.org/', location },
      { startTime: 9, title: 'B', x: 1 },
    ];
    writeFileSync(path, JSON.stringify({ version: '1.2.0', author: 'Me', chapters }));
    await writeChapters(
      path,
      {
        chapters: [
          { start: 0, title: 'New' },
          { start: 12, title: 'B' },
        ],
      },
      { force: true },
    );
    const saved = JSON.parse(readFileSync(path, 'utf8'));
    expect(saved.author).toBe('Me');
    expect(saved.chapters).toEqual([
      { startTime: 0, title: 'New', location },
      { startTime: 12, title: 'B', x: 1 },
    ]);
  });
});

it('replaces no chapter file without force, and says what is there', async () => {
  const path = join(scratchFolder(), 'ep.txt');
  writeFileSync(path, '00:00 Mine\n');
  const refusal = {
    code: 'exists',
    message: `${path} already holds 1 chapter ("Mine"); add --force to replace it.`,
  };
  await expect(checkChapterFile(path)).rejects.toMatchObject(refusal);
  await expect(writeChapters(path, generated)).rejects.toMatchObject(refusal);
  expect(readFileSync(path, 'utf8')).toBe('00:00 Mine\n');
  await writeChapters(path, generated, { force: true });
  expect(readFileSync(path, 'utf8')).toBe('00:00 Intro\n00:30 Gardening\n');
});

it('reads UTF-16, and guesses at no legacy encoding', async () => {
  const [path, text] = [join(scratchFolder(), 'ep.txt'), '00:00 Über\r\n01:00 Café\r\n'];
  writeFileSync(path, `\ufeff${text}`, 'utf16le');
  expect((await readChapters(path)).chapters.map(({ title }) => title)).toEqual(['Über', 'Café']);
  writeFileSync(path, text, 'latin1');
  await expect(readChapters(path)).rejects.toThrow(/Line 1 of .*ep\.txt .*save it as UTF-8/);
});

it('says in one line that JSON is damaged', async () => {
  const path = join(scratchFolder(), 'ep.json');
  writeFileSync(path, '{"chapters": [{\n"startTime": NaN\n}]}');
  await expect(readChapters(path)).rejects.toThrow(/^.*not valid JSON.*$/);
});

it('refuses more words than any chapter file has, but not a large picture', async () => {
  const path = join(scratchFolder(), 'ep.json');
  writeFileSync(path, 'a '.repeat(3e6));
  await expect(readChapters(path)).rejects.toMatchObject({ code: 'limit' });
  writeFileSync(
    path,
    `[{"startTime": 0, "title": "One", "img": "data:image/png;base64,${'A'.repeat(6e6)}"}]`,
  );
  expect((await readChapters(path)).chapters).toHaveLength(1);
});

it('never writes text over media', async () => {
  const path = join(scratchFolder(), 'ep.mp3');
  await expect(writeChapters(path, generated, { format: 'text', force: true })).rejects.toThrow(
    'names media',
  );
});

describe('segue convert', () => {
  it('takes the format from the extension, and keeps what is there', async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'ep.txt'), '00:00 A\n01:00 B\n');
    const args = ['convert', 'ep.txt', '-o', 'ep.vtt', '--duration', '2m'];
    expect(await segue(args, { cwd })).toEqual({ code: 0, stdout: '', stderr: '' });
    expect(readFileSync(join(cwd, 'ep.vtt'), 'utf8')).toContain('00:01:00.000 --> 00:02:00.000\nB');
    expect(await segue(args, { cwd })).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });
  });

  it('ends the last chapter with the media beside the list', async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'ep.chapters.txt'), '00:00 A\n01:00 B\n');
    copyFileSync(example('mp3'), join(cwd, 'ep.mp3'));
    const { stdout, stderr } = await segue(['convert', 'ep.chapters.txt', '--format', 'vtt'], { cwd });
    expect([stdout, stderr]).toEqual([expect.stringContaining('00:01:00.000 --> 00:04:3'), '']);
  });

  it('settles doubtful times by that media', async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'ep.csv'), 'Start,Title\n0,A\n1.30,B\n4.05,C\n');
    copyFileSync(example('mp3'), join(cwd, 'ep.mp3'));
    expect((await segue(['convert', 'ep.csv'], { cwd })).stdout).toBe('00:00 A\n01:30 B\n04:05 C\n');
  });

  it('tells wrong usage from a missing file', async () => {
    expect(await segue(['convert', 'none.txt', '--format', 'docx'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('podlove'),
    });
    expect(await segue(['convert', 'none.txt'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('none.txt'),
    });
  });
});
