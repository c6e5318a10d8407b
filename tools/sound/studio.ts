// Produces shows from spoken sentences: with jingles that start chapters, and decoys that start none.
import { SAMPLE_RATE } from '../../src/audio/decode.ts';
import { atLevel, gainFor, levelOf } from '../../src/audio/levels.ts';
import type { Random } from '../../src/core/random.ts';
import { clamp, mean, median } from '../../src/core/statistics.ts';
import { roundToMillisecond } from '../../src/core/time.ts';
import type { Sentence } from '../../src/core/transcript.ts';
import { between, excerptOf, type Library, pick, replay, roomTone } from './library.ts';
import type { Take } from './takes.ts';

/** Decibels from full scale. The other levels here are relative to it. */
const SPEECH = -24;
const UNDER_SPEECH = -16;
/** Seconds over which a sound fades in, out or between levels. */
const FADE = 0.3;

/** How a show is produced. What it leaves out doesn't happen. */
export interface Style {
  /** The share of chapters that a sound starts. */
  jingles?: number;
  /** The sounds to start them with. Default: another piece of music each time. */
  signatures?: Float32Array[];
  /** The share of chapters that start after a longer silence. */
  pauses?: number;
  /** How many of each decoy a chapter has, on average: music between two sentences, */
  breaks?: number;
  /** the same short sound each time, */
  stings?: number;
  /** an everyday sound, */
  noises?: number;
  /** a long silence, */
  silences?: number;
  /** music under the speech, */
  beds?: number;
  /** and a change of voice and level. */
  voices?: number;
  /** Decibels of the room's noise. */
  room?: number;
}

export interface Production {
  samples: Float32Array;
  sentences: Sentence[];
  /** Where each chapter after the first starts: at its jingle, if it has one. */
  boundaries: number[];
}

/** A sound at its own level, but for the seconds at its ends that lie under speech. */
interface Track {
  samples: Float32Array;
  start: number;
  under?: { head: number; tail: number };
}

const secondsOf = ({ length }: Float32Array): number => length / SAMPLE_RATE;

/** A short piece of music, or an effect, that a show could make its own. */
export function signatureFrom({ music, noises }: Library, random: Random): Float32Array {
  const sound = random.uniform() < 0.85 ? pick(random, music) : pick(random, noises).samples;
  return excerptOf(sound, Math.min(between(random, 1.5, 7), secondsOf(sound)), random);
}

function mix(tracks: Track[], seconds: number): Float32Array {
  const mixed = new Float32Array(Math.ceil(seconds * SAMPLE_RATE));
  const ducked = gainFor(UNDER_SPEECH);
  for (const { samples, start, under } of tracks) {
    const first = Math.round(start * SAMPLE_RATE);
    const end = Math.min(samples.length, mixed.length - first);
    const gainAt = (time: number, { head, tail }: NonNullable<Track['under']>): number => {
      const left = secondsOf(samples) - time;
      const clear = clamp(Math.min(time - head, left - tail) / FADE + 1, 0, 1);
      return Math.min(1, left / FADE) * (ducked + (1 - ducked) * clear);
    };
    for (let index = Math.max(0, -first); index < end; index++)
      mixed[first + index]! += samples[index]! * (under ? gainAt(index / SAMPLE_RATE, under) : 1);
  }
  return mixed;
}

class Desk {
  readonly tracks: Track[] = [];
  readonly sentences: Sentence[] = [];
  time = 0;
  readonly #library: Library;
  readonly #random: Random;

  constructor(library: Library, random: Random) {
    this.#library = library;
    this.#random = random;
  }

  say({ samples, start, end, ...words }: Take, decibels: number, speed: number): void {
    const played = atLevel(replay(samples, 0, speed, samples.length / speed), levelOf(samples) + decibels);
    const at = (time: number): number => roundToMillisecond(this.time + time / speed);
    this.sentences.push({ ...words, start: at(start), end: at(end) });
    this.tracks.push({ samples: played, start: this.time });
    this.time += secondsOf(played);
  }

  play(sound: Float32Array, head = 0, tail = 0): void {
    const samples = atLevel(sound, SPEECH + between(this.#random, -9, 3));
    this.tracks.push({ samples, start: this.time - head, under: { head, tail } });
    this.time += secondsOf(sound) - head - tail;
  }

  /** Half of the time, it comes up from under the last words, and stays under the next. */
  playMusic(): void {
    const random = this.#random;
    const [head, tail] = random.uniform() < 0.5 ? [between(random, 0, 4), between(random, 1, 8)] : [0, 0];
    this.play(this.#music(head + between(random, 2, 12) + tail), head, tail);
  }

  layBed(): void {
    const samples = atLevel(
      this.#music(between(this.#random, 15, 60)),
      SPEECH + between(this.#random, -24, -12),
    );
    this.tracks.push({ samples, start: this.time, under: { head: 0, tail: 0 } });
  }

  #music(seconds: number): Float32Array {
    const tunes = this.#library.music.filter((sound) => secondsOf(sound) > 5);
    return excerptOf(pick(this.#random, tunes), seconds, this.#random);
  }
}

/** Plays the chapters one after another. */
export function produce(chapters: Take[][], style: Style, library: Library, random: Random): Production {
  const desk = new Desk(library, random);
  const happens = (probability = 0): boolean => random.uniform() < probability;
  const sting = signatureFrom(library, random);
  const perSentence = 1 / mean(chapters.map(({ length }) => length));
  const decoy = (perChapter = 0): boolean => happens(perChapter * perSentence);
  const boundaries: number[] = [];
  let voice = { decibels: 0, speed: 1 };

  for (const takes of chapters) {
    const gain = SPEECH - median(takes.map(({ samples }) => levelOf(samples)));
    for (const [index, take] of takes.entries()) {
      if (index === 0 && desk.time > 0) {
        if (happens(style.pauses)) desk.time += between(random, 0.4, 2.5);
        const jingle = happens(style.jingles);
        boundaries.push(roundToMillisecond(desk.time + (jingle ? 0 : take.start)));
        if (jingle && style.signatures) desk.play(pick(random, style.signatures));
        else if (jingle) desk.playMusic();
      } else if (decoy(style.breaks)) desk.playMusic();
      else if (decoy(style.stings)) desk.play(sting);
      else if (decoy(style.noises)) desk.play(pick(random, library.noises).samples);
      else if (decoy(style.silences)) desk.time += between(random, 0.4, 3.5);
      if (decoy(style.beds)) desk.layBed();
      if (decoy(style.voices))
        voice = { decibels: between(random, -6, 4), speed: between(random, 0.88, 1.14) };
      desk.say(take, gain + voice.decibels, voice.speed);
    }
  }
  if (style.room !== undefined) {
    const samples = atLevel(roomTone(10 * SAMPLE_RATE, random), SPEECH + style.room);
    for (let start = 0; start < desk.time; start += secondsOf(samples)) desk.tracks.push({ samples, start });
  }
  return { samples: mix(desk.tracks, desk.time), sentences: desk.sentences, boundaries };
}
