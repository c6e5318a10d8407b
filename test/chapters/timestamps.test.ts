import { describe, expect, it } from 'vitest';
import { parseChapters } from '../../src/chapters/formats.ts';
import { findTimestamps } from '../../src/chapters/timestamps.ts';
import { listOf, pairs, read, write } from './support.ts';

const EXPECTED = [
  [0, 'Welcome'],
  [90, 'The news'],
  [3725, 'Letters'],
];
const TIMES = ['00:00', '01:30', '1:02:05'];
const lines = (line) => EXPECTED.map(([, title], n) => line(TIMES[n], title, n + 1)).join('\n');

it('calls text that has no name "the text"', () => {
  expect(() => parseChapters('')).toThrow(/chapters in the text: it is empty/);
});

describe('a list of timestamps', () => {
  it.each(
    Object.entries({
      dashes: lines((time, title) => `${time} – ${title}`),
      'terminal colours': lines((time, title) => `\x1b[32m${time} ${title}\x1b[0m`),
      colons: lines((time, title) => `${time}: ${title}`),
      'touching dashes': lines((time, title) => `${time}-${title}`),
      parentheses: lines((time, title) => `(${time}) ${title}`),
      'bullets and brackets': lines((time, title) => `* [${time}] ${title}`),
      emoji: lines((time, title) => `⏱️ ${time} | ${title}`),
      numbers: lines((time, title, n) => `${n}. ${time} ${title}`),
      'Markdown links': lines((time, title) => `- [${time}](https://example.org/?t=1) ${title}`),
      'Markdown bold': lines((time, title) => `**${time}** ${title}`),
      'a Markdown table': `| Time | Title |\n|---|---|\n${lines((time, title) => `| ${time} | ${title} |`)}`,
      'no-break spaces': lines((time, title) => `${time}\u00a0-\u00a0${title}`),
      'times last': lines((time, title) => `${title} - ${time}`),
      'times last, in parentheses': lines((time, title) => `• ${title} (${time})`),
      'titles underneath': lines((time, title) => `${time}\n${title}\n`),
      'titles above': lines((time, title) => `${title}\n${time}\n`),
      'times last, after commas': lines((time, title) => `${title},${time}`),
      'ranges last': 'Welcome (0:00 - 1:30)\nThe news 1:30 to 1:02:05\nLetters\t1:02:05\t1:10:00',
      'bold lines and titles': '**00:00 Welcome**\n01:30 – **The news**\n**1:02:05** **Letters**',
      'wide digits and colons': '００：００ Welcome\n01：30 The news\n1：02：05 Letters',
      'a description under each': lines((time, title) => `${time} ${title}\nSome words about it.\n`),
      ranges: '00:00 - 01:30 Welcome\n01:30–1:02:05 The news\n1:02:05 Letters',
      'mixed styles': '00:00 Welcome\n01:30 - 05:00 The news\nLetters - 1:02:05\nLength: 1:10:00',
      units: '0m00s Welcome\n1m30s The news\n1h02m05s Letters',
      'decimal commas': '00:00:00,000 Welcome\n00:01:30,000 The news\n01:02:05,000 Letters',
      'minutes past 59': '0:00 Welcome\n1:30 The news\n62:05 Letters',
      'another order': '01:30 The news\n00:00 Welcome\n1:02:05 Letters',
      'one paragraph': `In this episode: ${lines((time, title) => `(${time}) ${title}`).replaceAll('\n', ' ')}`,
      'notes around it': `Episode 12\nLength: 1:10:00\n\n${lines((time, title) => `${time} ${title}`)}\n\nWe are live on Fridays at 19:30\n`,
      'an HTML list': `<p>Notes</p><ul>${lines((time, title) => `<li><a href="#t=${time}">${time}</a>\n  ${title}</li>`)}</ul>`,
      'HTML line breaks': lines((time, title) => `${time}&nbsp;${title}<br/>`).replaceAll('\n', ''),
      'an HTML table': `<table>${lines((time, title) => `<tr><td>${time}</td><td>${title}</td></tr>`)}</table>`,
    }),
  )('is read with %s', (_, text) => {
    expect(read(text)).toEqual(EXPECTED);
  });

  it('keeps a link after a title', () => {
    const [first] = findTimestamps(
      '00:00 Welcome <https://example.org/a>\n01:00 [News](https://example.org/b)',
    );
    expect(first).toEqual({ start: 0, title: 'Welcome', url: 'https://example.org/a' });
  });

  it.each(['01:75 News', '1.30 News', '01;30 News'])('names the line %j and does not skip it', (line) => {
    expect(() => read(`00:00 Welcome\n${line}\n05:00 Letters`)).toThrow(line);
  });

  it('refuses two lists in one file', () => {
    expect(() => read('00:00 A\n01:00 B\n\nEpisode 2\n00:00 C\n02:00 D')).toThrow(
      'start again at the line "00:00 C"',
    );
  });

  it('takes the longest of rival lists, and says so', () => {
    const warnings = [];
    const notes = `Ann wrote:\n0:00 Hi\n0:15 Joke\n\nBo wrote:\n${lines((time, title) => `${time} ${title}`)}`;
    expect(pairs(parseChapters(notes, 'in', { onWarning: ({ code }) => warnings.push(code) }))).toEqual(
      EXPECTED,
    );
    expect(warnings).toEqual(['several-lists']);
  });

  it('says when it sorts a time that may be a typo', () => {
    const warnings = [];
    parseChapters('0:00 A\n15:00 B\n2:00 C', 'in', { onWarning: ({ message }) => warnings.push(message) });
    expect(warnings).toEqual([expect.stringContaining('"2:00 C"')]);
  });

  it('is told from a transcript', () => {
    const speech = Array.from(
      { length: 30 },
      (_, n) => `${n >> 3}:${10 + (n % 8) * 6} And then we said some more.`,
    );
    expect(() => read(speech.join('\n'))).toThrow('it is a transcript');
  });

  it('is not found in prose', () => {
    expect(findTimestamps('We start at 19:30\nRead John 3:16 first.')).toEqual([]);
    expect(() => read('We start at 19:30')).toThrow('no timestamps');
  });
});

describe('a list for a platform', () => {
  const list = (...starts) => ({
    chapters: starts.map((start, n) => ({ start, title: `Part ${n + 1}` })),
    duration: 600,
  });

  it('starts at zero', () => {
    expect(write(list(2.5, 200, 400), 'apple')).toEqual({
      text: '00:00:00 Part 1\n00:03:20 Part 2\n00:06:40 Part 3\n',
      warnings: [],
    });
    const { text, warnings } = write(list(45, 200), 'youtube');
    expect(text).toBe('00:00 Intro\n00:45 Part 1\n03:20 Part 2\n');
    expect(warnings).toEqual([expect.stringContaining('"Intro" was added')]);
  });

  it('has no chapter under ten seconds on YouTube, counted after rounding', () => {
    const { text, warnings } = write(list(0, 60.9, 70.1, 100, 109.9, 595), 'youtube');
    expect(text).toBe('00:00 Part 1\n01:00 Part 2\n01:10 Part 3\n01:49 Part 5\n');
    expect(warnings).toEqual([
      expect.stringContaining('"Part 4" was left out'),
      expect.stringContaining('"Part 6"'),
    ]);
  });

  it.each(['youtube', 'spotify', 'apple'])('says that %s needs three chapters', (format) => {
    expect(write(list(0, 300), format).warnings).toEqual([expect.stringContaining('no fewer than 3')]);
  });

  it("passes on Spotify's advice", () => {
    const { warnings } = write(listOf(['x'.repeat(40), 'Party 🎉', 'End'], 20), 'spotify');
    expect(warnings.join()).toMatch(/30 s.*40 characters.*emoji/);
  });
});

describe('chapters of a text without times', () => {
  const untimed = { ...listOf(['One', 'Two', 'Three', 'Four']), untimed: true };

  it('are printed by position', () => {
    expect(write(untimed, 'text').text).toBe(' 0% One\n25% Two\n50% Three\n75% Four\n');
  });

  it.each(['json', 'vtt', 'youtube'])('are refused as %s', (format) => {
    expect(() => write(untimed, format)).toThrow(`no times, which the ${format} format needs`);
  });
});

it('reads show notes to the end, however many tags they leave open', () => {
  const notes = `<p>00:00 Welcome<p>01:30 The news${'<b>'.repeat(600)}<p>1:02:05 Letters`;
  expect(pairs(parseChapters(notes))).toEqual(EXPECTED);
});
