import {
  appendFileSync,
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  watch,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { getAttr, setAttr } from 'fs-native-extensions';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readChapters } from '../../src/chapters/files.ts';
import { writeFileAtomic } from '../../src/files/atomic.ts';
import { digestAudio } from '../../src/media/digest.ts';
import { embedChapters } from '../../src/media/embed.ts';
import { splitMedia } from '../../src/media/split.ts';
import { listOf, pairs } from '../chapters/support.ts';
import { scratchFolder, segue } from '../support/cli.ts';
import { inspect, lacksTools, media, PNG, probe, run } from './support.ts';

/** Renaming obeys Windows's rule here: not over a file that this process has open. */
vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof import('node:fs/promises')>();
  const target = (fd) => real.readlink(`/proc/self/fd/${fd}`).catch(() => '');
  const rename = async (from, to) => {
    const open = await Promise.all((await real.readdir('/proc/self/fd').catch(() => [])).map(target));
    if (open.includes(to)) throw Object.assign(new Error('in use'), { code: 'EPERM' });
    return real.rename(from, to);
  };
  return { ...real, rename };
});

const TWO = { ...listOf(['One', 'Two'], 5), generated: true };
const force = { force: true };
const codes = ({ warnings }) => warnings.map(({ code }) => code);

/** Edits a file's tags with the Python that runs mutagen. */
function tag(path, script) {
  const python = readFileSync(run('which', 'mutagen-inspect').trim(), 'utf8').match(/^#!\s*(.*)/)[1];
  const program = `import sys, mutagen\nfrom mutagen.id3 import TIT2, TIT3, WXXX\nf = mutagen.File(sys.argv[1])\n${script}`;
  run('env', ...python.split(' '), '-c', program, path);
}

describe.skipIf(lacksTools)("what a tagger adds to Segue's chapters", () => {
  const describeSecond = (version) =>
    `f['CHAP:chp1'].sub_frames.add(TIT3(encoding=1, text='${'Mine. '.repeat(30)}'))\nf.save(v2_version=${version})`;

  it.each([
    ['v23.mp3', describeSecond(3), /TIT2=Later\n\s+TIT3=Mine/],
    ['v24.mp3', describeSecond(4), /TIT2=Later\n.*TIT3=Mine/s],
    [
      'v23.mp3',
      "f.tags.getall('CTOC')[0].sub_frames.add(TIT2(encoding=0, text='Mine'))\nf.save(v2_version=3)",
      /CTOC=.*\n\s+TIT2=Mine/,
    ],
    ['a.opus', "f['CHAPTER002DESCRIPTION'] = 'Mine'\nf.save()", /CHAPTER003DESCRIPTION=Mine/],
    ['a.flac', "f['chapter002_image'] = 'Mine'\nf.save()", /CHAPTER003_image=Mine/],
  ])(
    "counts as a person's edit in %s, and follows its chapter through rewrites (%#)",
    async (name, edit, kept) => {
      const path = media(name);
      await embedChapters(path, TWO);
      tag(path, edit);
      expect((await readChapters(path)).generated).toBeUndefined();
      const moved = { ...listOf(['One', 'New', 'Later'], 3), generated: true };
      for (const _ of [1, 2]) {
        await expect(embedChapters(path, moved)).rejects.toMatchObject({ code: 'exists' });
        expect(codes(await embedChapters(path, moved, force))).toEqual([]);
        expect(inspect(path).join('\n')).toMatch(kept);
        expect(probe(path).chapters).toEqual(pairs(moved));
      }
    },
  );

  it("includes a link's caption and further links, which go only with the link", async () => {
    const path = media('v23.mp3');
    await embedChapters(path, TWO);
    const add = (name) =>
      `f['CHAP:chp1'].sub_frames.add(WXXX(encoding=0, desc='Caption ${name}', url='https://${name}.example'))\n`;
    tag(path, `${add('a')}${add('b')}f.save(v2_version=3)`);
    const captions = () =>
      readFileSync(path, 'latin1')
        .match(/Caption ./g)
        ?.sort();
    await embedChapters(path, await readChapters(path), force);
    expect(captions()).toEqual(['Caption a', 'Caption b']);
    await embedChapters(path, TWO, force);
    expect(captions()).toBeUndefined();
  });

  it('is named when no chapter is left for it', async () => {
    const path = media('v23.mp3');
    await embedChapters(path, TWO);
    tag(path, describeSecond(3));
    const { warnings } = await embedChapters(path, { chapters: [] }, force);
    expect(warnings).toEqual([{ code: 'fields-dropped', message: expect.stringContaining('"Two"') }]);
  });
});

describe.skipIf(lacksTools)('two writers at once', () => {
  it('take turns, so that one of two lists is refused', async () => {
    const [path, folder] = [media('bare.mp3'), scratchFolder()];
    appendFileSync(path, Buffer.alloc(2 ** 24));
    const titles = ['A', 'B', 'C'];
    const runs = await Promise.all(
      titles.map((title) => {
        writeFileSync(join(folder, title), `00:00 ${title}\n`);
        return segue(['embed', path, join(folder, title)]);
      }),
    );
    const winners = titles.filter((_, index) => runs[index].code === 0);
    expect(pairs(await readChapters(path))).toEqual(winners.map((title) => [0, title]));
    expect(readdirSync(dirname(path))).toEqual(['bare.mp3']);
  });

  it.each([
    ['a copy', (path, folder) => embedChapters(path, TWO, { output: join(folder, 'copy.mp3') })],
    ['parts', (path, folder) => splitMedia(path, TWO, folder)],
  ])('of %s take turns within a process', async (_, write) => {
    const [path, folder] = [media('bare.mp3'), scratchFolder()];
    const results = await Promise.allSettled([write(path, folder), write(path, folder)]);
    expect(results.map(({ reason }) => reason?.code).sort()).toEqual(['exists', undefined]);
  });

  it("leave another program's change in place", async () => {
    const path = media('bare.mp3');
    const watcher = watch(
      dirname(path),
      (_, name) => name.endsWith('.tmp') && appendFileSync(path, 'theirs'),
    );
    onTestFinished(() => watcher.close());
    await expect(embedChapters(path, TWO)).rejects.toThrow('Another program changed');
    expect((await readChapters(path)).chapters).toEqual([]);
  });
});

it.skipIf(lacksTools).each([
  ['embedding', (path) => embedChapters(path, TWO)],
  ['any other rewrite', (path) => writeFileAtomic(path, 'new')],
])('extended attributes survive %s', async (_, rewrite) => {
  const path = media('a.flac');
  const values = {
    'user.xdg.tags': Buffer.from('master'),
    'user.checksum': Buffer.of(0, 255),
    'user.empty': Buffer.of(),
  };
  const before = openSync(path, 'r+');
  for (const [name, value] of Object.entries(values)) await setAttr(before, name, value);
  closeSync(before);
  await rewrite(path);
  const after = openSync(path, 'r');
  for (const [name, value] of Object.entries(values)) expect(await getAttr(after, name)).toEqual(value);
  closeSync(after);
});

describe.skipIf(lacksTools)('what a chapter has besides its title', () => {
  const image = `data:image/png;base64,${PNG.toString('base64')}`;
  const chapters = [
    { start: 0, end: 2, title: 'Link', url: 'https://example.org/a', summary: 'Über uns.' },
    { start: 2.5, end: 3, title: 'Hidden', hidden: true },
    { start: 4, title: 'Advert', kind: 'advert', image },
    { start: 8, title: 'Plain' },
  ];

  it.each([
    ['v23.mp3', []],
    ['v24.mp3', []],
    ['index-last.m4a', ['ends', 'hidden']],
    ['index-first.m4b', ['ends', 'hidden']],
    ['a.opus', ['pictures', 'ends', 'hidden']],
    ['a.flac', ['pictures', 'ends', 'hidden']],
    ['a.wav', ['links', 'pictures', 'ends', 'hidden']],
  ])('is stored in %s, or named in a warning: %j', async (name, lost) => {
    const path = media(name);
    const [digest, { packets }] = [await digestAudio(path, {}), probe(path)];
    const result = await embedChapters(path, { chapters, generated: true });
    expect(codes(result)).toEqual(lost.map((what) => `${what}-dropped`));

    const found = await readChapters(path);
    const [link, advert, plain] = found.chapters.filter(({ hidden }) => !hidden);
    expect([found.generated, link.summary, advert.kind, plain.image]).toEqual([
      true,
      'Über uns.',
      'advert',
      undefined,
    ]);
    expect(link.url).toBe(lost.includes('links') ? undefined : chapters[0].url);
    expect(advert.image).toBe(lost.includes('pictures') ? undefined : image);
    expect(probe(path).chapters).toEqual(pairs(found));
    expect(probe(path).packets).toEqual(expect.arrayContaining(packets));
    expect(await digestAudio(path, {})).toBe(digest);

    const once = readFileSync(path);
    await embedChapters(path, { chapters, generated: true });
    expect(readFileSync(path).equals(once)).toBe(true);
  });

  it("shows ffmpeg an M4A's chapter pictures, which move with their chapters and don't stop a split", async () => {
    const [path, direct] = [media('index-first.m4b'), media('index-first.m4b')];
    const jpeg = readFileSync(media('red.jpg', '-f lavfi -i color=red:s=48x32 -frames:v 1'));
    const list = (start) => ({
      chapters: [0, start].map((time) => ({
        start: time,
        title: 'A',
        image: `data:image/jpeg;base64,${jpeg.toString('base64')}`,
      })),
    });
    await embedChapters(path, list(3));
    for (const file of [path, direct]) await embedChapters(file, list(6), force);
    expect(readFileSync(path).equals(readFileSync(direct))).toBe(true);
    const entries = 'stream=codec_name,width,height,nb_frames:stream_disposition=timed_thumbnails';
    expect(run('ffprobe', '-v', 'error', '-show_entries', entries, '-of', 'csv', path)).toContain(
      'mjpeg,48,32,2,1',
    );
    expect(await splitMedia(path, list(6), scratchFolder())).toHaveLength(2);
  });

  it('names a linked picture and a long link, which MP4 has no room for', async () => {
    const list = {
      chapters: [
        {
          start: 0,
          title: 'Far',
          image: 'https://example.org/a.png',
          url: `https://example.org/${'x'.repeat(250)}`,
        },
      ],
    };
    expect(codes(await embedChapters(media('index-last.m4a'), list))).toEqual([
      'links-dropped',
      'pictures-dropped',
    ]);
  });
});

it.skipIf(lacksTools).each([
  ['-q:a 4', ['variable-bitrate']],
  ['-q:a 4 -write_xing 0', ['variable-bitrate']],
  ['-b:a 64k -abr 1', ['variable-bitrate']],
  ['-b:a 64k', []],
])('an MP3 encoded with %s draws the warnings %j', async (options, expected) => {
  const path = media(
    `rate${options.replace(/\W/g, '')}.mp3`,
    `-f lavfi -i anoisesrc=d=9:r=44100 -af adelay=3000 ${options}`,
  );
  expect(codes(await embedChapters(path, TWO))).toEqual(expected);
});
