import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { scratchFolder } from '../support/cli.ts';
import { missing } from '../support/programs.ts';

export const lacksTools = ['ffmpeg', 'ffprobe', 'mutagen-inspect'].some(missing);

/** A picture of one pixel. */
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC',
  'base64',
);

const made = mkdtempSync(join(tmpdir(), 'segue-media-'));
const cover = join(made, 'cover.png');
writeFileSync(cover, PNG);
afterAll(() => rmSync(made, { recursive: true }));

const SOUND = '-f lavfi -i anoisesrc=d=12:r=16000:seed=1';
const TAGS = '-metadata artist=Ann -metadata title=Episode -metadata custom=kept';
const WITH_COVER = `${SOUND} -i ${cover} -map 0 -map 1 -c:v copy -disposition:v attached_pic ${TAGS}`;

/** ffmpeg's arguments for each kind of file, all twelve seconds long. */
export const RECIPES = {
  'v23.mp3': `${WITH_COVER} -id3v2_version 3 -write_id3v1 1`,
  'v24.mp3': WITH_COVER,
  'bare.mp3': `${SOUND} -id3v2_version 0`,
  'index-last.m4a': WITH_COVER,
  'index-first.m4b': `${WITH_COVER} -movflags faststart`,
  'video.mp4': `${SOUND} -f lavfi -i testsrc=d=12:s=32x32:r=5 -c:v mpeg4 -g 5 ${TAGS} -movflags faststart`,
  'a.opus': `${SOUND} ${TAGS} -compression_level 0`,
  'a.ogg': `${SOUND} ${TAGS}`,
  'a.flac': WITH_COVER,
  'a.wav': `${SOUND} ${TAGS} -write_bext 1`,
  'a.rf64': `${SOUND} ${TAGS} -f wav -rf64 always`,
};

export function run(program: string, ...args: string[]) {
  return execFileSync(program, args, {
    encoding: 'utf8',
    env: { ...process.env, PYTHONUTF8: '1' },
    maxBuffer: 2 ** 26,
  });
}

const ready = new Set();

/** A copy of the file in a folder of its own. */
export function media(name: string, recipe = RECIPES[name]) {
  if (!ready.has(name)) run('ffmpeg', '-v', 'error', ...recipe.split(' '), join(made, name));
  ready.add(name);
  const path = join(scratchFolder(), name);
  copyFileSync(join(made, name), path);
  return path;
}

/** What ffprobe sees. `packets` has the time and a hash of each one of sound, video or a picture. */
export function probe(path: string) {
  const entries =
    'packet=codec_type,pts,data_hash:format=duration:format_tags:stream=codec_type,duration:stream_tags';
  const args = [
    '-v',
    'quiet',
    '-show_chapters',
    '-show_data_hash',
    'md5',
    '-show_entries',
    entries,
    '-of',
    'json',
  ];
  const { chapters, packets, format, streams } = JSON.parse(run('ffprobe', ...args, path));
  const plays = ({ codec_type }) => codec_type === 'audio' || codec_type === 'video';
  return {
    chapters: chapters.map(({ start_time, tags }) => [Number(start_time), tags?.title ?? '']),
    end: Number(chapters.at(-1)?.end_time),
    packets: packets.filter(plays),
    streams: streams.filter(plays),
    format,
  };
}

/** The lines in which mutagen lists a file's tags and chapters. */
export function inspect(path: string) {
  return run('mutagen-inspect', path).split('\n').slice(2).filter(Boolean);
}
