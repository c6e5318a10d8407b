import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseChapters } from '../../src/chapters/formats.ts';
import { findTimestamps } from '../../src/chapters/timestamps.ts';
import { formatClock } from '../../src/core/time.ts';
import { pairs, read } from './support.ts';

function judge(text: string, duration?: number) {
  const warnings: string[] = [];
  const { chapters } = parseChapters(text, 'in.txt', {
    duration,
    onWarning: ({ code }) => warnings.push(code),
  });
  return { starts: chapters.map(({ start }) => start), warnings };
}

const table = (header: string, ...times: string[]) =>
  [`${header},Title`, ...times.map((time, n) => `${time},Part ${n + 1}`)].join('\n');
const MEANT = [0, 150, 845];

describe('lengths', () => {
  it.each([
    table('Duration', '2:30', '11:35', '4:00'),
    table('Length (s)', '150', '695', '240'),
    'No.;Item;Planned duration\n1;Headlines;0:02:30\n2;Ferries;0:11:35\n3;Weather;0:04:00\n;Total;0:18:05',
    'Durations:\nHeadlines 2:30\nFerries 11:35\nWeather 4:00',
  ])('are summed under a heading (%#)', (text) => {
    expect(judge(text)).toEqual({ starts: MEANT, warnings: [] });
  });

  it.each(['Headlines (2:30)\nFerries (11:35)\nWeather (4:00)', table('Time', '2:30', '11:35', '4:00')])(
    "are otherwise known only by the episode's length (%#)",
    (text) => {
      expect(() => judge(text)).toThrow('may be lengths');
      expect(judge(text, 1086)).toEqual({ starts: MEANT, warnings: ['times-reread'] });
    },
  );

  it('need a unit where they may be minutes', () => {
    expect(() => judge(table('Duration', '2', '12', '4'))).toThrow('minutes or seconds');
    expect(judge(table('Duration (min)', '2', '12', '4')).starts).toEqual([0, 120, 840]);
  });
});

describe("a spreadsheet's times", () => {
  it.each([
    ['minutes and seconds', table('Start', '0', '2.3', '14.05'), MEANT],
    ['took for hours', table('Start', '00:00:00', '02:30:00', '14:05:00'), MEANT],
  ])("name the doubt (%s), which the episode's length settles", (doubt, text, starts) => {
    expect(() => judge(text)).toThrow(doubt);
    expect(judge(text, 1200)).toEqual({ starts, warnings: ['times-reread'] });
  });

  it('may be whole minutes', () => {
    const text = table('Start', '0', '3', '14');
    expect(() => judge(text)).toThrow('may be minutes');
    expect(judge(text, 1200).starts).toEqual([0, 180, 840]);
  });

  it('may be fractions of a day', () => {
    expect(judge(table('Start', '0', '0.001736111', '9.780093E-03')).starts).toEqual(MEANT);
  });

  it('stand where a unit or the length bears them out', () => {
    expect(judge(table('Start (s)', '0', '2.3', '14.05')).starts).toEqual([0, 2.3, 14.05]);
    expect(judge(table('Start', '0:00:00', '1:30:00', '3:00:00'), 14_000).starts).toEqual([0, 5400, 10_800]);
  });
});

it.each([
  table('On air', '18:00:00', '18:02:30', '18:14:05'),
  table('Planned start', '18:00', '18:02:30', '18:14:05'),
  '01:00:00 Headlines\n01:02:30 Ferries\n01:14:05 Weather',
])("counts a timeline's or a running order's times from its start (%#)", (text) => {
  expect(judge(text)).toEqual({ starts: MEANT, warnings: ['times-reread'] });
});

it('reads a running order in hours and minutes', () => {
  expect(judge(table('On air', '09:05', '09:07', '09:19'), 3600).starts).toEqual([0, 120, 840]);
});

it('reads times without their minutes', () => {
  expect(judge(':00 Hello\n:45 Tides\n14:05 Bye').starts).toEqual([0, 45, 845]);
});

it('reads 1:10 after 55:20 as hours and minutes, unless the episode is shorter', () => {
  const text = '0:00 Hello\n55:20 Tides\n1:10 Post\n1:25 Bye';
  expect(judge(text)).toEqual({ starts: [0, 3320, 4200, 5100], warnings: ['times-reread'] });
  expect(judge(text, 3500)).toEqual({ starts: [0, 70, 85, 3320], warnings: ['chapters-reordered'] });
});

it.each([
  ['verses', 'Readings\nIsaiah 9:6\nMatthew 5:14'],
  ['verses', 'Jesaja 9:6\nMatthäus 11:28'],
  ['verses', '5:14 You are the light\n5:15 Nor do people light a lamp\n5:16 In the same way'],
  ['times of day', '8:00 am Breakfast\n11:15 a.m. Walk'],
  ['times of day', '18:30 Doors open\n19:45 Concert'],
  ['times of day', '18:00 Headlines\n18:02 Ferries\n18:14 Weather'],
  ['lengths', '1. Ebb (3:20)\n2. Flood (3:58)\n3. Slack water (4:41)'],
  ['times of day', table('Time', '18:30', '19:45')],
])('finds no chapters in %s (%#)', (kind, text) => {
  expect(() => read(text)).toThrow(kind);
  expect(findTimestamps(text)).toEqual([]);
});

it('keeps titles that only look like a verse or a time of day', () => {
  expect(read('Intro 0:00\nJohn 3:16\nMark 8:28')).toHaveLength(3);
  expect(read('00:00 Hallo\n05:00 am Strand\n09:30 AM radio\n11:00 Am Ende')).toHaveLength(4);
});

it.each([
  '9:00 Walk\n10:30 Lunch\n\n00:00 Hello\n02:31 Tides\n04:07 Bye',
  '00:00 Hello\n02:31 Tides\n04:07 Bye\nAt the boathouse:\n18:30 Supper\n20:00 Songs',
])('leaves out a schedule that no word gives away (%#)', (text) => {
  expect(judge(text).starts).toEqual([0, 151, 247]);
});

it.each(['after 11:20 Post', '1S:20 Post', '1:02:O5 Post'])('quotes the last line %j', (line) => {
  expect(() => read(`00:00 Hello\n04:00 Tides\n${line}`)).toThrow(line);
});

describe('a line in the middle', () => {
  const around = (line: string) => `00:00 Hello\n04:00 Tides\n${line}\n20:00 Bye`;

  it.each(['approx. 11:20 Post', '~11:20 Post', '11:20ish Post', 'Post - 11:20'])(
    'is read from %j',
    (line) => {
      expect(read(around(line))[2]).toEqual([680, 'Post']);
    },
  );

  it.each([
    'l1:2O Post',
    '11:2O Post',
    '11 :20 Post',
    "11'20 Post",
    '1120 Post',
    '??:?? Post',
    '11 min Post',
    'From 11:20 Post',
    'The post, 11:20 or so',
  ])('is quoted in an error for %j', (line) => expect(() => read(around(line))).toThrow(line));
});

describe('a clean list', () => {
  const settings = { seed: 19, numRuns: 300 };
  const titles = fc.constantFrom(
    'Tides',
    'Über uns',
    '2024 recap',
    'Ask Mark',
    'Why we rise at dawn',
    'AM radio',
  );
  const lists = fc
    .array(fc.tuple(titles, fc.integer({ min: 15, max: 1500 })), { minLength: 2, maxLength: 9 })
    .map((items) => {
      let time = 0;
      return items.map(([title, length]) => {
        time += length;
        return [time - length, title];
      });
    });
  const styles = fc.constantFrom(
    (time, title) => `${time} ${title}`,
    (time, title) => `- (${time.replace(/^0/, '')}) ${title}`,
    (time, title) => `${title} – ${time}`,
  );
  const hour = fc
    .tuple(fc.integer({ min: 6, max: 11 }), fc.constantFrom('00', '15', '30'))
    .map((parts) => parts.join(':'));
  const verse = fc
    .tuple(
      fc.constantFrom('John', '1 Cor.', 'Psalm', 'Read Acts'),
      fc.integer({ min: 1, max: 28 }),
      fc.integer({ min: 1, max: 59 }),
    )
    .map(([book, chapter, number]) => `${book} ${chapter}:${number}`);
  const paragraphs = fc.array(
    fc.oneof(
      fc.constantFrom('Thanks for listening.', 'Recorded on 12.05.2024', 'Episode 41', 'Links:'),
      fc.array(verse, { minLength: 1, maxLength: 3 }).map((verses) => verses.join('\n')),
      fc
        .tuple(hour, fc.constantFrom(' am', 'pm', ' PM', ' Uhr', ' CET'))
        .map(([time, mark]) => `${time}${mark} Choir`),
      hour.map((time) => `We are live on Fridays at ${time}`),
      fc
        .array(hour, { minLength: 1, maxLength: 3 })
        .map((times) => `Service times:\n${times.map((time) => `${time} Mass`).join('\n')}`),
    ),
    { maxLength: 4 },
  );
  const linesOf = (list, style) => list.map(([start, title]) => style(formatClock(start), title));

  it('reads the same with prose, times of day and verses around it', () => {
    const property = fc.property(lists, styles, paragraphs, paragraphs, (list, style, above, below) => {
      const notes = [...above, linesOf(list, style).join('\n'), ...below].join('\n\n');
      expect(read(notes)).toEqual(list);
      expect(pairs({ chapters: findTimestamps(notes) })).toEqual(list);
    });
    fc.assert(property, settings);
  });

  it('never loses a line from the middle to a slip of the finger', () => {
    const slips = fc.tuple(fc.nat(), fc.nat(4), fc.constantFrom('', 'O', 'l', '.', ';', ' ', ':', 'x', ','));
    const long = lists.filter((list) => list.length > 2);
    const property = fc.property(long, slips, (list, [row, place, typed]) => {
      const lines = linesOf(list, (time, title) => `${time} ${title}`);
      const index = 1 + (row % (list.length - 2));
      lines[index] = lines[index].slice(0, place) + typed + lines[index].slice(place + 1);
      let count = list.length;
      try {
        count = read(lines.join('\n')).length;
      } catch (error) {
        expect(error.message).toContain(lines[index].trim());
      }
      expect(count).toBe(list.length);
    });
    fc.assert(property, settings);
  });
});
