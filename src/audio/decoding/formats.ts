import type { AudioFile } from './audio-file.ts';
import { openAiff, openWave } from './chunked.ts';
import { isMpeg, openMpeg } from './mpeg.ts';
import { openOgg } from './ogg.ts';
import type { Source } from './source.ts';

/** Where the audio begins, past any ID3v2 tags. */
function skipTags(file: AudioFile): number {
  let offset = 0;
  while (file.text(offset, 3) === 'ID3') {
    const header = file.read(offset, 10);
    const footer = header.readUInt8(5) & 0x10 ? 10 : 0;
    offset += 10 + header.subarray(6).reduce((size, byte) => size * 128 + byte, 0) + footer;
  }
  return offset;
}

/** Picks a reader by the file's first bytes. */
export async function openSource(file: AudioFile): Promise<Source> {
  const start = skipTags(file);
  const magic = file.text(start, 12);
  if (/^(RIFF|RF64|BW64).{4}WAVE/s.test(magic)) return openWave(file, start);
  if (/^FORM.{4}AIF[FC]/s.test(magic)) return openAiff(file, start);
  if (magic.startsWith('OggS')) return openOgg(file, start);
  if (magic.startsWith('\xff') && isMpeg(file, start)) return openMpeg(file, start, file.size);

  // Its library takes a moment to load, which the formats above don't wait for.
  const { openContainer } = await import('./container.ts');
  const source = await openContainer(file);
  if (source) return source;
  // MPEG audio has no signature, and may follow padding or the end of a frame.
  if (isMpeg(file, start)) return openMpeg(file, start, file.size);
  if (start >= file.size) throw file.error('is cut short before its audio; download or export it again');
  throw file.error('is not audio that Segue can read; use MP3, M4A, MP4, Ogg, Opus, FLAC, WebM or WAV');
}
