import { readAssemblyAi } from './formats/assemblyai.ts';
import { readAws } from './formats/aws.ts';
import { readDeepgram } from './formats/deepgram.ts';
import { readGoogle } from './formats/google.ts';
import { readHtml } from './formats/html.ts';
import { readIbm } from './formats/ibm.ts';
import { readProse } from './formats/prose.ts';
import { readSegments } from './formats/segments.ts';
import { readSpeechmatics } from './formats/speechmatics.ts';
import { readSubtitles } from './formats/subtitles.ts';
import { readTable } from './formats/table.ts';
import { readTimestamped } from './formats/timestamped.ts';
import { readWhisperCpp } from './formats/whisper-cpp.ts';
import { readYouTube } from './formats/youtube.ts';
import type { Reader } from './reader.ts';

/** The first reader that knows a source reads it, so each list runs from the particular to the general. */
export const READERS: Record<'json' | 'text', Reader[]> = {
  json: [
    readWhisperCpp,
    readDeepgram,
    readAws,
    readAssemblyAi,
    readGoogle,
    readIbm,
    readSpeechmatics,
    readYouTube,
    readSegments,
  ],
  text: [readHtml, readSubtitles, readTable, readTimestamped, readProse],
};
