import type { Chapter } from '../../core/chapter.ts';
import { checkCount, unreadable, visible } from '../../core/chapter-list.ts';
import { SegueError } from '../../core/errors.ts';
import type { Task } from '../../core/task.ts';
import { fileNameOf } from '../../core/text.ts';
import { type ChapterFormat, type ChapterReader, joinLines } from '../format.ts';

const FRAMES_PER_SECOND = 75;
const MAX_TRACKS = 99;
const MAX_TITLE_CHARACTERS = 80;
const TRACK = /^[ \t]*TRACK[ \t]+\d+[ \t]+AUDIO[ \t]*$/im;
const INDEX = /^[ \t]*INDEX[ \t]+0?1[ \t]+(\d+):([0-5]?\d)[:.](\d{1,3})[ \t]*$/im;

/** Audiobook tools write hundredths or thousandths in place of frames, which shows once one is too large for a frame. */
function partsOfSecond(tracks: string[]): number {
  const parts = tracks.map((track) => INDEX.exec(track)?.[3] ?? '');
  if (parts.some((part) => part.length === 3)) return 1000;
  return parts.some((part) => Number(part) >= FRAMES_PER_SECOND) ? 100 : FRAMES_PER_SECOND;
}

function readTrack(text: string, index: number, perSecond: number, name: string): Chapter {
  const time = INDEX.exec(text);
  if (!time) throw unreadable(name, `track ${index + 1} has no line such as INDEX 01 01:30:00`);
  const title = /^[ \t]*TITLE[ \t\u00a0](.*)$/im.exec(text)?.[1]?.trim() ?? '';
  const start = Number(time[1]) * 60 + Number(time[2]) + Number(time[3]) / perSecond;
  return { start, title: title.replace(/^"(.*)"$/, '$1') };
}

function twoDigits(value: number): string {
  return String(Math.floor(value)).padStart(2, '0');
}

function frameClock(seconds: number): string {
  const frames = Math.round(seconds * FRAMES_PER_SECOND);
  const whole = frames / FRAMES_PER_SECOND;
  return [whole / 60, whole % 60, frames % FRAMES_PER_SECOND].map(twoDigits).join(':');
}

function fitTitle(title: string, task: Task): string {
  const fitted = [...title.replaceAll('"', "'")].slice(0, MAX_TITLE_CHARACTERS).join('');
  if (fitted !== title) {
    const message = `A CUE title has no double quotes and at most ${MAX_TITLE_CHARACTERS} characters, so one is now "${fitted}".`;
    task.onWarning?.({ code: 'title-changed', message });
  }
  return fitted;
}

/** A CUE sheet with a track for each chapter. */
export const cue: ChapterFormat & ChapterReader = {
  name: 'cue',
  description: 'CUE sheet',
  extension: '.cue',
  mediaType: 'application/x-cue',
  read(text, name) {
    const [, ...tracks] = text.split(TRACK);
    if (tracks.length === 0 || !/^[ \t]*(FILE|INDEX)[ \t]/im.test(text)) return undefined;
    checkCount(tracks.length, name);
    if (tracks.some((track) => /^[ \t]*FILE[ \t]/im.test(track))) {
      throw unreadable(name, 'its tracks lie in several audio files', 'give a sheet for one file');
    }
    const perSecond = partsOfSecond(tracks);
    return { chapters: tracks.map((track, index) => readTrack(track, index, perSecond, name)) };
  },
  write(list, options) {
    const chapters = visible(list);
    if (chapters.length > MAX_TRACKS) {
      const cause = `A CUE sheet holds ${MAX_TRACKS} tracks, and there are ${chapters.length} chapters`;
      throw new SegueError('limit', `${cause}; use another format.`);
    }
    const media = fileNameOf(options.media ?? 'episode.mp3').replace(/["\p{Cc}]/gu, '_');
    const tracks = chapters.flatMap(({ start, title }, index) => [
      `  TRACK ${twoDigits(index + 1)} AUDIO`,
      `    TITLE "${fitTitle(title, options)}"`,
      // A sheet's first index is at zero. Index 0 is the gap before a track.
      ...(index === 0 && start > 0 ? ['    INDEX 00 00:00:00'] : []),
      `    INDEX 01 ${frameClock(start)}`,
    ]);
    return joinLines([`FILE "${media}" ${/\.mp3$/i.test(media) ? 'MP3' : 'WAVE'}`, ...tracks]);
  },
};
