import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import webvtt from 'webvtt-parser';
import { formatTranscript } from '../../src/transcripts/write.ts';
import { scratchFolder } from '../support/cli.ts';
import { missing } from '../support/programs.ts';
import { read, wordStarts } from './support.ts';

const words = [
  { text: 'Beans', start: 1, end: 1.4 },
  { text: 'grow.', start: 1.5, end: 2.25 },
];
const transcript = {
  duration: 3700,
  sentences: [
    { start: 1, end: 2.25, text: 'Beans grow.', speaker: 'Ada', words },
    { start: 3, end: 3, text: 'R&D <live> --> *Über* [a](b) \\', speaker: 'Ada' },
    { start: 3661.5, end: 3663, text: '00:00:01,000 --> 00:00:02,000', speaker: 'Ada' },
  ],
};

test.each([false, true])("the W3C's validator accepts the WebVTT (word times: %s)", (words) => {
  const parser = new webvtt.WebVTTParser({ '&amp;': '&', '&lt;': '<', '&gt;': '>' });
  const { cues, errors } = parser.parse(formatTranscript(transcript, 'vtt', { words }));
  expect(errors).toEqual([]);
  expect(cues.map(({ startTime }) => startTime)).toEqual([1, 3, 3661.5]);
  expect(cues[1].tree.children).toMatchObject([
    { name: 'v', value: 'Ada', children: [{ value: transcript.sentences[1].text }] },
  ]);
});

describe.skipIf(missing('ffprobe'))('ffprobe', () => {
  test.each(['srt', 'vtt'])('sees the cues of %s', (format) => {
    const path = join(scratchFolder(), `show.${format}`);
    writeFileSync(path, formatTranscript(transcript, format));
    const output = execFileSync('ffprobe', ['-v', 'error', '-show_packets', '-of', 'json', path], {
      encoding: 'utf8',
    });
    expect(JSON.parse(output).packets).toMatchObject([
      { pts: 1000, duration: 1250 },
      { pts: 3000 },
      { pts: 3661500, duration: 1500 },
    ]);
  });
});

test('JSON follows Podcasting 2.0', () => {
  const { version, segments } = JSON.parse(formatTranscript(transcript, 'json'));
  expect([version, segments[0]]).toEqual([
    '1.0.0',
    { speaker: 'Ada', startTime: 1, endTime: 2.25, body: 'Beans grow.' },
  ]);
});

test.each(['vtt', 'json'])('%s can keep word times', (format) => {
  const text = formatTranscript({ duration: 3, sentences: transcript.sentences.slice(0, 1) }, format, {
    words: true,
  });
  expect(wordStarts(text)).toEqual([
    ['Beans', 1],
    ['grow.', 1.5],
  ]);
});

test('Markdown has a heading for each chapter, and its text stays text', () => {
  const chapters = [
    { start: 0, title: '<b>Intro</b> #' },
    { start: 2, title: 'Picture', hidden: true },
    { start: 3661, title: '1. Times' },
  ];
  expect(marked.parse(formatTranscript(transcript, 'markdown', { chapters })).split('\n')).toEqual([
    '<h2>00:00 &lt;b&gt;Intro&lt;/b&gt; #</h2>',
    '<p><strong>Ada:</strong> Beans grow. R&amp;D &lt;live&gt; --&gt; *Über* [a](b) \\</p>',
    '<h2>01:01:01 1. Times</h2>',
    '<p><strong>Ada:</strong> 00:00:01,000 --&gt; 00:00:02,000</p>',
    '',
  ]);
});

test('text without times is refused where times are needed, and shows none elsewhere', () => {
  const untimed = read('Beans grow.');
  for (const format of ['vtt', 'srt', 'json'])
    expect(() => formatTranscript(untimed, format)).toThrow(/has no times/);
  expect(formatTranscript(untimed, 'markdown', { chapters: [{ start: 0, title: 'Beans' }] })).toBe(
    '## Beans\n\nBeans grow.\n',
  );
});
