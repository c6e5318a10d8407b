import { describe, expect, test } from 'vitest';
import { outline, read, spoken } from './support.ts';

const TURNS = [
  { name: 'Ada Lane', seconds: 2, text: 'The beans came up.' },
  { name: 'Speaker 2', seconds: 7, text: 'Mine are late.' },
  { name: 'Ada Lane', seconds: 9, text: 'Give them a week.' },
];

/** In a layout, N stands for the name, S for the second and T for the text. */
const layOut = (layout: string) =>
  TURNS.map(({ name, seconds, text }) =>
    layout.replace(/\b[NT]\b|S/g, (key) => ({ N: name, S: `${seconds}`, T: text })[key]!),
  ).join('\n');

describe('text with times', () => {
  test.each([
    'N  0:0S\nT\n',
    'N (00:0S.000)\nT\n',
    'N (00:0S):\nT\n',
    'N [00:00:0S]: T',
    'N: [00:00:0S] T',
    'N: 00:0S T',
    'N 00:0S T',
    'N - 0:0S\nT',
    '[N] 00:00:0S\nT',
    '[00:00:0S] N: T',
    '[00:00:0S] **N:** T',
    '**[00:00:0S] N:**\n\nT',
    '### N (0:0S)\n\nT',
    '[00:00:0S] **N** T',
    '[00:00:0S.000] - N\nT\n',
    '(0:0S) N: T',
    '0:0S - N: T',
    '00:00:0S\tN: T',
    '00:0S N\nT',
    '00:00:0S\nN\nT\n',
    'N\n00:00:0S\nT\n',
    '00:00:0S:00 - 00:00:0S:20\nN\nT\n',
    '[00:0S](https://example.com/?t=S) N: T',
    '<cite>N:</cite>\n<time>0:0S</time>\n<p>T</p>',
    '<p><b>N</b> <span>(0:0S)</span><br>T</p>',
  ])('%j', (layout) => {
    const expected = TURNS.map(({ name, seconds, text }) => `${seconds} ${name}: ${text}`);
    expect(outline(layOut(layout))).toEqual(expected);
    expect(outline(`Garden talk, episode 12\n\n${layOut(layout)}`)).toEqual(expected);
  });

  test.each([
    '00:00:0S T\n',
    '0:0S\nT',
    '[S.00 --> S.90]  T',
    '[S.00s -> S.90s] T',
    '[00:0S.000 --> 00:0S.900]  T',
    '[00:0S.00]T',
    '0:00:0S.000,0:00:0S.900\nT\n',
    'S.000000\tS.900000\tT',
    '0m0Ss T',
    '1. **[00:0S–00:0S.9]** T',
    '[00:00:0S.000 --> 00:00:0S.900] \x1b[38;5;71m T \x1b[0m',
  ])('%j', (layout) => {
    expect(outline(layOut(layout))).toEqual(TURNS.map(({ seconds, text }) => `${seconds} ${text}`));
  });

  test('times inside a paragraph time what follows them', () => {
    expect(
      outline('Ada: We sowed. [00:00:04] We waited.\nBen: So did [00:00:08] we. [00:00:10] Then rain.'),
    ).toEqual([
      '0 Ada: We sowed.',
      '4 Ada: We waited.',
      expect.stringMatching(/^[4-7]\.\d+ Ben: So did we\.$/),
      '10 Ben: Then rain.',
    ]);
  });

  test("a page's chapter list, headings and footer are not speech", () => {
    const page = `0:00 Intro\n4:00 Beans\n\n## [00:00] Intro\n${layOut('[00:0S] T')}\n\nTranscribed by https://otter.ai`;
    expect(outline(page)).toEqual(TURNS.map(({ seconds, text }) => `${seconds} ${text}`));
  });

  test('an hour of the day is no timestamp', () => {
    expect(spoken('Ada  0:02\nWe met at\n10:30 in the shed.\nBen  0:07\nAt 9:15 I left.')).toBe(
      'We met at 10:30 in the shed. At 9:15 I left.',
    );
    expect(spoken('0:02 We met at\n10:30 in the shed.\n0:07 I left.')).toBe(
      'We met at 10:30 in the shed. I left.',
    );
    expect(read('We met early.\n10:30 suited us. Read John (3:16) too.').untimed).toBe(true);
  });

  test('lines in the same second share it', () => {
    const [first, second] = read('0:01 Yes.\n0:01 Yes.\n0:02 Good.').sentences;
    expect([first.start, first.end, second.start, second.end]).toEqual([1, 1.5, 1.5, 2]);
  });

  test('long turns are said to be approximate', () => {
    const turn = 'The beans came up in April. '.repeat(40);
    expect(read(`Ada  0:00\n${turn}\nBen  1:20\n${turn}`).warnings).toEqual(['approximate-times']);
  });
});

describe('text without times', () => {
  test('has speakers, and times at an ordinary speaking rate', () => {
    const { sentences, duration, untimed } = read(
      `# Garden talk\n\nAda: ${'The beans came up early this year. '.repeat(20)}\n\n**Ben:** Mine\ndid not.`,
    );
    expect(untimed).toBe(true);
    expect(sentences[0]).toMatchObject({ start: 0, speaker: 'Ada' });
    expect(sentences.at(-1)).toMatchObject({ speaker: 'Ben', text: 'Mine did not.' });
    expect((143 / duration) * 60).toBeGreaterThan(140);
    expect((143 / duration) * 60).toBeLessThan(200);
  });
});

test('a page gives only the text that it shows, however many tags it leaves open', () => {
  const head = '<html><title>Page</title><nav>Home</nav><h1>Show</h1><script>if (a<b) go("<p>")</script>';
  const turn = (minute) => `<p title="a > b"><font><b>[${minute}:00] Fish &amp; chips.<!-- <p>No -->`;
  const minutes = Array.from({ length: 300 }, (_, minute) => minute);
  expect(outline(head + minutes.map(turn).join('\n'))).toEqual(minutes.map((m) => `${m * 60} Fish & chips.`));
});
