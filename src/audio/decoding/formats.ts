import type { MediaFile } from '../../media/media-file.ts';
import { findTags } from '../../media/mp3/id3-tag.ts';
import { WAVE_SIGNATURE } from '../../media/wave/chunks.ts';
import { aiffSource, waveSource } from './chunked.ts';
import { mpegSource } from './mpeg.ts';
import type { AudioSource } from './source.ts';

/** Picks a reader by the file's first bytes. Those with libraries of their own are loaded only when needed. */
export async function openSource(file: MediaFile): Promise<AudioSource> {
  const start = (await findTags(file)).at(-1)?.end ?? 0;
  if (start === file.size) throw file.refusal('is cut short before its audio; download or export it again');
  const magic = await file.text(start, 12);
  if (WAVE_SIGNATURE.test(magic)) return waveSource(file, start);
  if (/^FORM.{4}AIF[FC]/s.test(magic)) return aiffSource(file, start);
  if (magic.startsWith('OggS')) return (await import('./ogg.ts')).oggSource(file, start);

  // MPEG audio has no signature. It may follow padding or the end of a frame, or lie inside a container.
  const mpeg = await mpegSource(file, { start, end: file.size });
  if (mpeg && magic.startsWith('\xff')) return mpeg;
  const source = (await (await import('./container.ts')).containerSource(file)) ?? mpeg;
  if (source) return source;
  throw file.refusal('is not audio that Segue can read; use MP3, M4A, MP4, Ogg, Opus, FLAC, WebM or WAV');
}
