import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SegueError } from '../../src/core/errors.ts';
import { formatTranscript } from '../../src/transcripts/write.ts';
import { read } from './support.ts';

const WORDS = [
  'beans',
  'Über',
  'R&D',
  '<live>',
  '=1+1',
  'a\\',
  '-->',
  '2024',
  'été',
  '🌱',
  'мир',
  '"so"',
  '*a*',
  '_b_',
];

const transcripts = fc
  .array(
    fc.record({
      words: fc.array(fc.constantFrom(...WORDS), { maxLength: 12 }),
      pause: fc.nat(4000),
      length: fc.integer({ min: 500, max: 9000 }),
      speaker: fc.constantFrom('Ada', 'Ben O’Neil', 'Speaker 3'),
    }),
    { minLength: 1, maxLength: 12 },
  )
  .map((parts) => {
    let time = 0;
    const sentences = parts.map(({ words, pause, length, speaker }, index) => {
      time += pause + length;
      return {
        start: (time - length) / 1000,
        end: time / 1000,
        speaker,
        text: `${[`S${index}`, ...words, 'end'].join(' ')}.`,
      };
    });
    return { sentences, duration: time / 1000 };
  });

test.each(['vtt', 'srt', 'json'])('%s round-trips', (format) => {
  fc.assert(
    fc.property(transcripts, (transcript) => {
      expect(read(formatTranscript(transcript, format))).toMatchObject(transcript);
    }),
    { seed: 5, numRuns: 150 },
  );
});

test.each(['text', 'markdown'])('%s round-trips words and speakers', (format) => {
  fc.assert(
    fc.property(transcripts, (transcript) => {
      const { sentences } = read(
        formatTranscript(transcript, format, { chapters: [{ start: 0, title: 'Intro' }] }),
      );
      expect(sentences).toMatchObject(transcript.sentences.map(({ text, speaker }) => ({ text, speaker })));
    }),
    { seed: 5, numRuns: 150 },
  );
});

/** Reading ends in a sound transcript or a named error. */
function expectResultOrError(content: unknown) {
  let transcript: ReturnType<typeof read>;
  try {
    transcript = read(content);
  } catch (error) {
    expect(error).toBeInstanceOf(SegueError);
    return;
  }
  const { sentences, duration } = transcript;
  const unsound = sentences.filter(
    ({ start, end, text, words = [] }, index) =>
      !(
        text &&
        start >= (sentences[index - 1]?.start ?? 0) &&
        end >= start &&
        duration >= end &&
        duration < Infinity
      ) || words.some((word) => !(word.end >= word.start && word.end < Infinity)),
  );
  expect(unsound).toEqual([]);
}

const SEEDS = [
  'WEBVTT\n\na\n00:01.000 --> 00:02.000\n<v Ada>Hi<00:01.500><c> there</c>\n\n00:02.000 --> 00:04.000\nHi there\n<u>again</u>.',
  '1\n00:00:01,000 --> 00:00:02,000\nAda: Hi.\nBen: Ho.\n\n2\n00:00:02,000 --> 00:00:03,000\nAda: Bye.',
  'Title\nAda  0:01\nHi [00:00:02] there.\n[3.0 --> 4.5] Ben: Bye.',
  '<cite>Ada:</cite><time>0:01</time><p>Hi &amp; bye.</p>',
  'start,end,text\n1,2,"Hi, there."\n2,3,Bye.',
  '{"segments":[{"start":1,"end":2,"text":"Hi 2 you.","words":[{"word":"Hi","start":1,"end":1.5},{"word":"2"}]}]}',
];

test('mutated text ends in a result or a named error', () => {
  const insert = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 2 }),
    fc.constantFrom(...'\n\n09:.,<>[]"- '),
  );
  const edits = fc.array(fc.tuple(fc.nat(120), fc.nat(4), insert), { maxLength: 5 });
  fc.assert(
    fc.property(fc.constantFrom(...SEEDS), edits, (seed, changes) =>
      expectResultOrError(
        changes.reduce((text, [at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut), seed),
      ),
    ),
    { seed: 7, numRuns: 3000 },
  );
});

test('JSON of any shape ends in a result or a named error', () => {
  const leaf = fc.oneof(
    fc.integer({ min: -2, max: 9 }),
    fc.constantFrom(null, true, 1e300, '', ' a', 'Hi there.', '.', '0:03'),
  );
  const { value } = fc.letrec((tie) => ({
    item: fc.record(
      {
        text: leaf,
        start: leaf,
        end: leaf,
        speaker: leaf,
        words: tie('value'),
        alternatives: tie('value'),
        offsets: leaf,
        segs: tie('value'),
        tokens: tie('value'),
      },
      { requiredKeys: [] },
    ),
    value: fc.oneof(
      { maxDepth: 2 },
      leaf,
      fc.array(tie('item'), { maxLength: 4 }),
      fc.array(leaf, { maxLength: 3 }),
    ),
  }));
  const shapes = [
    (list: unknown) => ({ segments: list, words: list }),
    (list: unknown) => ({ transcription: list }),
    (list: unknown) => ({ events: list }),
    (list: unknown) => ({ audio_duration: 1, utterances: list }),
    (list: unknown) => ({ results: { items: list } }),
    (list: unknown) => ({ results: { channels: list } }),
  ];
  fc.assert(
    fc.property(fc.constantFrom(...shapes), value, (shape, list) => expectResultOrError(shape(list))),
    { seed: 9, numRuns: 2000 },
  );
});

// At this length, a reader that took quadratic time would run far past the test's time limit.
test.each([
  ' ',
  '\r',
  '1',
  '<',
  '<v ',
  '<v.',
  '<!--',
  '<rt>',
  '{\\',
  '&a',
  '[0:01]',
  '0:',
  'A ',
  '**',
  'a:b',
  '\nAda:',
])('a long run of %j is read in one pass', (piece) => {
  const run = piece.repeat(200_000 / piece.length);
  for (const opening of ['00:01.000 --> 00:02.000\n', '0:01 ', '<p>'])
    expectResultOrError(`${opening}a${run}a`);
});
