// What audio adds to the transcripts of real conversations, which synthetic voices speak.
//   --data DIR [--folder podcasts/dev] [--styles beds,magazine] [--recognise]
// The speech and the shows are made once, and kept. That needs ffmpeg, Piper and Debian's music (docs/internals/sound.md).
import { join } from 'node:path';
import { SAMPLE_RATE } from '../src/audio/decode.ts';
import { Random } from '../src/core/random.ts';
import { segmentsFromTimes } from '../src/evaluation/segments.ts';
import { cutSpans } from '../src/papers/encoders/pooling.ts';
import { between } from '../tools/sound/library.ts';
import { produce, type Style, signatureFrom } from '../tools/sound/studio.ts';
import type { Take } from '../tools/sound/takes.ts';
import { type Conversation, chooseConversations, speak } from './conversations/speak.ts';
import { keepShow, meanRow, scoreRecognised, scoreScripted, testLibrary } from './sound/shows.ts';
import type { Bench } from './support/area.ts';
import { printTable, type Row } from './support/table.ts';

export const flags = {
  folder: { type: 'string', default: 'podcasts/dev' },
  styles: { type: 'string' },
  recognise: { type: 'boolean' },
} as const;
export const onRequest = true;

const TALK: Style = { voices: 3, silences: 2, room: -40 };
const STYLES: Record<string, { says: string; style: Style; signature?: boolean }> = {
  beds: { says: 'A music bed here and there', style: { ...TALK, beds: 0.7 } },
  decoys: {
    says: 'Music and noises, never at a chapter',
    style: { ...TALK, beds: 0.7, breaks: 0.7, noises: 0.5 },
  },
  magazine: {
    says: 'Music at chapters, and as often within them',
    style: { ...TALK, beds: 0.7, jingles: 0.9, breaks: 1 },
  },
  stings: {
    says: 'One jingle at most chapters',
    style: { ...TALK, beds: 0.7, jingles: 0.8, breaks: 0.3 },
    signature: true,
  },
};

/** The spoken sentences, by chapter. No pause before one tells whether it opens a chapter. */
async function takesOf(conversation: Conversation, folder: string, random: Random): Promise<Take[][]> {
  const { audio, spans } = await speak(conversation, folder);
  const takes: Take[] = [];
  for await (const [, spoken] of cutSpans(audio, spans, SAMPLE_RATE, {})) {
    const { text, speaker } = conversation.sentences[takes.length]!;
    const margin = Math.round(between(random, 0.1, 0.35) * SAMPLE_RATE);
    const samples = new Float32Array(spoken.length + 2 * margin);
    samples.set(spoken, margin);
    takes.push({
      text,
      speaker,
      samples,
      start: margin / SAMPLE_RATE,
      end: (margin + spoken.length) / SAMPLE_RATE,
    });
  }
  return segmentsFromTimes(conversation.boundaries, conversation.sentences).map((length) =>
    takes.splice(0, length),
  );
}

export async function run({ data, work, flags }: Bench): Promise<void> {
  if (!data) throw new Error('Give --data DIR.');
  const conversations = await chooseConversations(join(data, `${flags.folder}`));
  const rows: Row[] = [];
  for (const [kind, [name, { says, style, signature }]] of Object.entries(STYLES).entries()) {
    if (flags.styles && !`${flags.styles}`.split(',').includes(name)) continue;
    const scores: Record<string, number>[] = [];
    for (const [index, conversation] of conversations.entries()) {
      const show = await keepShow(`${name}-${conversation.name}`, work, async () => {
        const [library, random] = [await testLibrary(data), new Random(kind, index)];
        const signatures = signature ? [signatureFrom(library, random)] : undefined;
        return produce(
          await takesOf(conversation, join(work, 'spoken'), random),
          { ...style, signatures },
          library,
          random,
        );
      });
      scores.push({
        ...(await scoreScripted(show, work)),
        ...(flags.recognise && (await scoreRecognised(show, [], work))),
      });
    }
    rows.push({ Production: says, ...meanRow(scores) });
  }
  printTable(`The first 15 minutes of ${conversations.length} conversations, in synthetic voices`, rows);
}
