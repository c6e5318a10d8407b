import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dot } from '../../src/nn/tensor.ts';
import { decodeAll, example, ffmpeg } from '../support/audio.ts';
import { scratchFolder } from '../support/cli.ts';

const TRACKS = {
  voice: 'atrim=0:12',
  translation: 'atrim=40:52,asetpts=PTS-STARTPTS',
  host: "atrim=0:12,volume=0:enable='gt(t,6.2)'",
  guest: "atrim=0:12,volume=0:enable='lt(t,6.2)'",
  silence: 'atrim=0:12,volume=0',
  tone: 'atrim=0:12,aeval=sin(2000*t)/2',
};

function recording(name: string, tracks: string[], options = '') {
  const filters = tracks.map((track, index) => `[0:a]${TRACKS[track]}[t${index}]`).join(';');
  const maps = tracks.map((_, index) => `-map [t${index}]`).join(' ');
  return ffmpeg(example('mp3'), `-filter_complex ${filters} ${maps} ${options}`, join(scratchFolder(), name));
}

test.each([
  ['two.mp4', ['silence', 'voice'], ''],
  ['three.mkv', ['tone', 'silence', 'voice'], '-c:a flac'],
  ['dubbed.mkv', ['voice', 'translation'], '-c:a flac'],
  ['studio.mov', ['host', 'tone', 'guest'], '-c:a pcm_s16le'],
  ['dolby.mov', ['tone', 'voice'], '-c:a:0 ac3 -ar:a:0 48000 -c:a:1 pcm_s16le'],
])('%s, with the tracks %j, is heard as the voice alone', async (name, tracks, options) => {
  const voice = await decodeAll(recording('voice.wav', ['voice']));
  const heard = (await decodeAll(recording(name, tracks, options))).subarray(0, voice.length);
  expect(dot(heard, voice) / Math.sqrt(dot(heard, heard) * dot(voice, voice))).toBeGreaterThan(0.95);
});
