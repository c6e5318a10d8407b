import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parseFile } from 'music-metadata';
import { describe, expect, it } from 'vitest';
import { SegueError } from '../../src/core/errors.ts';
import { embedChapters } from '../../src/media/embed.ts';
import { splitMedia } from '../../src/media/split.ts';
import { listOf } from '../chapters/support.ts';
import { scratchFolder, segue } from '../support/cli.ts';
import { missing } from '../support/programs.ts';
import { lacksTools, media, probe, run } from './support.ts';

const THREE = listOf(['Один', 'Two', 'Three'], 4);
const sound = ({ packets }) =>
  packets.filter(({ codec_type }) => codec_type === 'audio').map(({ data_hash }) => data_hash);

describe.skipIf(lacksTools)('splitting', () => {
  it.each(['v23.mp3', 'index-last.m4a', 'a.opus', 'a.ogg'])(
    'shares the packets of %s among tagged parts',
    async (name) => {
      const path = media(name);
      await embedChapters(path, THREE);
      const paths = await splitMedia(path, THREE, scratchFolder());
      const parts = paths.map(probe);
      expect(parts.flatMap(sound)).toEqual(sound(probe(path)));
      for (const { chapters, format } of parts) {
        expect(chapters).toEqual([]);
        expect(Math.abs(format.duration - 4)).toBeLessThan(0.2);
      }
      const [{ common }, whole] = [await parseFile(paths[0]), await parseFile(path)];
      expect(common).toMatchObject({
        title: 'Один',
        album: 'Episode',
        artist: 'Ann',
        track: { no: 1, of: 3 },
      });
      expect(common.picture?.[0].data).toEqual(whole.common.picture?.[0].data);
    },
  );

  it.each(['-ar 44100 -ac 2', '-ar 44100', '-ar 22050 -ac 2', '-ar 8000'])(
    'gives parts of a variable-rate MP3 (%s) a header that times them',
    async (format) => {
      const noise = `-f lavfi -i anoisesrc=d=9:seed=1 -af adelay=3000 ${format} -q:a 4 -id3v2_version 0`;
      const path = media(`vbr${format.replace(/\W/g, '')}.mp3`, noise);
      const paths = await splitMedia(path, THREE, scratchFolder());
      const parts = paths.map(probe);
      expect(parts.flatMap(sound)).toEqual(sound(probe(path)));
      expect(Math.abs(parts[0].format.duration - 4)).toBeLessThan(0.1);
      expect(run('mutagen-inspect', paths[0])).toMatch(/, (3\.9|4\.0)\d seconds/);
      expect(parts[0].format.tags).toMatchObject({
        title: 'Один',
        album: basename(path, '.mp3'),
        track: '1/3',
      });
    },
  );

  it('takes back its parts when one fails, so that it can run again', async () => {
    const [path, folder] = [media('bare.mp3'), scratchFolder()];
    const signal = {
      throwIfAborted() {
        if (readdirSync(folder).includes('01 Один.mp3')) throw new SegueError('file', 'The disk is full.');
      },
    };
    await expect(splitMedia(path, THREE, folder, { signal })).rejects.toThrow('full');
    expect(readdirSync(folder)).toEqual([]);
  });

  it.skipIf(missing('flac'))('gives FLAC parts that start at zero and hold the same sound', async () => {
    const path = media('a.flac');
    const paths = await splitMedia(path, THREE, scratchFolder());
    const decode = (file) => {
      run(
        'flac',
        '--totally-silent',
        '-d',
        '--force-raw-format',
        '--endian=little',
        '--sign=signed',
        '-o',
        `${file}.raw`,
        file,
      );
      return readFileSync(`${file}.raw`);
    };
    expect(Buffer.concat(paths.map(decode)).equals(decode(path))).toBe(true);
    expect(sound({ packets: probe(paths[2]).packets.filter(({ pts }) => pts === 0) })).toHaveLength(1);
  });

  it('keeps the picture of a video', async () => {
    const path = media(
      'h264.mp4',
      '-f lavfi -i sine=d=12:r=16000 -f lavfi -i testsrc=d=12:s=32x32:r=5 -preset ultrafast -g 5',
    );
    await embedChapters(path, THREE);
    const { streams, format } = probe((await splitMedia(path, THREE, scratchFolder()))[1]);
    expect(streams.map(({ codec_type }) => codec_type).sort()).toEqual(['audio', 'video']);
    expect(Number(format.duration)).toBeCloseTo(4, 0);
  });

  it('makes safe names of any title', async () => {
    const folder = scratchFolder();
    const paths = await splitMedia(
      media('bare.mp3'),
      listOf(['../../up', 'a:b*?"c\\', '', '語'.repeat(200), 'CON.', 'CON.'], 2),
      folder,
    );
    expect(readdirSync(folder)).toEqual(paths.map((path) => basename(path)));
    for (const name of readdirSync(folder)) expect(name).toMatch(/^0\d[^/\\:*?"<>|]*\.mp3$/);
  });

  it('writes nothing while one of the names is taken, unless forced', async () => {
    const [path, folder] = [media('bare.mp3'), scratchFolder()];
    await embedChapters(path, THREE);
    writeFileSync(join(folder, '03 Three.mp3'), 'mine');
    expect(await segue(['split', path, '--out-dir', folder])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('03 Three.mp3 already exists'),
    });
    expect(readdirSync(folder)).toEqual(['03 Three.mp3']);
    expect(
      (await segue(['split', path, '--out-dir', folder, '--force'])).stdout.trim().split('\n'),
    ).toHaveLength(3);
  });

  it('says when the opening is in no part', async () => {
    const warnings = [];
    const onWarning = ({ message }) => warnings.push(message);
    await splitMedia(media('bare.mp3'), { chapters: THREE.chapters.slice(1) }, scratchFolder(), {
      onWarning,
    });
    expect(warnings).toEqual([expect.stringContaining('starts at 00:04')]);
  });

  it('names a file that is no media', async () => {
    const path = join(scratchFolder(), 'notes.mp3');
    writeFileSync(path, 'Not audio.');
    await expect(splitMedia(path, THREE, dirname(path))).rejects.toMatchObject({
      code: 'input',
      message: expect.stringContaining(path),
    });
  });
});
