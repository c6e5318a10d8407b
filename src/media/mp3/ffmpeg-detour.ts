// ffmpeg reads the sizes of a chapter's sub-frames as plain numbers even in ID3v2.4, where they are synchsafe.
// From 128 bytes on it takes them for too large, and drops the whole chapter. Many players are built on it.
import { sum } from '../../core/statistics.ts';
import { bigEndian, latin1 } from '../bytes.ts';
import { HEADER_BYTES, toSynchsafe } from './id3-tag.ts';
import type { Frame } from './id3-types.ts';

/** The first size that ffmpeg misreads. It takes it for twice as much. */
const MISREAD_BYTES = 128;

/** How the owner of both private frames begins. */
export const DETOUR_OWNER = 'segue/ffmpeg-';

function privateFrame(name: string, ...data: Buffer[]): Frame {
  const start = latin1((DETOUR_OWNER + name).padEnd(MISREAD_BYTES - HEADER_BYTES, '\0'));
  return { id: 'PRIV', flags: 0, body: Buffer.concat([start, ...data]) };
}

/**
 * A chapter's v2.4 sub-frames, laid out so that ffmpeg reads the title and passes over the rest, which it has no
 * use for. Other readers see two private frames. ffmpeg overshoots the first, and lands on bytes inside the
 * second that look like the header of one frame that runs to the chapter's end.
 */
export function withFfmpegDetour(title: Frame, others: Frame[]): Frame[] {
  if ([title, ...others].every(({ body }) => body.length < MISREAD_BYTES)) return [title, ...others];
  // ffmpeg stops reading a long title at its terminator, but still counts the size that it misread.
  const body = Buffer.concat([title.body, Buffer.of(0)]);
  const miscounted = Buffer.alloc(toSynchsafe(body.length) - body.length);
  const rest = sum(others.map((frame) => HEADER_BYTES + frame.body.length));
  return [
    { ...title, body },
    privateFrame('from', Buffer.alloc(HEADER_BYTES)),
    privateFrame('to', latin1('SKIP'), bigEndian(4, [rest]), Buffer.alloc(2), miscounted),
    ...others,
  ];
}
