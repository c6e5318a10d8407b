import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  watch,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { parseFile } from 'music-metadata';
import { describe, expect, it } from 'vitest';
import { readChapters } from '../../src/chapters/files.ts';
import { SegueError } from '../../src/core/errors.ts';
import { digestAudio } from '../../src/media/digest.ts';
import { checkEmbedding, embedChapters } from '../../src/media/embed.ts';
import { listOf, mutate, mutations, pairs } from '../chapters/support.ts';
import { command, scratchFolder, segue } from '../support/cli.ts';
import { inspect, lacksTools, media, probe, RECIPES, run } from './support.ts';

const CYRILLIC = 'Ж'.repeat(60);
const THREE = {
  chapters: [
    { start: 0, title: 'Über 中文 العربية 🎙️' },
    { start: 4.6, title: CYRILLIC },
    { start: 10.25, title: '=R&D <live> --> \\' },
  ],
};
const TWO = listOf(['One', 'Two'], 5);
const force = { force: true };

describe.skipIf(lacksTools).each(Object.keys(RECIPES))('%s', (name) => {
  it('shows its chapters to other readers, and is otherwise the same', async () => {
    const path = media(name);
    const before = { ...probe(path), tags: inspect(path), common: (await parseFile(path)).common };
    await embedChapters(path, THREE);

    const after = probe(path);
    expect(after.chapters).toEqual(pairs(THREE));
    expect(after.end).toBeCloseTo(12, 0);
    expect(after.packets).toEqual(before.packets);
    expect(after.streams).toEqual(before.streams);
    expect(after.format).toEqual(before.format);

    const tags = inspect(path);
    expect(tags).toEqual(expect.arrayContaining(before.tags));

    const { common, format, native } = await parseFile(path, { includeChapters: true });
    expect(common).toEqual(before.common);
    // Neither of these two reads cue points.
    for (const { title } of /wav|rf64/.test(name) ? [] : THREE.chapters) {
      expect(tags.join('\n')).toContain(title);
      expect(JSON.stringify([format.chapters, native])).toContain(JSON.stringify(title));
    }
    expect(pairs(await readChapters(path))).toEqual(pairs(THREE));
  });

  it('keeps no trace of earlier chapters, and changes no byte the second time', async () => {
    const [path, direct] = [media(name), media(name)];
    await embedChapters(direct, TWO);
    await embedChapters(path, { ...THREE, generated: true });
    for (const _ of [1, 2]) {
      await embedChapters(path, TWO, force);
      expect(readFileSync(path).equals(readFileSync(direct))).toBe(true);
    }
  });

  it('keeps the digest of its audio, which other audio does not share', async () => {
    const path = media(name);
    const before = await digestAudio(path, {});
    await embedChapters(path, THREE);
    expect(await digestAudio(path, {})).toBe(before);
    const bytes = readFileSync(path);
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(path, bytes);
    expect(await digestAudio(path, {})).not.toBe(before);
  });

  it('remembers that chapters were generated until one is edited', async () => {
    const path = media(name);
    await embedChapters(path, { ...TWO, generated: true });
    expect((await readChapters(path)).generated).toBe(true);
    writeFileSync(
      path,
      readFileSync(path, 'latin1').replaceAll('Two', 'Tao').replace('T\0w\0o', 'T\0a\0o'),
      'latin1',
    );
    const edited = await readChapters(path);
    expect([edited.chapters[1].title, edited.generated]).toEqual(['Tao', undefined]);
  });

  it('gives a result or a named error when it is damaged', async () => {
    const path = media(name);
    await embedChapters(path, THREE);
    const original = readFileSync(path);
    const index = name === 'index-last.m4a' ? original.indexOf('moov') - 4 : 0;
    const property = fc.asyncProperty(mutations, async (edits) => {
      const tail = original.subarray(index);
      writeFileSync(
        path,
        Buffer.concat([
          original.subarray(0, index),
          mutate(tail, edits, Math.min(tail.length, /\.m[4p][ab4]$/.test(name) ? 3500 : 700)),
        ]),
      );
      for (const work of [() => readChapters(path), () => embedChapters(path, TWO, force)]) {
        await work().catch((error) => {
          if (!(error instanceof SegueError)) throw error;
          expect(error.message).toContain(name);
        });
      }
    });
    await fc.assert(property, { seed: 5, numRuns: 40 });
  });
});

describe.skipIf(lacksTools)('many chapters', () => {
  const cases = ['v23.mp3', 'index-first.m4b', 'a.opus'].flatMap((name) =>
    [255, 256, 300].map((count) => [name, count]),
  );

  it.each(cases)('%s keeps all %i', async (name, count) => {
    const path = media(name);
    const list = listOf(
      Array.from({ length: count }, (_, n) => `Part ${n}`),
      1 / 32,
    );
    await embedChapters(path, list);
    const expected = list.chapters.map(({ start, title }) => [Math.round(start * 1000) / 1000, title]);
    expect(probe(path).chapters).toEqual(expected);
    expect(pairs(await readChapters(path))).toEqual(expected);
  });
});

describe.skipIf(lacksTools)('safety', () => {
  it.each(['v24.mp3', 'index-last.m4a', 'a.opus'])(
    "reads, keeps and on request replaces the publisher's chapters in %s",
    async (name) => {
      const metadata = join(scratchFolder(), 'chapters.txt');
      const chapter = (start, title) =>
        `[CHAPTER]\nTIMEBASE=1/1\nSTART=${start}\nEND=${start + 6}\ntitle=${title}\n`;
      writeFileSync(metadata, `;FFMETADATA1\n${chapter(0, CYRILLIC.repeat(2))}${chapter(6, 'Theirs')}`);
      const path = media(`theirs-${name}`, `-i ${media(name)} -i ${metadata} -map_chapters 1 -c copy`);
      const before = { bytes: readFileSync(path), ...probe(path) };
      expect(pairs(await readChapters(path))).toEqual([
        [0, CYRILLIC.repeat(2)],
        [6, 'Theirs'],
      ]);
      for (const refusal of [() => checkEmbedding(path), () => embedChapters(path, THREE)]) {
        await expect(refusal()).rejects.toMatchObject({
          code: 'exists',
          message: expect.stringContaining('"Theirs"'),
        });
      }
      expect(readFileSync(path).equals(before.bytes)).toBe(true);
      await embedChapters(path, THREE, force);
      expect(probe(path)).toMatchObject({ chapters: pairs(THREE), packets: before.packets });
    },
  );

  it('leaves read-only media alone, but writes a copy of it', async () => {
    const path = media('v23.mp3');
    chmodSync(path, 0o444);
    chmodSync(dirname(path), 0o777);
    const old = readFileSync(path);
    // Root may write anything, so the command gives up its rights once it has loaded.
    const script = `
      const { embedChapters } = await import(process.argv[1]);
      if (process.getuid() === 0) process.setuid(65534);
      const [path, list] = [process.argv[2], ${JSON.stringify(TWO)}];
      await embedChapters(path, list).catch(({ message }) => console.log(message));
      await embedChapters(path, list, { output: path + '.mp3' });`;
    const library = new URL('../../dist/media/embed.js', import.meta.url).href;
    expect(run(process.execPath, '--input-type=module', '-e', script, library, path)).toContain(
      'permission is denied',
    );
    expect(readFileSync(path).equals(old)).toBe(true);
    expect(pairs(await readChapters(`${path}.mp3`))).toEqual(pairs(TWO));
  });

  it('follows a symbolic link and keeps permissions', async () => {
    const [path, link] = [media('v23.mp3'), join(scratchFolder(), 'link.mp3')];
    chmodSync(path, 0o640);
    symlinkSync(path, link);
    await embedChapters(link, TWO);
    expect([lstatSync(link).isSymbolicLink(), statSync(path).mode & 0o777]).toEqual([true, 0o640]);
    expect((await readChapters(path)).chapters).toHaveLength(2);
  });

  it.each([
    [listOf(['A', 'B'], 60), 'starts at 01:00, but'],
    [
      {
        chapters: [
          { start: 1, title: 'A' },
          { start: 1, title: 'B' },
        ],
      },
      'Two chapters',
    ],
    [{ ...TWO, untimed: true }, 'no times'],
  ])("refuses a list that can't be right (%#)", async (list, cause) => {
    await expect(embedChapters(media('a.flac'), list)).rejects.toThrow(cause);
  });

  it.each([
    ['a.mka', '-f lavfi -i sine=d=12 -c:a mp2', "can't take chapters"],
    ['pieces.m4a', '-f lavfi -i sine=d=12:r=8000 -movflags frag_keyframe+empty_moov', 'fragmented'],
  ])('refuses %s before any slow work', async (name, recipe, cause) => {
    await expect(checkEmbedding(media(name, recipe))).rejects.toThrow(cause);
  });

  it('does not pretend to convert', async () => {
    await expect(checkEmbedding(media('bare.mp3'), { output: 'copy.m4a' })).rejects.toThrow(
      "doesn't convert",
    );
  });

  it.each(['embed', 'split'])('loses nothing when `segue %s` runs out of room', (name) => {
    const [path, chapters] = [media('a.flac'), join(scratchFolder(), 'chapters.txt')];
    writeFileSync(chapters, '00:00 One\n');
    const old = readFileSync(path);
    const args = [command, name, path, chapters, ...(name === 'split' ? ['--out-dir', dirname(path)] : [])];
    const { status, stderr } = spawnSync('sh', [
      '-c',
      'ulimit -f 20; exec "$@"',
      'sh',
      process.execPath,
      ...args,
    ]);
    expect([status, String(stderr)]).toEqual([1, expect.stringMatching(/^Can't write .*\n$/)]);
    expect([readdirSync(dirname(path)), readFileSync(path).equals(old)]).toEqual([['a.flac'], true]);
  });

  it('leaves nothing behind when it is stopped', async () => {
    const path = media('a.opus');
    await expect(embedChapters(path, TWO, { signal: AbortSignal.abort() })).rejects.toThrow('aborted');
    expect(readdirSync(dirname(path))).toEqual(['a.opus']);
  });

  it('leaves the old file or the new one when it is killed', async () => {
    const [path, chapters] = [media('a.flac'), join(scratchFolder(), 'chapters.txt')];
    writeFileSync(chapters, '00:00 One\n00:05 Two\n');
    truncateSync(path, 2 ** 26);
    appendFileSync(path, 'the end');
    const old = readFileSync(path);
    await embedChapters(path, TWO, { output: `${chapters}.flac` });
    const child = spawn(process.execPath, [command, 'embed', path, chapters]);
    const watcher = watch(dirname(path), (_, name) => name.endsWith('.tmp') && child.kill('SIGKILL'));
    await once(child, 'exit');
    watcher.close();
    expect([old, readFileSync(`${chapters}.flac`)].some((bytes) => bytes.equals(readFileSync(path)))).toBe(
      true,
    );
  });

  it("has `segue embed` replace generated chapters, but a person's or another file only with --force", async () => {
    const [path, other, folder] = [media('v23.mp3'), media('bare.mp3'), scratchFolder()];
    const [chapters, copy] = [join(folder, 'chapters.txt'), join(folder, 'copy.mp3')];
    const done = { code: 0, stdout: '', stderr: '' };
    const refused = (cause) => ({ code: 1, stderr: expect.stringMatching(`${cause}.*add --force`) });
    await embedChapters(path, { ...THREE, generated: true });
    writeFileSync(chapters, '00:00 One\n00:05 Two\n');
    expect(await segue(['embed', path, chapters])).toEqual(done);

    const old = readFileSync(path);
    writeFileSync(chapters, '00:00 New\n');
    expect(await segue(['embed', path, chapters])).toMatchObject(refused('"One", "Two"'));
    expect(await segue(['embed', path, chapters, '-o', path])).toMatchObject(refused('"One", "Two"'));
    expect(await segue(['embed', path, chapters, '-o', other])).toMatchObject(refused('already exists'));
    expect(await segue(['embed', path, chapters, '-o', copy])).toEqual(done);
    expect(readFileSync(path).equals(old)).toBe(true);
    expect(await segue(['embed', path, chapters, '--force'])).toEqual(done);
    for (const file of [path, copy]) expect(pairs(await readChapters(file))).toEqual([[0, 'New']]);
  });
});
