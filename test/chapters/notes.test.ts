import { decodeHTML } from 'entities';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { formatChapters, parseChapters } from '../../src/chapters/formats.ts';

const chapters = [
  { start: 0, title: 'Intro', kind: 'intro' },
  {
    start: 30,
    title: 'Pruning apple trees',
    summary: '“Prune in February, while the tree sleeps.”',
    keywords: ['apple trees', 'pruning'],
    confidence: 0.81,
    titleConfidence: 0.4,
  },
  { start: 600, title: 'Grafting' },
];
const list = { chapters, duration: 900 };

test('show notes name the topics, then list each chapter with its summary', () => {
  expect(marked.parse(formatChapters(list, 'notes')).replaceAll('\n', '')).toBe(
    '<p><em>Pruning apple trees · Grafting</em></p><ul><li>00:00 <strong>Intro</strong></li>' +
      '<li>00:30 <strong>Pruning apple trees</strong><br>“Prune in February, while the tree sleeps.”</li>' +
      '<li>10:00 <strong>Grafting</strong></li></ul>',
  );
});

test('show notes can be read again as chapters', () => {
  const read = parseChapters(formatChapters(list, 'notes')).chapters;
  expect(read.map(({ start, title }) => [start, title])).toEqual(
    chapters.map(({ start, title }) => [start, title]),
  );
});

test.each(['<img src=x> &amp; *stars*', '# C_sharp_ [x](y)', '1. `code` \\', '- ~~a~~ | b', '==='])(
  'the words %s stay text in show notes',
  (words) => {
    const html = marked.parse(
      formatChapters({ chapters: [{ start: 0, title: words, summary: words }] }, 'notes'),
    );
    expect(html.match(/<\w+/g)).toEqual(['<p', '<em', '<ul', '<li', '<strong', '<br']);
    expect(decodeHTML(html).split(words)).toHaveLength(4);
  },
);

test('JSON keeps keywords and confidences', () => {
  expect(parseChapters(formatChapters(list, 'json')).chapters).toEqual(chapters);
});
