import { expect, it } from 'vitest';
import { parseChapters } from '../../src/chapters/formats.ts';
import { read, write } from './support.ts';

const event = (n: number, from: string, to = from) =>
  `00${n}  AX  V  C  00:00:00:00 00:00:09:00 ${from} ${to}`;
const edl = (...lines: string[]) => ['TITLE: Cut 3', 'FCM: NON-DROP FRAME', '', ...lines].join('\r\n');
const EXPECTED = [
  [0, 'Opening'],
  [95.5, 'The weir'],
];

it.each(
  Object.entries({
    "Resolve's markers": edl(
      event(1, '01:00:00:00'),
      ' |C:ResolveColorBlue |M:Opening |D:1',
      event(2, '01:01:35:12'),
      'A note |C:ResolveColorRed |M:The weir |D:48',
    ),
    locators: edl(
      event(1, '10:00:00:00'),
      '* FROM CLIP NAME: a.mov',
      '* LOC: 10:00:00:00 RED  Opening',
      '* LOC: 10:01:35:12 CYAN The weir',
    ),
    'long clips': edl(
      ...[event(1, '00:00:00:00'), event(2, '00:00:00:00')].flatMap((line) => [
        line,
        '* FROM CLIP NAME: Opening.wav',
      ]),
      event(3, '00:01:35:15', '00:04:00:29'),
      '* FROM CLIP NAME: The weir.mp3',
    ),
  }),
)('reads an EDL of %s', (_, text) => expect(read(text)).toEqual(EXPECTED));

it('refuses an EDL of cuts', () => {
  const cuts = [1, 2, 3].flatMap((n) => [event(n, `01:00:0${n}:00`), `* FROM CLIP NAME: shot${n}.mov`]);
  expect(() => read(edl(...cuts))).toThrow('no markers');
});

it('writes markers one frame long, in frames that every timeline has', () => {
  expect(write({ chapters: [{ start: 59.96, title: 'The weir' }] }, 'edl').text).toContain(
    '001  001      V     C        01:00:59:23 01:01:00:00 01:00:59:23 01:01:00:00  \n |C:ResolveColorBlue |M:The weir |D:1\n',
  );
});

it("reads the default edition of Matroska's XML, with its nested and hidden chapters", () => {
  const atom = (start: string, title: string, more = '') =>
    `<ChapterAtom><ChapterUID>77</ChapterUID>${more}<ChapterTimeStart>${start}</ChapterTimeStart>
    <ChapterDisplay><ChapterString>${title}</ChapterString></ChapterDisplay></ChapterAtom>`;
  const xml = `<?xml version="1.0"?><Chapters><EditionEntry>${atom('00:00:00', 'Other cut')}</EditionEntry>
    <EditionEntry><EditionFlagDefault>1</EditionFlagDefault>
    ${atom('00:00:00.000000000', 'Locks &amp; weirs', atom('00:01:35.500000000', 'The weir'))}
    ${atom('00:02:00', 'Off', '<ChapterFlagEnabled>0</ChapterFlagEnabled>')}
    ${atom('00:03:00', 'Cue', '<ChapterFlagHidden>1</ChapterFlagHidden>')}</EditionEntry></Chapters>`;
  expect(parseChapters(xml).chapters).toEqual([
    { start: 0, title: 'Locks & weirs' },
    { start: 95.5, title: 'The weir' },
    { start: 180, title: 'Cue', hidden: true },
  ]);
});

it('takes no other XML for a list of timestamps', () => {
  expect(() => read('<?xml version="1.0"?>\n<cuts>\n<at>\n00:00 1\n01:30 2\n</at></cuts>')).toThrow(
    'it is XML',
  );
});

it('reads a CUE sheet in hundredths', () => {
  const tracks = ['0:0:00', '1:35:50', '70:2:90'].map((time, n) => `TRACK ${n + 1} AUDIO\nINDEX 01 ${time}`);
  expect(read(['FILE "a.m4b" MP4', ...tracks].join('\n')).map(([start]) => start)).toEqual([0, 95.5, 4202.9]);
});
