import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readChapters } from '../../src/chapters/files.ts';
import { embedChapters } from '../../src/media/embed.ts';
import { splitMedia } from '../../src/media/split.ts';
import { listOf, pairs } from '../chapters/support.ts';
import { decodeAll } from '../support/audio.ts';
import { scratchFolder } from '../support/cli.ts';
import { lacksTools, media, probe } from './support.ts';

const THREE = listOf(['Über', 'Two', '第三'], 3.333);
const TEN_O_CLOCK = 10 * 3600 * 192_000;
const BROADCAST = `-f wav -write_bext 1 -metadata time_reference=${TEN_O_CLOCK} -metadata originator=Studio -metadata artist=Ann`;
const KINDS = {
  '24-bit.bwf': '-ar 48000 -ac 2 -c:a pcm_s24le',
  'odd-size.wav': '-ar 11025 -c:a pcm_u8 -af atrim=end_sample=10001,apad=whole_len=132301',
  'float.rf64': '-ar 44100 -c:a pcm_f32le -rf64 always',
  'layer-2.wav': '-ar 48000 -c:a mp2 -b:a 192k',
};
const broadcast = (name) =>
  media(name, `-f lavfi -i anoisesrc=d=12:r=11025:seed=1 ${KINDS[name]} ${BROADCAST}`);

const numbers = (...values) => Buffer.from(Uint32Array.from(values).buffer);
function chunk(id, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from(id), numbers(body.length), body, Buffer.alloc(body.length % 2)]);
}

/** Changes a file's bytes. */
function rewritten(path, change) {
  const bytes = readFileSync(path);
  writeFileSync(path, change(bytes) ?? bytes);
  return path;
}

function withChunks(path, ...chunks) {
  return rewritten(path, (bytes) => {
    const longer = Buffer.concat([bytes, ...chunks]);
    longer.writeUInt32LE(longer.length - 8, 4);
    return longer;
  });
}

describe.skipIf(lacksTools).each(Object.keys(KINDS))('%s', (name) => {
  it('gains cue points that ffprobe reads, and changes in nothing else but its size', async () => {
    const path = broadcast(name);
    const before = readFileSync(path);
    await embedChapters(path, THREE);
    const after = readFileSync(path);
    const sizeAt = name.endsWith('.rf64') ? 20 : 4;
    expect(after.readUInt32LE(sizeAt)).toBe(after.length - 8);
    before.copy(after, sizeAt, sizeAt, sizeAt + 4);
    expect(after.subarray(0, before.length).equals(before)).toBe(true);
    expect(probe(path).chapters).toEqual(
      pairs(THREE).map(([start, title]) => [expect.closeTo(start, 3), title]),
    );
    expect(pairs(await readChapters(path))).toEqual(pairs(THREE));
  });

  it('is split into parts that keep `bext`, each with its own time reference', async () => {
    const path = broadcast(name);
    await embedChapters(path, THREE);
    const paths = await splitMedia(path, THREE, scratchFolder());
    const rate = Number(KINDS[name].split(' ')[1]);
    for (const [index, { format, chapters }] of paths.map(probe).entries()) {
      const { start, title } = THREE.chapters[index];
      expect(format.tags).toMatchObject({
        title,
        encoded_by: 'Studio',
        artist: 'Ann',
        track: `${index + 1}/3`,
      });
      // MPEG audio is cut between frames.
      const slack = name === 'layer-2.wav' ? 576 : 0.5;
      expect(Math.abs(format.tags.time_reference - TEN_O_CLOCK - start * rate)).toBeLessThanOrEqual(slack);
      expect(chapters).toEqual([]);
    }
    const lengths = await Promise.all(
      [path, ...paths].map(async (file) => (await decodeAll(file, { sampleRate: rate })).length),
    );
    expect(lengths[1] + lengths[2] + lengths[3]).toBe(lengths[0]);
  });
});

describe.skipIf(lacksTools)('WAV', () => {
  it("reads an editor's markers, and keeps their notes", async () => {
    const point = (id, sample) => Buffer.concat([numbers(id, 0), Buffer.from('data'), numbers(0, 0, sample)]);
    const path = withChunks(
      media('a.wav'),
      chunk('LIST', 'adtl', chunk('note', numbers(7), 'Check this\0'), chunk('labl', numbers(7), 'News\0')),
      chunk('cue ', numbers(2), point(7, 80_000), point(3, 0)),
    );
    expect(pairs(await readChapters(path))).toEqual([
      [0, ''],
      [5, 'News'],
    ]);
    await expect(embedChapters(path, THREE)).rejects.toMatchObject({ code: 'exists' });
    await embedChapters(path, listOf(['A', 'B', 'News'], 4), { force: true });
    expect(readFileSync(path).includes(chunk('note', numbers(3), 'Check this\0'))).toBe(true);
    expect(probe(path).chapters).toEqual([
      [0, 'A'],
      [4, 'B'],
      [8, 'News'],
    ]);
  });

  it('reads the chapters of an ID3 chunk, and leaves none of them stale', async () => {
    const mp3 = media('v23.mp3');
    await embedChapters(mp3, listOf(['Old', 'Older'], 5));
    const path = withChunks(media('a.wav'), chunk('id3 ', readFileSync(mp3).subarray(0, 2000)));
    expect(pairs(await readChapters(path))).toEqual([
      [0, 'Old'],
      [5, 'Older'],
    ]);
    await embedChapters(path, listOf(['New']), { force: true });
    expect(probe(path).chapters).toEqual([[0, 'New']]);
  });

  it("moves iXML's copy of the time reference too", async () => {
    const times = (low, high) =>
      `<BWF_TIME_REFERENCE_LOW>${low}</BWF_TIME_REFERENCE_LOW><BWF_TIME_REFERENCE_HIGH>${high}</BWF_TIME_REFERENCE_HIGH>`;
    const path = withChunks(media('a.wav'), chunk('iXML', times(2 ** 32 - 1, 0)));
    const [, second] = await splitMedia(path, listOf(['A', 'B'], 1), scratchFolder());
    expect(readFileSync(second, 'latin1')).toContain(times(15_999, 1));
  });

  it.each([0, 44, 32_000, 1e9, 2e9, 2e9 - 36, 0x3fffffff, 0x7ffff000, 0x7fffffff, 0x80000000, 0xffffffff])(
    'is read to its end, and takes chapters, with %i left as its size',
    async (size) => {
      const path = rewritten(media('a.wav'), (bytes) => {
        const at = bytes.indexOf('data') + 4;
        bytes.writeUInt32LE(size, at);
        bytes.writeUInt32LE(Math.min(size + at - 4, 0xffffffff), 4);
      });
      expect((await decodeAll(path)).length).toBe(12 * 16_000);
      await embedChapters(path, listOf(['A', 'B'], 5));
      expect(probe(path)).toMatchObject({
        chapters: [
          [0, 'A'],
          [5, 'B'],
        ],
        format: { duration: '12.000000' },
      });
    },
  );

  it.each([
    ['a.rf64', undefined, (bytes) => void bytes.fill(0, 20, 44)],
    [
      'a.aiff',
      '-f lavfi -i sine=d=12:r=16000',
      (bytes) => void bytes.writeUInt32BE(8, bytes.indexOf('SSND') + 4),
    ],
  ])('is like %s in that', async (name, recipe, unfinish) => {
    expect((await decodeAll(rewritten(media(name, recipe), unfinish))).length).toBe(12 * 16_000);
  });

  it('takes no chapters when it is cut short', async () => {
    const path = rewritten(media('a.wav'), (bytes) => bytes.subarray(0, -1000));
    await expect(embedChapters(path, THREE)).rejects.toThrow('cut short');
  });
});
