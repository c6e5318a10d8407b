import { describe, expect, test } from 'vitest';
import { outline, read, spoken, wordStarts } from './support.ts';

const SRT = `1
00:00:01,000 --> 00:00:03,000
Ada: The beans came up
in April.

2
00:00:03,500 --> 00:00:06,000
They were 30

3
00:00:06,000 --> 00:00:07,000
inches tall.

4
00:00:08,000 --> 00:00:09,000
Ben Okri: Mine didn't.
`;
const SAID = [
  '1 Ada: The beans came up in April.',
  '3.5 Ada: They were 30 inches tall.',
  "8 Ben Okri: Mine didn't.",
];

const vtt = (...cues: [number, number, string][]) => {
  const clock = (seconds: number) => `00:${seconds.toFixed(3).padStart(6, '0')}`;
  return `WEBVTT\n\n${cues.map(([start, end, text]) => `${clock(start)} --> ${clock(end)}\n${text}\n`).join('\n')}`;
};

describe('SRT', () => {
  test.each(
    Object.entries({
      clean: SRT,
      'Windows line ends': SRT.replaceAll('\n', '\r\n'),
      'old Mac line ends': SRT.replaceAll('\n', '\r'),
      'doubled lines': SRT.replaceAll('\n', '\n\n'),
      'no blank lines': SRT.replaceAll('\n\n', '\n'),
      'no counters': SRT.replace(/^\d\n/gm, ''),
      'dots for commas': SRT.replace(/,(\d{3})/g, '.$1'),
      'a dash in the arrow': SRT.replaceAll('-->', '—>'),
      'a title on top': `Garden talk, part one\n\n${SRT}`,
      'padded lines': SRT.replace(/^.*$/gm, ' $& '),
      styling: SRT.replace('beans', '{\\an8}<font color="red"><i>beans</i></font>'),
      'a cut inside the next times': `${SRT}\n5\n00:00:10,000 --> 00:`,
    }),
  )('%s', (_, text) => expect(outline(text)).toEqual(SAID));

  test('a cue that is only a number is speech', () => {
    expect(spoken('00:00:01,000 --> 00:00:02,000\n1984\n\n00:00:02,000 --> 00:00:03,000\nwas cold.')).toBe(
      '1984 was cold.',
    );
  });

  test('damaged times are named, with their line', () => {
    expect(() => read(SRT.replace('00:00:03,500', '00:0O:03,500'))).toThrow(
      /Line 7 of show.txt .*00:0O:03,500/,
    );
  });

  test('a colon in a sentence names no speaker', () => {
    expect(outline('00:00:01,000 --> 00:00:02,000\nRemember: water them.')).toEqual([
      '1 Remember: water them.',
    ]);
  });
});

describe('WebVTT', () => {
  test('skips notes, styles, identifiers and settings, and resolves markup', () => {
    const file = `WEBVTT - a title\nLanguage: fr-CA\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:02.000 align:start line:0%\n<v.loud Zo&euml;>R&amp;D is <b>1 &lt; 2</b>, <live>.</v>\n\nNOTE check this\nlater\n\nsecond cue\n01:00:02.000 --> 01:00:03.000\nStill me.\n`;
    expect(outline(file)).toEqual(['1 Zoë: R&D is 1 < 2, <live>.', '3602 Zoë: Still me.']);
    expect(read(file).language).toBe('fr');
  });

  test('two voices share their cue', () => {
    expect(outline(vtt([2, 4, '<v Ada>Ready?\n<v Ben>Ready.']))).toEqual(['2 Ada: Ready?', '3 Ben: Ready.']);
  });

  test('long turns with voices are no chapters', () => {
    expect(read(vtt([0, 25, '<v Ada>We sowed.'], [25, 59, '<v Ben>We waited.'])).sentences).toHaveLength(2);
  });

  test('names in the text count when they come back', () => {
    const file = vtt(
      [0, 1, 'ada_l: Hi.'],
      [1, 2, 'ben: Hello.'],
      [2, 3, 'ada_l: Beans.'],
      [3, 4, 'ben: Peas.'],
    );
    expect(read(file).sentences.map(({ speaker }) => speaker)).toEqual(['ada_l', 'ben', 'ada_l', 'ben']);
    expect(outline(vtt([0, 1, 'Garden Talk: a show.']))).toEqual(['0 Garden Talk: a show.']);
  });

  test('cues are sorted, cut at the next one, and given an end', () => {
    const { sentences } = read(vtt([4, 0, 'Third.'], [0, 3, 'First.'], [2, 4, 'Second.']));
    expect(sentences).toMatchObject([
      { start: 0, end: 2 },
      { start: 2, end: 4 },
      { start: 4, text: 'Third.' },
    ]);
    expect(sentences[2].end).toBeGreaterThan(4);
  });

  test('a clock that starts again is reported', () => {
    expect(read(vtt([0, 2, 'One.'], [55, 57, 'Two.'], [0, 3, 'Three.'])).warnings).toEqual([
      'cues-reordered',
    ]);
  });

  test('a translation under each cue is left out, with a warning', () => {
    const file = vtt([0, 2, 'Good morning.\n早上好。'], [2, 4, 'The beans are up.\n豆子发芽了。']);
    expect(spoken(file)).toBe('Good morning. The beans are up.');
    expect(read(file).warnings).toEqual(['bilingual-captions']);
  });

  test('music alone has a length and no sentences', () => {
    expect(read(vtt([0, 9, '[Music]']))).toMatchObject({ sentences: [], duration: 9 });
  });
});

describe('repeated captions', () => {
  const ROLLING = vtt(
    [0, 1.99, ' \ndid<00:00:00.500><c> they</c><00:00:01.000><c> grow</c>'],
    [1.99, 2, 'did they grow\n '],
    [2, 2.99, 'did they grow\nyes'],
    [2.99, 3, 'yes\n '],
    [3, 3.99, 'yes\nyes'],
    [3.99, 4, 'yes\n '],
    [4, 6, 'yes\nthey<00:00:04.600><c> did</c>'],
  );

  test("YouTube's give each word once, with its time", () => {
    expect(wordStarts(ROLLING)).toEqual([
      ['did', 0],
      ['they', 0.5],
      ['grow', 1],
      ['yes', 2],
      ['yes', 3],
      ['they', 4],
      ['did', 4.6],
    ]);
  });

  test('also after a converter dropped the tags, or the short cues', () => {
    const bare = ROLLING.replace('WEBVTT', '').replace(/<[^>]+>/g, '');
    expect(spoken(bare)).toBe('did they grow yes yes they did');
    expect(spoken(bare.replace(/.*990 -->.*\n.*\n \n/g, ''))).toBe('did they grow yes yes they did');
  });

  test('also when they grow or slide on one line', () => {
    const lines = ['we sowed', 'we sowed the beans', 'the beans in early', 'in early April'];
    expect(spoken(vtt(...lines.map((line, at): [number, number, string] => [at, at + 1, line])))).toBe(
      'we sowed the beans in early April',
    );
  });

  test('words that were said again stay', () => {
    const cues = Array.from({ length: 40 }, (_, at): [number, number, string] => [
      at,
      at + 1,
      'Thank you,\nthank you.',
    ]);
    expect(read(vtt(...cues)).sentences).toHaveLength(40);
  });

  test("Whisper's underlined words become word times", () => {
    const file = vtt(
      [0, 1, '<u>Go</u> on.'],
      [1, 1.2, 'Go on.'],
      [1.2, 2, 'Go <u>on.</u>'],
      [2, 3, '<u>Go</u> on.'],
      [3, 4, 'Go<u> on.</u>'],
    );
    expect(wordStarts(file)).toEqual([
      ['Go', 0],
      ['on.', 1.2],
      ['Go', 2],
      ['on.', 3],
    ]);
  });
});
