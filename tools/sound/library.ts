import { basename } from 'node:path';
import { SAMPLE_RATE } from '../../src/audio/decode.ts';
import type { Random } from '../../src/core/random.ts';
import type { Task } from '../../src/core/task.ts';
import { cutSpans } from '../../src/papers/encoders/pooling.ts';
import { soundClips } from '../../src/papers/generator/clips.ts';
import { findSounds } from '../../src/papers/joining/join.ts';

/** Where Debian's `sonic-pi-samples`, `lomiri-sounds` and `singularity-music` put their files. */
const DEBIAN_MUSIC = [
  '/usr/share/sonic-pi/samples',
  '/usr/share/sounds/lomiri',
  '/usr/share/games/singularity/music',
];

/** Files among those that are no music, or only one beat of a drum. */
const UNMUSICAL = /^(?:bd|sn|drum|tabla|elec|misc|vinyl|camera)_|3d_printer/;
const SECONDS = { least: 1, most: 60 };
/** One sound in this many is kept for testing. */
const TEST_EVERY = 4;
/** One of ESC's sounds in this many is used. */
const NOISE_EVERY = 2;

/** Sounds to make shows with, at 16 kHz. */
export interface Library {
  music: Float32Array[];
  /** Everyday sounds, each with its class. */
  noises: { label: string; samples: Float32Array }[];
}

/** A sound's opening, without the silence around it. */
async function readSound(path: string, task: Task): Promise<Float32Array> {
  const isAudible = (sample: number): boolean => Math.abs(sample) > 0.003;
  for await (const [, samples] of cutSpans(path, [{ start: 0, end: SECONDS.most }], SAMPLE_RATE, task))
    return samples.slice(samples.findIndex(isAudible), samples.findLastIndex(isAudible) + 1);
  return new Float32Array();
}

/** Reads the sounds for training, or those that training never hears. `noises` is ESC-10's folder. */
export async function readLibrary(
  part: 'training' | 'test',
  noises: string,
  task: Task = {},
): Promise<Library> {
  const inPart = (_: unknown, index: number): boolean => (index % TEST_EVERY === 0) === (part === 'test');
  const isLongEnough = ({ length }: Float32Array): boolean => length >= SECONDS.least * SAMPLE_RATE;
  const library: Library = { music: [], noises: [] };
  const paths = (await Promise.all(DEBIAN_MUSIC.map(findSounds))).flat();
  for (const path of paths
    .filter((path) => !UNMUSICAL.test(basename(path)))
    .sort()
    .filter(inPart)) {
    const samples = await readSound(path, task);
    if (isLongEnough(samples)) library.music.push(samples);
  }
  // ESC's folds keep the sounds of one source together.
  const clips = (await soundClips(noises)).filter(
    ({ start, fold }) => start === 0 && (fold === 1) === (part === 'test'),
  );
  for (const { audio, label } of clips.filter((_, index) => index % NOISE_EVERY === 0)) {
    const samples = await readSound(audio, task);
    if (isLongEnough(samples)) library.noises.push({ label, samples });
  }
  return library;
}

export function between(random: Random, low: number, high: number): number {
  return low + (high - low) * random.uniform();
}

export function pick<Item>(random: Random, items: readonly Item[]): Item {
  return items[random.below(items.length)]!;
}

/** Plays a sound from sample `first` at another speed and pitch, for `length` samples, round and round if need be. */
export function replay(sound: Float32Array, first: number, speed: number, length: number): Float32Array {
  const played = new Float32Array(Math.floor(length));
  for (let index = 0; index < played.length; index++) {
    const position = first + index * speed;
    const whole = Math.floor(position);
    const [here, next] = [sound[whole % sound.length]!, sound[(whole + 1) % sound.length]!];
    played[index] = here + (next - here) * (position - whole);
  }
  return played;
}

/** Some seconds from anywhere in a sound, in another key. */
export function excerptOf(sound: Float32Array, seconds: number, random: Random): Float32Array {
  const [speed, length] = [2 ** between(random, -0.4, 0.4), seconds * SAMPLE_RATE];
  return replay(sound, Math.max(0, sound.length - length * speed) * random.uniform(), speed, length);
}

/** Takes away treble, in place. `dullness` is from 0 to 1. */
export function muffle(samples: Float32Array, dullness: number): Float32Array {
  for (let index = 1; index < samples.length; index++)
    samples[index]! += dullness * (samples[index - 1]! - samples[index]!);
  return samples;
}

/** Anything from hiss to rumble. */
export function roomTone(length: number, random: Random): Float32Array {
  const hiss = new Float32Array(length).map(() => random.uniform() - 0.5);
  return muffle(hiss, 1 - 10 ** between(random, -2, 0));
}
