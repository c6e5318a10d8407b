import { describe, expect, test } from 'vitest';
import { outline, read, spoken, wordStarts } from './support.ts';

const WORDS = [
  { text: 'Beans', start: 1, end: 1.5, turn: 0 },
  { text: 'grow.', start: 1.5, end: 2, turn: 0 },
  { text: 'Do', start: 4.25, end: 4.5, turn: 1 },
  { text: 'they?', start: 4.5, end: 5, turn: 1 },
];
const TURNS = [
  { text: 'Beans grow.', start: 1, end: 2, turn: 0, words: WORDS.slice(0, 2) },
  { text: 'Do they?', start: 4.25, end: 5, turn: 1, words: WORDS.slice(2) },
];
const bare = (text: string) => text.toLowerCase().replace(/[.?]/, '');
const ms = ({ start, end }: { start: number; end: number }) => ({ start: start * 1000, end: end * 1000 });
const offsets = ({ start, end }: { start: number; end: number }) => ({ from: start * 1000, to: end * 1000 });
const awsItems = (labelled: boolean) =>
  WORDS.flatMap(({ text, start, end, turn }) => [
    {
      type: 'pronunciation',
      start_time: `${start}`,
      end_time: `${end}`,
      alternatives: [{ content: text.replace(/[.?]/, '') }],
      ...(labelled && { speaker_label: `spk_${turn}` }),
    },
    ...(/[.?]/.test(text) ? [{ type: 'punctuation', alternatives: [{ content: text.at(-1) }] }] : []),
  ]);
const deepgramWords = (words: typeof WORDS, diarised: boolean) => ({
  alternatives: [
    {
      transcript: 'unused',
      words: words.map(({ text, start, end, turn }) => ({
        word: bare(text),
        punctuated_word: text,
        start,
        end,
        ...(diarised && { speaker: turn }),
      })),
    },
  ],
});

describe('files that time each word', () => {
  test.each<[string, unknown, string[]?]>([
    [
      'Podcasting 2.0',
      {
        version: '1.0.0',
        segments: WORDS.map((w) => ({
          speaker: ['Ada', 'Ben'][w.turn],
          startTime: w.start,
          endTime: w.end,
          body: w.text,
        })),
      },
      ['Ada', 'Ben'],
    ],
    [
      'Vosk',
      TURNS.map(({ text, words }) => ({
        text,
        result: words.map((w) => ({ word: w.text, start: w.start, end: w.end })),
      })),
    ],
    [
      'Whisper',
      {
        text: ' Beans grow. Do they?',
        segments: [
          ...TURNS.map(({ text, start, end, words }) => ({
            start,
            end,
            text: ` ${text}`,
            tokens: [1, 2],
            words: words.map((w) => ({ word: ` ${w.text}`, start: w.start, end: w.end })),
          })),
          { start: 5, end: 5, text: '', words: [] },
        ],
      },
    ],
    [
      "OpenAI's API",
      {
        segments: TURNS.map(({ text, start, end }) => ({ text, start, end })),
        words: WORDS.map(({ text, start, end }) => ({ word: bare(text), start, end })),
      },
    ],
    [
      'WhisperX',
      { segments: TURNS.map((t) => ({ ...t, speaker: `SPEAKER_0${t.turn}` })), word_segments: WORDS },
      ['SPEAKER_00', 'SPEAKER_01'],
    ],
    [
      'whisper.cpp',
      {
        transcription: TURNS.map((t) => ({
          text: ` ${t.text}`,
          offsets: offsets(t),
          tokens: [
            { text: '[_BEG_]' },
            ...t.words.flatMap((w) => [
              { text: ` ${w.text[0]}`, offsets: offsets(w) },
              { text: w.text.slice(1) },
            ]),
          ],
        })),
      },
    ],
    [
      'whisper.cpp, a token to a segment',
      {
        transcription: WORDS.flatMap((w) =>
          [` ${w.text[0]}`, w.text.slice(1)].map((text) => ({ text, offsets: offsets(w) })),
        ),
      },
    ],
    ['Deepgram', { results: { channels: [deepgramWords(WORDS, true)] } }, ['Speaker 0', 'Speaker 1']],
    [
      'Deepgram, two channels',
      { results: { channels: TURNS.toReversed().map((t) => deepgramWords(t.words, false)) } },
      ['Channel 2', 'Channel 1'],
    ],
    [
      'AssemblyAI',
      {
        audio_duration: 5,
        chapters: null,
        utterances: TURNS.map((t) => ({ text: t.text, ...ms(t), speaker: 'AB'[t.turn] })),
        words: WORDS.map((w) => ({ text: w.text, ...ms(w) })),
      },
      ['A', 'B'],
    ],
    [
      'AssemblyAI, no speakers',
      {
        audio_duration: 5,
        utterances: null,
        words: WORDS.map((w) => ({ text: w.text, ...ms(w), speaker: null })),
      },
    ],
    [
      'AWS',
      { results: { transcripts: [{ transcript: 'unused' }], items: awsItems(true) } },
      ['spk_0', 'spk_1'],
    ],
    [
      'AWS, speakers apart',
      {
        results: {
          items: awsItems(false),
          speaker_labels: {
            segments: TURNS.map((t) => ({ start_time: `${t.start}`, speaker_label: `spk_${t.turn}` })),
          },
        },
      },
      ['spk_0', 'spk_1'],
    ],
    [
      'Google',
      {
        results: TURNS.map((t) => ({
          alternatives: [
            {
              transcript: t.text,
              words: t.words.map((w) => ({ word: w.text, startTime: `${w.start}s`, endTime: `${w.end}s` })),
            },
          ],
        })),
      },
    ],
    [
      'Rev',
      {
        monologues: TURNS.map((t) => ({
          speaker: t.turn,
          elements: t.words.flatMap((w) => [{ value: w.text, ts: w.start, end_ts: w.end }, { value: ' ' }]),
        })),
      },
      ['Speaker 0', 'Speaker 1'],
    ],
    [
      'YouTube',
      {
        events: TURNS.flatMap((t) => [
          {
            tStartMs: t.start * 1000,
            dDurationMs: 1000,
            segs: t.words.map((w, at) => ({
              utf8: at ? ` ${w.text}` : w.text,
              tOffsetMs: (w.start - t.start) * 1000,
            })),
          },
          { tStartMs: t.end * 1000, segs: [{ utf8: '\n' }] },
        ]),
      },
    ],
  ])('%s', (_, json, speakers = []) => {
    const { sentences, warnings } = read(json);
    expect(sentences.map(({ text, speaker }) => [text, speaker])).toEqual(
      TURNS.map(({ text, turn }) => [text, speakers[turn]]),
    );
    expect(wordStarts(json)).toEqual(WORDS.map(({ text, start }) => [text, start]));
    expect(warnings).toEqual([]);
  });

  test('numerals without times keep their place: first, midway and last', () => {
    const words = [
      { word: '12' },
      { word: 'rows', start: 2, end: 2.5 },
      { word: '40' },
      { word: 'by', start: 3, end: 3.5 },
      { word: '9.' },
    ];
    const json = { segments: [{ start: 1.5, end: 4, text: '12 rows 40 by 9.', words }] };
    expect(wordStarts(json)).toEqual([
      ['12', 1.5],
      ['rows', 2],
      ['40', 2.5],
      ['by', 3],
      ['9.', 3.5],
    ]);
  });

  test('corrected text wins over stale words', () => {
    const json = [{ start: 1, end: 5, text: 'Runner beans grow, do they?', words: WORDS }];
    expect(spoken(json)).toBe('Runner beans grow, do they?');
    expect(wordStarts(json).at(-2)).toEqual(['do', 4.25]);
  });
});

describe('any list of timed text', () => {
  test.each<[string, unknown]>([
    ['tuples', TURNS.map((t) => [t.text, t.start, t.end])],
    ['tuples, times first', TURNS.map((t) => [t.start, t.end, t.text])],
    ['durations that overlap', TURNS.map(({ text, start }) => ({ text, start, duration: 6 }))],
    ['no ends', { segments: TURNS.map((t) => ({ startTime: t.start, body: t.text })) }],
    ['a pair of times', { chunks: TURNS.map((t) => ({ text: t.text, timestamp: [t.start, null] })) }],
    ['a range of times', TURNS.map((t) => ({ text: t.text, timestamp: `00:0${t.start}-00:0${t.end}` }))],
    ['a named unit', TURNS.map((t) => ({ Text: t.text, start_ms: t.start * 1000 }))],
    ['clock times', TURNS.map((t) => ({ content: t.text, begin: `00:00:0${t.start}`.replace('.', ',') }))],
    [
      'a deep list',
      {
        data: {
          tags: [{ text: 'gardening and more besides, at length' }],
          job: [{ lines: TURNS.map(({ text, start }) => ({ text, start })) }],
        },
      },
    ],
    ['one on each line', TURNS.map(({ text, start }) => JSON.stringify({ text, start })).join('\n')],
    ["Whisper's TSV", 'start\tend\ttext\n1000\t2000\tBeans grow.\n4250\t5000\tDo they?\n'],
    ['a spreadsheet', 'Garden talk;;\n;;\nStart;End;Text\n1;2;"Beans grow."\n;;\n4,25;5;Do they?\n'],
  ])('%s', (_, json) => expect(outline(json)).toEqual(['1 Beans grow.', '4.25 Do they?']));

  test.each([
    ['a Markdown fence', `\`\`\`json\n${JSON.stringify(TURNS, undefined, 1)}\n\`\`\`\n`],
    ['a title', `Garden talk\r\n\r\n${JSON.stringify({ segments: TURNS })}`],
    [
      "Python's NaN and a trailing comma",
      JSON.stringify(TURNS).replace('"turn":0', '"score":NaN').replace(/]$/, ',]'),
    ],
  ])('with %s', (_, text) => expect(outline(text)).toEqual(['1 Beans grow.', '4.25 Do they?']));

  test('a segment without times keeps its place, with a warning', () => {
    const json = [TURNS[0], { text: 'Peas too.', start: null }, TURNS[1]];
    expect(spoken(json)).toBe('Beans grow. Peas too. Do they?');
    expect(read(json).warnings).toEqual(['missing-times']);
  });

  test('large times stay seconds', () => {
    expect(outline([{ text: 'Late at night.', start: 36000, end: 36002 }])).toEqual(['36000 Late at night.']);
  });

  test('times that no speech could fill are milliseconds, with a warning', () => {
    const json = TURNS.map((t) => ({ text: t.text, ...ms(t) }));
    expect(read(json)).toMatchObject({ duration: 5, warnings: ['assumed-milliseconds'] });
  });

  test('text alone is untimed', () => {
    expect(read({ text: 'Beans grow.', language: 'english' })).toMatchObject({
      untimed: true,
      language: 'en',
    });
  });
});
