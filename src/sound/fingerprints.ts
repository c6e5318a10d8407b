// A fingerprint is a coarse spectrogram, by which a sound is known again at another level or through another encoder.
import { clamp, mean } from '../core/statistics.ts';
import { dot, floats, row, type Tensor } from '../nn/tensor.ts';
import { BANDS, FRAMES } from './embedder/mel.ts';

const FINGERPRINT_BANDS = BANDS / 2;
const COLUMNS_PER_SECOND = 8;
/** A fingerprint holds no more of a sound than this many seconds. */
export const FINGERPRINT_SECONDS = 8;

/** Decibels below the peak at which a room's noise and an encoder's choices take over. */
const RANGE = 35;
/** A band is measured against this many on each side, which leaves its notes and takes away the equaliser. */
const NEIGHBOURS = 3;
/** Speech may cover this many columns more of one playing than of another. */
const LARGEST_SHIFT = 3 * COLUMNS_PER_SECOND;
/** Two fingerprints that are at least this alike are one sound. */
const SAME = 0.65;

/** The decibels of each band in one column of a fingerprint. */
function columnOf(spectrograms: readonly Float32Array[], column: number): number[] {
  const power = spectrograms[Math.floor(column / COLUMNS_PER_SECOND)]!;
  const edge = (place: number): number => Math.round((place * FRAMES) / COLUMNS_PER_SECOND);
  const [first, end] = [edge(column % COLUMNS_PER_SECOND), edge((column % COLUMNS_PER_SECOND) + 1)];
  const powerIn = (band: number): number => mean(power.subarray(band * FRAMES + first, band * FRAMES + end));
  return Array.from(
    { length: FINGERPRINT_BANDS },
    (_, band) => 10 * Math.log10(powerIn(2 * band) + powerIn(2 * band + 1) + 1e-10),
  );
}

/** Packs the mel spectrograms of a sound's seconds, at a byte to a band and column. */
export function fingerprintOf(spectrograms: readonly Float32Array[], seconds: number): string {
  const columns = Math.floor(seconds * COLUMNS_PER_SECOND);
  const levels = Array.from({ length: columns }, (_, column) => columnOf(spectrograms, column)).flat();
  const floor = Math.max(...levels) - RANGE;
  return Buffer.from(levels.map((level) => Math.round(clamp(level - floor, 0, RANGE)))).toString('base64');
}

/** A fingerprint in the form that is compared: [columns, bands]. */
export function unpackFingerprint(fingerprint: string): Tensor {
  const bytes = Buffer.from(fingerprint, 'base64');
  const levels = floats(Float32Array.from(bytes), [bytes.length / FINGERPRINT_BANDS, FINGERPRINT_BANDS]);
  for (let index = 0; index < levels.dims[0]!; index++) {
    const column = row(levels, index);
    const around = (band: number): number =>
      mean(column.subarray(Math.max(0, band - NEIGHBOURS), band + NEIGHBOURS + 1));
    column.set(column.map((level, band) => level - around(band)));
  }
  return levels;
}

/** The cosine between two fingerprints where they line up best, over at least two thirds of the shorter. */
function likeness(left: Tensor, right: Tensor): number {
  const [leftLength, rightLength] = [left.dims[0]!, right.dims[0]!];
  const least = Math.max(COLUMNS_PER_SECOND / 2, (2 / 3) * Math.min(leftLength, rightLength));
  const part = ({ data }: Tensor, first: number, length: number): Float32Array =>
    data.subarray(first * FINGERPRINT_BANDS, (first + length) * FINGERPRINT_BANDS);
  let best = 0;
  for (let shift = -LARGEST_SHIFT; shift <= LARGEST_SHIFT; shift++) {
    const [leftFirst, rightFirst] = [Math.max(0, shift), Math.max(0, -shift)];
    const length = Math.min(leftLength - leftFirst, rightLength - rightFirst);
    if (length < least) continue;
    const [one, other] = [part(left, leftFirst, length), part(right, rightFirst, length)];
    best = Math.max(best, dot(one, other) / Math.sqrt(dot(one, one) * dot(other, other) + 1e-6));
  }
  return best;
}

export function isSameSound(left: Tensor, right: Tensor): boolean {
  return likeness(left, right) >= SAME;
}
