import { dig, listAt, speakerOf, stringOf, timeOf } from '../json-fields.ts';
import { collapseSpaces } from '../markup.ts';
import type { DraftCue, Reading, TranscriptSource } from '../reader.ts';
import { cuesFromWords, joinPieces, wordsFor } from '../words.ts';
import { languageIn } from './segments.ts';

/** Tokens such as `[_BEG_]` and `[_TT_150]`. */
const CONTROL_TOKEN = /^\[_\w+\]$/;

function toPiece(item: unknown): DraftCue {
  const time = (edge: string): number | undefined =>
    timeOf(dig(item, 'offsets', edge), 1000) ?? timeOf(dig(item, 'timestamps', edge));
  const text = stringOf(dig(item, 'text')) ?? '';
  return { text, start: time('from'), end: time('to'), speaker: speakerOf(dig(item, 'speaker')) };
}

/** whisper.cpp's JSON. Its tokens are parts of words, as are its segments under `--max-len 1`. */
export function readWhisperCpp({ json }: TranscriptSource): Reading | undefined {
  const items = listAt(json, 'transcription');
  if (!(dig(items, 0, 'offsets') ?? dig(items, 0, 'timestamps', 'from'))) return undefined;
  const language = languageIn(dig(json, 'result'));
  const pieces = items.map(toPiece);
  if (pieces.every(({ text }) => !text.trim().includes(' '))) {
    return { cues: cuesFromWords(joinPieces(pieces)), language };
  }
  const cues = pieces.map((piece, index) => {
    const text = collapseSpaces(piece.text);
    const tokens = listAt(items[index], 'tokens').map(toPiece);
    const words = joinPieces(tokens.filter((token) => !CONTROL_TOKEN.test(token.text)));
    return { ...piece, text, words: wordsFor(text, words) };
  });
  return { cues, language };
}
