import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { decodeAudio, estimateDuration } from '../../src/audio/decode.ts';
import { Random } from '../../src/core/random.ts';
import { dot } from '../../src/nn/tensor.ts';
import { decodeAll, example, ffmpeg } from '../support/audio.ts';
import { root } from '../support/cli.ts';
import { missing } from '../support/programs.ts';

const RATE = 16_000;
const SECONDS = 5;
const VIDEO = '-f lavfi -i color=size=32x32:rate=5:duration=5';

const folder = mkdtempSync(join(tmpdir(), 'segue-test-'));
afterAll(() => rmSync(folder, { recursive: true }));
const source = join(folder, 'source.wav');
let speech: Float32Array;

const encode = (name: string, options = '') => ffmpeg(source, options, join(folder, name));

function save(name: string, ...parts: (Uint8Array | string)[]) {
  writeFileSync(join(folder, name), Buffer.concat(parts.map((part) => Buffer.from(part))));
  return join(folder, name);
}

/** How well the speech's second second is matched, within `slack` seconds of where it should be. */
function likeness(samples: Float32Array, offset = 0, slack = 0.002) {
  const wanted = speech.subarray(RATE, RATE * 1.25);
  let best = 0;
  for (let lag = -slack * RATE; lag <= slack * RATE; lag++) {
    const found = samples.subarray(Math.round((1 + offset) * RATE + lag)).subarray(0, wanted.length);
    best = Math.max(
      best,
      Math.abs(dot(wanted, found)) / Math.sqrt(dot(wanted, wanted) * dot(found, found)) || 0,
    );
  }
  return best;
}

describe.skipIf(missing('ffmpeg'))('decodeAudio', () => {
  beforeAll(() => {
    ffmpeg(example('mp3'), `-t ${SECONDS} -ar 48000`, source);
    const raw = ffmpeg(source, `-ar ${RATE} -f f32le`, join(folder, 'source.raw'));
    speech = new Float32Array(new Uint8Array(readFileSync(raw)).buffer);
  });

  // The last figure allows for formats that don't record their encoder's delay, which players keep too.
  test.each([
    ['stereo.mp3', '-ar 44100 -ac 2'],
    ['8kHz.mp3', '-ar 8000'],
    ['layer2.mp2', '', 0.015],
    ['plain.m4a', '-ar 44100'],
    ['22kHz.m4a', '-ar 22050'],
    ['lossless.m4a', '-c:a alac'],
    ['fragments.m4a', '-movflags frag_keyframe+empty_moov', 0.025],
    ['video.mp4', `${VIDEO} -c:v mpeg4`],
    ['adts.aac', '', 0.025],
    ['vorbis.ogg', '-c:a libvorbis -ar 44100'],
    ['opus.opus', ''],
    ['flac.oga', '-c:a flac'],
    ['native.flac', '-ar 96000'],
    ['opus.webm', ''],
    ['vorbis.webm', '-c:a libvorbis', 0.005],
    ['8bit.wav', '-c:a pcm_u8 -ar 11025'],
    ['float.wav', '-c:a pcm_f32le -ar 47999'],
    ['mu-law.wav', '-c:a pcm_mulaw -ar 8000'],
    ['a-law.wav', '-c:a pcm_alaw -ar 8000'],
    ['rf64.wav', '-c:a pcm_s24le -rf64 always -write_bext 1'],
    ['layer2.wav', '-c:a mp2 -write_bext 1', 0.015],
    ['24bit.aiff', '-c:a pcm_s24be'],
    ['eight.wav', '-ac 8'],
    ['eight.opus', '-ac 8 -mapping_family 1'],
    ['right-only.wav', '-af pan=stereo|c1=c0'],
    ['inverted.wav', '-af pan=stereo|c0=c0|c1=-1*c0'],
  ])('%s gives the speech at its time', async (name, options, slack = 0.002) => {
    const samples = await decodeAll(encode(name, options));
    expect(samples.length / RATE).toBeCloseTo(SECONDS, 1);
    expect(likeness(samples, 0, slack)).toBeGreaterThan(0.9);
  });

  test('keeps the level, and takes any rate', async () => {
    const samples = await decodeAll(source);
    expect(dot(samples, samples) / dot(speech, speech)).toBeCloseTo(1, 1);
    expect(await decodeAll(source, { sampleRate: 22_050 })).toHaveLength(SECONDS * 22_050);
  });

  test("applies the gain in an Opus file's header", async () => {
    const plain = encode('level.opus');
    const bytes = readFileSync(plain);
    bytes.writeInt16LE(-6 * 256, bytes.indexOf('OpusHead') + 16);
    const [before, after] = [await decodeAll(plain), await decodeAll(save('quieter.opus', bytes))];
    expect(10 * Math.log10(dot(after, after) / dot(before, before))).toBeCloseTo(-6);
  });

  test.each([
    ['rate.mp3', '-ar 44100 -ac 2', '-ar 22050'],
    ['channels.mp3', '-ar 44100', '-ar 44100 -ac 2'],
    ['chain.ogg', '-c:a libopus', '-c:a libvorbis -ar 22050 -ac 2'],
  ])('follows a change of format in %s', async (name, first, second) => {
    const parts = [first, second, first].map((options) => readFileSync(encode(name, options)));
    const samples = await decodeAll(save(name, ...parts));
    expect(Math.abs(samples.length / RATE - 3 * SECONDS)).toBeLessThan(0.15);
    for (const part of [0, 1, 2]) expect(likeness(samples, part * SECONDS, 0.125)).toBeGreaterThan(0.9);
  });

  test('an MP3 gives the same samples on several threads, even if it was joined from others', async () => {
    const [stereo, varying, narrow] = [
      '-ar 44100 -ac 2 -b:a 320k',
      '-ar 44100 -q:a 2',
      '-ar 22050 -b:a 160k',
    ].map((options, index) =>
      readFileSync(
        ffmpeg(example('mp3'), `-t 35 -compression_level 9 ${options}`, join(folder, `${index}.mp3`)),
      ),
    );
    for (const path of [save('whole.mp3', stereo), save('joined.mp3', varying, stereo, narrow)]) {
      const [one, several] = [await decodeAll(path), await decodeAll(path, { cores: 6 })];
      expect(several).toHaveLength(one.length);
      expect(several.findIndex((sample, at) => sample !== one[at])).toBe(-1);
    }
  });

  test('sound that starts after the picture, or after a gap, keeps its time', async () => {
    const late = ffmpeg(undefined, `${VIDEO} -itsoffset 2 -i ${source} -c:v mpeg4`, join(folder, 'late.mp4'));
    expect(likeness(await decodeAll(late), 2, 0.025)).toBeGreaterThan(0.9);
    const gap = encode('gap.webm', '-af asetpts=PTS+gt(T\\,0.5)*3/TB');
    expect(likeness(await decodeAll(gap), 3, 0.025)).toBeGreaterThan(0.9);
  });

  test('counts the samples of a variable-rate MP3 that has no header', async () => {
    const noise =
      '-f lavfi -i anoisesrc=duration=40 -af adelay=20000 -q:a 2 -compression_level 9 -write_xing 0';
    const path = ffmpeg(undefined, noise, join(folder, 'vbr.mp3'));
    expect(await estimateDuration(path)).toBeGreaterThan(100);
    expect((await decodeAll(path)).length / RATE).toBeCloseTo(60, 0);
  });

  test('goes by content, whatever the name', async () => {
    const path = join(folder, 'http: épisode #1 ?%20 第一.mp3');
    copyFileSync(encode('named.m4a'), path);
    expect(likeness(await decodeAll(path))).toBeGreaterThan(0.9);
  });

  test('reads an MP3 after padding, and a WAV that was written to a pipe', async () => {
    const bare = readFileSync(encode('bare.mp3', '-id3v2_version 0'));
    const piped = execFileSync('ffmpeg', ['-v', 'error', '-i', source, '-f', 'wav', '-']);
    for (const path of [save('padded.mp3', new Uint8Array(5000), bare), save('piped.wav', piped)]) {
      expect(likeness(await decodeAll(path))).toBeGreaterThan(0.9);
    }
  });

  test.each([
    ['cut.mp3', ''],
    ['cut.wav', ''],
    ['cut-rf64.wav', '-rf64 always'],
    ['cut.m4a', ''],
    ['cut-faststart.m4a', '-movflags faststart'],
    ['cut.flac', ''],
    ['cut.opus', ''],
    ['cut.webm', ''],
  ])('refuses half of %s', async (name, options) => {
    const path = encode(name, options);
    truncateSync(path, readFileSync(path).length >> 1);
    await expect(decodeAll(path).then(({ length }) => length)).rejects.toMatchObject({
      code: 'input',
      message: expect.stringMatching(new RegExp(`${name} .*cut short`)),
    });
  });

  test('names what is wrong with files that hold no audio', async () => {
    const random = new Random(1);
    const noise = Uint8Array.from({ length: 500_000 }, () => random.below(256));
    const cases: [string, RegExp][] = [
      [join(folder, 'absent.mp3'), /no such file/],
      [folder, /is a folder/],
      [save('empty.mp3'), /is empty/],
      [save('page.mp3', '<!doctype html><title>Not found</title>'), /is not audio/],
      [save('noise.mp3', noise), /is not audio/],
      [save('list.mp3', '#EXTM3U\n#EXT-X-TARGETDURATION:5\n#EXTINF:5,\nsource.wav\n'), /is not audio/],
      [ffmpeg(undefined, `${VIDEO} -c:v mpeg4`, join(folder, 'mute.mp4')), /video but no audio/],
      [encode('dolby.mp4', '-c:a ac3'), /ac3 audio/],
    ];
    for (const [path, message] of cases) {
      await expect(decodeAll(path)).rejects.toMatchObject({
        name: 'SegueError',
        message: expect.stringMatching(message),
      });
    }
  });

  test('refuses more than a day before it decodes anything', async () => {
    const header = readFileSync(encode('long.wav', '-ar 8000 -c:a pcm_u8'));
    header.writeUInt32LE(25 * 3600 * 8000, header.indexOf('data') + 4);
    await expect(decodeAudio(save('long.wav', header)).next()).rejects.toMatchObject({ code: 'limit' });
  });

  test('prints nothing about damaged frames, and lets a program end in mid-stream', () => {
    const bytes = readFileSync(example('mp3'));
    for (let at = 3000; at < bytes.length; at += 997) bytes[at]! ^= 0xff;
    const program = `import { decodeAudio } from '${pathToFileURL(join(root, 'dist/audio/decode.js'))}';
      const blocks = decodeAudio(process.argv[1], { sampleRate: 8000 });
      for (let count = 0; count < 30; count++) await blocks.next();`;
    const path = save('damaged.mp3', bytes, bytes, bytes);
    const result = spawnSync(process.execPath, ['--input-type=module', '-e', program, path], {
      encoding: 'utf8',
    });
    expect(result).toMatchObject({ status: 0, stdout: '', stderr: '' });
  });

  test('stops with the reason of its signal', async () => {
    const controller = new AbortController();
    const blocks = decodeAudio(example('mp3'), { signal: controller.signal });
    await blocks.next();
    controller.abort(new Error('enough'));
    await expect(blocks.next()).rejects.toThrow('enough');
  });
});
