// A screen recorder puts the microphone beside the game's sound, a studio gives each voice a track, and a
// broadcaster adds translations. Only listening tells them apart.
import { SegueError } from '../core/errors.ts';
import { sum } from '../core/statistics.ts';
import { stampFile } from '../files/digest.ts';
import { listen } from './activity.ts';
import { runDecoder } from './decoding/thread.ts';

/** The track that players choose stays the main one while it has this share of the most talkative one's speech. */
const ENOUGH_SPEECH = 0.5;
/** Another track is mixed in when over this share of its speech falls where the others are quiet. */
const OWN_SPEECH = 0.5;
/** And when that is over this share of the main track's. Music and noise pass for speech now and then. */
const STRAY_SPEECH = 0.05;

/** One recording is decoded several times in a run. */
let lastChoice: { stamp: string; tracks: number[] } | undefined;

/** For each frame of a track, 1 if it has speech. A track that can't be decoded has none. */
async function speechOn(path: string, track: number, signal?: AbortSignal): Promise<number[]> {
  async function* blocks(): AsyncGenerator<Float32Array> {
    for await (const message of runDecoder(path, { signal }, [track])) {
      if (message.kind === 'samples') yield message.samples;
    }
  }
  const frames: number[] = [];
  try {
    for await (const { probabilities } of listen(blocks())) {
      for (const probability of probabilities) frames.push(Math.round(probability));
    }
  } catch (error) {
    if (error instanceof SegueError && error.code === 'input') return [];
    throw error;
  }
  return frames;
}

function choose(speech: number[][]): number[] {
  const amounts = speech.map((frames) => sum(frames));
  const byAmount = [...amounts.keys()].sort((a, b) => amounts[b]! - amounts[a]!);
  const chosen = [amounts[0]! >= ENOUGH_SPEECH * amounts[byAmount[0]!]! ? 0 : byAmount[0]!];
  for (const track of byAmount) {
    const own = speech[track]!.filter((frame, at) => frame && chosen.every((other) => !speech[other]![at]));
    if (own.length > Math.max(OWN_SPEECH * amounts[track]!, STRAY_SPEECH * amounts[chosen[0]!]!))
      chosen.push(track);
  }
  return chosen;
}

/** Which of a file's `count` audio tracks hold its speech. Track 0 is the one that players choose. */
export async function findSpeechTracks(path: string, count: number, signal?: AbortSignal): Promise<number[]> {
  const stamp = `${path} ${await stampFile(path)}`;
  if (lastChoice?.stamp === stamp) return lastChoice.tracks;
  const speech: number[][] = [];
  for (let track = 0; track < count; track++) speech.push(await speechOn(path, track, signal));
  lastChoice = { stamp, tracks: choose(speech) };
  return lastChoice.tracks;
}
