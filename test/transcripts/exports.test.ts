import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseChapters } from '../../src/chapters/formats.ts';
import { decodeText } from '../../src/files/text.ts';
import { parseTranscript } from '../../src/transcripts/parse.ts';
import { scratchFolder, segue } from '../support/cli.ts';
import { outline, read, spoken, wordStarts } from './support.ts';

/** Text, start, end and speaker. */
const WORDS = [
  ['Good', 1, 1.5, 1],
  ['evening.', 1.5, 2, 1],
  ['Hello', 3, 3.5, 2],
  ['Ada.', 3.5, 4, 2],
];
const TURNS = [WORDS.slice(0, 2), WORDS.slice(2)];
const textOf = (words) => words.map(([text]) => text).join(' ');
const duration = (time) => ({
  seconds: String(Math.floor(time)),
  ...(time % 1 && { nanos: (time % 1) * 1e9 }),
});
const google = (words, tagged) => ({
  alternatives: [
    {
      transcript: tagged ? '' : textOf(words),
      words: words.map(([word, start, end, speakerTag]) => ({
        word,
        startTime: duration(start),
        endTime: duration(end),
        ...(tagged && { speakerTag }),
      })),
    },
  ],
});
const aws = (words) =>
  words.map(([content, start, end]) => ({
    start_time: `${start}`,
    end_time: `${end}`,
    alternatives: [{ content }],
  }));
const apart = WORDS.flatMap(([text, start, end, speaker]) =>
  text.endsWith('.')
    ? [
        [text.slice(0, -1), start, end, speaker],
        ['.', end, end, speaker],
      ]
    : [[text, start, end, speaker]],
);

test.each(
  Object.entries({
    Google: { results: [...TURNS.map((turn) => google(turn, false)), google(WORDS, true)] },
    IBM: {
      results: TURNS.map((turn) => ({
        alternatives: [{ transcript: textOf(turn), timestamps: turn.map((word) => word.slice(0, 3)) }],
      })),
      speaker_labels: WORDS.map(([, from, to, speaker]) => ({ from, to, speaker })),
    },
    'Speechmatics 1': {
      speakers: TURNS.map(([[, time, , name]]) => ({ name, time: `${time}` })),
      words: apart.map(([name, start, end]) => ({ name, time: `${start}`, duration: `${end - start}` })),
    },
    'Speechmatics 2': {
      results: apart.map(([content, start_time, end_time, speaker]) => ({
        start_time,
        end_time,
        alternatives: [{ content, speaker }],
      })),
    },
    Azure: {
      recognizedPhrases: TURNS.map((turn) => ({
        speaker: turn[0][3],
        offset: `PT${turn[0][1]}S`,
        duration: 'PT1S',
        nBest: [{ display: textOf(turn) }],
      })),
    },
    'AWS channels': {
      results: {
        items: aws(WORDS),
        channel_labels: { channels: TURNS.map((turn) => ({ channel_label: turn[0][3], items: aws(turn) })) },
      },
    },
    'words beside their text': {
      text: textOf(WORDS),
      words: WORDS.map(([text, start, end, speaker]) => ({
        word: text.replace('.', '').toLowerCase(),
        start,
        end,
        speaker,
      })),
    },
    'a segment for each space and stop': {
      segments: apart.flatMap(([body, startTime, endTime, speaker]) => [
        ...(body === '.' ? [] : [{ body: ' ', startTime, endTime: startTime, speaker }]),
        { body, startTime, endTime, speaker },
      ]),
    },
    "whisper.cpp's speakers":
      '1\n00:00:01,000 --> 00:00:02,000\n(Speaker 1) Good evening.\n\n2\n00:00:03,000 --> 00:00:04,000\n(Speaker 2) Hello Ada.',
    'WebVTT in seconds':
      'WEBVTT\n\n1.000 --> 2.000\n<v Speaker 1>Good evening.\n\n3.000 --> 1:04.000\n<v Speaker 2>Hello Ada.',
    'odd fractions':
      '1\n00:00:01,0 --> 00:00:02,0:\nSpeaker 1: Good evening.\n\n2\n00:00:03,00 --> 00:00:04,5\nSpeaker 2: Hello Ada.',
  }),
)('%s: times, speakers and punctuation', (_, content) => {
  expect(outline(content)).toEqual(['1 Speaker 1: Good evening.', '3 Speaker 2: Hello Ada.']);
});

test('text that was timed letter by letter stays as it was written', () => {
  const text = '昨日Linux 6を25回入れました。';
  const words = [...text.replace(' ', '')].map((word, n) => ({ word, start: n, end: n + 1 }));
  const content = { segments: [{ start: 0, end: words.length, text, words }] };
  expect(spoken(content)).toBe(text);
  expect(wordStarts(content)).toContainEqual(['Linux', 2]);
});

test("an editor's timeline counts from the programme's start, unless the audio is that long", () => {
  const text =
    'WEBVTT\n\n01:00:04.000 --> 01:00:06.000\nGood evening.\n\n01:00:07.000 --> 01:00:08.000\nHello.';
  expect(read(text)).toMatchObject({
    sentences: [{ start: 4 }, { start: 7 }],
    duration: 8,
    warnings: ['timeline-shifted'],
  });
  expect(parseTranscript(text, 'a.vtt', { duration: 4000 }).sentences[0].start).toBe(3604);
});

describe('language', () => {
  const ENGLISH = [
    'The river rose through the night, and by morning the lower fields were under water.',
    'Nobody in the village could remember a spring that had been as wet as this one.',
    'We walked along the bank with the farmer, who showed us where the wall had given way.',
  ];
  const GERMAN = [
    'Der Fluss stieg die ganze Nacht, und am Morgen standen die unteren Felder unter Wasser.',
    'Niemand im Dorf konnte sich an einen Frühling erinnern, der so nass gewesen war.',
    'Wir gingen mit dem Bauern am Ufer entlang, und er zeigte uns die gebrochene Mauer.',
  ];
  const labelled = (language, ...parts) => ({
    language,
    segments: parts
      .flatMap((part) => [...part, ...part, ...part])
      .map((text, n) => ({ text, start: 6 * n, end: 6 * n + 5 })),
  });

  test('the text overrules a label', () => {
    expect(read(labelled('en', GERMAN))).toMatchObject({
      language: 'de',
      warnings: ['language-mislabelled'],
    });
    expect(read(labelled('de', GERMAN))).toMatchObject({ language: 'de', warnings: [] });
  });

  test('a label stands for too little text, and for a language that the detector lacks', () => {
    expect(read({ language: 'german', segments: [{ start: 0, text: 'Ja.' }] }).language).toBe('de');
    expect(
      read(labelled('cy', ['Roedd yr afon yn codi drwy gydol y nos ac erbyn y bore roedd y caeau dan ddŵr.']))
        .language,
    ).toBe('cy');
  });

  test('a second language earns a warning', () => {
    expect(read(labelled(undefined, ENGLISH, ENGLISH, GERMAN)).warnings).toEqual(['mixed-languages']);
    expect(read(labelled(undefined, ENGLISH, ENGLISH)).warnings).toEqual([]);
  });
});

describe('bytes that are not UTF-8', () => {
  const withStray = (before: string, after: string) =>
    Buffer.concat([Buffer.from(before), Buffer.of(0x92), Buffer.from(after)]);

  test.each([
    ['<?xml version="1.0" encoding="utf-8"?><title>Ada', 's show</title>'],
    ['{"text": "川です", "tokens": ["', '"]}'],
    ['Grüße aus Köln. Ada', 's show.'],
  ])('are read with a warning where the rest is (%#)', async (before, after) => {
    const warnings = [];
    const text = await decodeText(withStray(before, after), 'a', {
      onWarning: ({ code }) => warnings.push(code),
    });
    expect([text, warnings]).toEqual([`${before}\ufffd${after}`, ['stray-bytes']]);
  });

  test('--encoding reads them, and leaves UTF-8 alone', async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'a.srt'), '1\n00:00:01,000 --> 00:00:02,000\nD\xe9j\xe0 vu.\n', 'latin1');
    writeFileSync(join(cwd, 'a.txt'), '00:00 \xcc\xe8\xf0\n', 'latin1');
    const run = (line: string) => segue(line.split(' '), { cwd });
    expect((await run('transcribe a.srt')).stderr).toContain('--encoding');
    expect((await run('transcribe a.srt --encoding cp1252')).stdout).toContain('Déjà vu.');
    expect((await run('convert a.txt --encoding windows-1251')).stdout).toBe('00:00 Мир\n');
    expect((await run('convert a.txt --encoding klingon')).code).toBe(2);
    expect(await decodeText(Buffer.from('Déjà'), 'a', { encoding: 'windows-1251' })).toBe('Déjà');
  });
});

test.each(['[', '{"a":', '[{"segments":'])('a long run of %j is refused by its nesting', (opening) => {
  for (const parse of [parseTranscript, parseChapters])
    expect(() => parse(opening.repeat(opening.length > 1 ? 1e5 : 1e6), 'a.json')).toThrow(
      'a.json has over 200 levels of nesting',
    );
});

test.each([
  'start,end,text\n5E-01,2,Beans grow.\n"1,250.5","1,252.0",Do they?',
  'start;end;text\n0,5;2;Beans grow.\n1.250,5;1 252;Do they?',
])("a table's numbers are read as a spreadsheet shows them (%#)", (table) => {
  expect(read(table).sentences).toMatchObject([
    { start: 0.5, end: 2 },
    { start: 1250.5, end: 1252 },
  ]);
});
