// A print is a coarse spectrogram, by which a sound is known again at another level or through another encoder.
import { clamp, mean } from '../core/statistics.ts';
import { dot, floats, row, type Tensor } from '../nn/tensor.ts';

export const PRINT_BANDS = 64;
export const COLUMNS_PER_SECOND = 8;
/** A print holds no more of a sound than this many seconds. */
export const PRINT_SECONDS = 8;

/** Decibels below the peak at which a room's noise and an encoder's choices take over. */
const RANGE = 35;
/** A band is measured against this many on each side, which leaves its notes and takes away the equaliser. */
const NEIGHBOURS = 3;
/** Speech may cover this many columns more of one playing than of another. */
const LARGEST_SHIFT = 3 * COLUMNS_PER_SECOND;
/** Two prints that are at least this alike are one sound. */
const SAME = 0.7;

/** Packs columns of decibels, a byte to a band. */
export function packPrint(columns: readonly Float32Array[]): string {
  const levels = columns.slice(0, PRINT_SECONDS * COLUMNS_PER_SECOND).flatMap((column) => [...column]);
  const floor = Math.max(...levels) - RANGE;
  return Buffer.from(levels.map((level) => Math.round(clamp(level - floor, 0, RANGE)))).toString('base64');
}

/** A print in the form that is compared: [columns, bands]. */
export function unpackPrint(print: string): Tensor {
  const bytes = Buffer.from(print, 'base64');
  const levels = floats(Float32Array.from(bytes), [bytes.length / PRINT_BANDS, PRINT_BANDS]);
  for (let index = 0; index < levels.dims[0]!; index++) {
    const column = row(levels, index);
    const around = (band: number): number =>
      mean(column.subarray(Math.max(0, band - NEIGHBOURS), band + NEIGHBOURS + 1));
    column.set(column.map((level, band) => level - around(band)));
  }
  return levels;
}

/** The cosine between two prints where they line up best, over at least two thirds of the shorter. */
export function likeness(left: Tensor, right: Tensor): number {
  const [leftLength, rightLength] = [left.dims[0]!, right.dims[0]!];
  const least = Math.max(COLUMNS_PER_SECOND / 2, (2 / 3) * Math.min(leftLength, rightLength));
  const part = ({ data }: Tensor, first: number, length: number): Float32Array =>
    data.subarray(first * PRINT_BANDS, (first + length) * PRINT_BANDS);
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
