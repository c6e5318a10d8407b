import type { SegueError } from '../../core/errors.ts';
import type { MediaFile } from '../../media/media-file.ts';
import type { PcmEncoding } from './pcm.ts';

/** How much of a file is read and decoded at once. */
export const CHUNK_BYTES = 2 ** 16;

/** What a decoder must know before its first packet. */
export type Codec =
  | { name: 'mpeg' | 'flac' }
  | { name: 'aac'; config?: Uint8Array }
  | { name: 'alac'; config: Uint8Array }
  | { name: 'opus'; head: Uint8Array }
  | { name: 'vorbis'; identification: Uint8Array; setup: Uint8Array }
  | { name: 'pcm'; encoding: PcmEncoding; channels: number; sampleRate: number };

/** Packets that play one after another. */
export interface Run {
  /** Runs share this object until the format changes. */
  codec: Codec;
  packets: Uint8Array[];
  /** Seconds, where the container times its packets. What lies before 0 is the encoder's lead-in. */
  start?: number;
}

/** The audio track of an opened file. */
export interface AudioSource {
  runs: AsyncIterable<Run>;
  /** Seconds that the header says are there. A file with clearly fewer was cut short. */
  promised?: number;
  /** Seconds, guessed for a file that promises nothing. */
  estimate?: number;
  /** Whether the runs are MPEG frames with no times of their own. */
  isBareMpeg?: boolean;
  /** The file's other audio tracks. */
  others?: AudioSource[];
}

export function unsupported(file: MediaFile, codec: string): SegueError {
  return file.refusal(`holds ${codec} audio, which Segue can't decode; convert it to MP3, FLAC or WAV`);
}
