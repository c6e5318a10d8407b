import { dig, listAt, stringOf, timeOf } from '../json-fields.ts';
import { collapseSpaces } from '../markup.ts';
import type { Reading, TranscriptSource } from '../reader.ts';
import { joinPieces, wordsFor } from '../words.ts';

/** YouTube's `json3` captions. Automatic ones time each word from the start of its event. */
export function readYouTube({ json }: TranscriptSource): Reading | undefined {
  const events = listAt(json, 'events').filter((event) => dig(event, 'segs'));
  if (events.length === 0) return undefined;
  const cues = events.map((event) => {
    const start = timeOf(dig(event, 'tStartMs'), 1000) ?? 0;
    const pieces = listAt(event, 'segs').map((piece) => ({
      text: stringOf(dig(piece, 'utf8')) ?? '',
      start: start + (timeOf(dig(piece, 'tOffsetMs'), 1000) ?? 0),
    }));
    const text = collapseSpaces(pieces.map((piece) => piece.text).join(''));
    const end = start + (timeOf(dig(event, 'dDurationMs'), 1000) ?? 0);
    return { text, start, end, words: pieces.length > 1 ? wordsFor(text, joinPieces(pieces)) : undefined };
  });
  return { cues };
}
