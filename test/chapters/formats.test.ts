import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { CHAPTER_FORMATS, parseChapters } from '../../src/chapters/formats.ts';
import { HELP } from '../../src/cli/flags.ts';
import { missing } from '../support/programs.ts';
import { AWKWARD_TITLES, listOf, read, write } from './support.ts';

const EXPECTED = [
  [0, 'Welcome'],
  [1341.2, 'Café, news'],
];

describe("other programs' files", () => {
  it.each(
    Object.entries({
      'Podlove in a feed': `<rss xmlns:x="http://podlove.org/simple-chapters"><item><x:chapters><x:chapter start="22:21.2" title="Caf&#233;, news"/><x:chapter start="0" title="Welcome"/></x:chapters></item></rss>`,
      "Podlove's JSON":
        '[{"start":"00:00:00.000","title":"Welcome"},{"start":"00:22:21.200","title":"Café, news"}]',
      "ffprobe's JSON":
        '{"chapters":[{"start":0,"start_time":"0.0","tags":{"title":"Welcome"}},{"start":1341200,"start_time":"1341.2","tags":{"title":"Café, news"}}]}',
      'JSON with units in its names':
        '{"chapters":[{"Name":"Welcome","positionSec":0},{"Name":"Café, news","start_offset_ms":1341200}]}',
      "AssemblyAI's chapters":
        '{"chapters":[{"gist":"Welcome","start":0},{"gist":"Café, news","start":1341200}]}',
      Hindenburg:
        '<Session><Markers><Marker Name="Welcome" Type="Chapter"/><Marker Name="Cough" Time="1:00"/><Marker Name="Café, news" Time="22:21.200" Type="Chapter"/></Markers></Session>',
      WebVTT:
        'WEBVTT - chapters\n\nNOTE x\n\nfirst\n00:00.000 --> 22:21.200\nWelcome\n\n22:21.200 --> 30:00.000\nCafé,\nnews\n',
      'FFMETADATA in nanoseconds':
        ';FFMETADATA1\ntitle=Show\n[CHAPTER]\nSTART=0\ntitle=Welcome\n[CHAPTER]\nSTART=1341200000000\nTITLE=Café,\\\nnews\n[STREAM]\ntitle=x',
      'Vorbis comments from 000':
        'ARTIST=Me\nchapter000name=Welcome\nchapter000=00:00:00.000\nCHAPTER001=00:22:21.200\nCHAPTER001NAME=Café, news',
      CUE: 'TITLE "Show"\nFILE "a.wav" WAVE\n track 1 audio\n  title Welcome\n  index 1 0:00:00\n TRACK 02 AUDIO\n  TITLE "Café, news"\n  INDEX 00 22:19:00\n  INDEX 01 22:21:15',
      'Audacity with decimal commas':
        '0,000000\t0,000000\tWelcome\n\\\t100,0\t200,0\n1341,200000\t1341,200000\tCafé, news',
      'Reaper in seconds':
        '#,Name,Start,End,Length,Color\nR1,Welcome,0.000,10.000,10.000,FF0000\nM1,"Café, news",1341.200,,,',
      'Audition without its last column':
        '\ufeffName\tStart\tDuration\tTime Format\tType\tDescription\r\nWelcome\t0:00.000\t0:00.000\tdecimal\tCue\r\nCafé, news\t22:21.200\t0:00.000\tdecimal\tCue',
      'Audition in samples':
        'Name\tStart\tDuration\tTime Format\nWelcome\t0\t0\t48000 Hz\nCafé, news\t64377600\t0\t48000 Hz',
      'a German spreadsheet':
        'sep=;\nFolge 12;;\n;;\nTITLE;Start Time;\nWelcome;0;\n;;\nCafé, news;1.341,20;\n',
      'a table in milliseconds': 'Start (ms), Chapter\n0, Welcome\n1341200, "Café, news"',
      'a table without a header': '0,Welcome\n1341.2,"Café, news"',
      'a Markdown fence': '```csv\nstart,title\n0,Welcome\n1341.2,"Café, news"\n```',
    }),
  )('reads %s', (_, text) => {
    expect(read(text)).toEqual(EXPECTED);
  });

  it.each(
    [
      ['#,Name,Start\nM1,A,1.1.00', 'beats, frames or samples'],
      ['#,Name,Start\nM1,A,0:01:02:15', 'beats, frames or samples'],
      ['#,Name,Start\nM1,A,441000', 'beats, frames or samples'],
      ['Name\tStart\tTime Format\nA\t00:01:02:15\t25 fps', '"25 fps"'],
      ['start,title\n0,A\n90,5,B', 'line 3 has more cells'],
      ['start;title\n0;A\n70;B\n1,341;C', 'line 4 ("1,341")'],
      ['start,title\n12:05:30 AM,A', 'line 2 ("12:05:30 AM")'],
      ['0.0\t1.0\tA\nsoon\t2.0\tB', 'line 2'],
      ['{"chapters":[{"title":"A"}]}', 'chapter 1 has no "startTime"'],
      ['{"chapters":[{"startTime":-1}]}', 'starts at -1 s'],
      ['{"chapters":[', 'not valid JSON'],
      ['{"segments":[]}', 'no list of chapters'],
      ['<chapters><chapter start="0" title="A"/>', 'cut short'],
      ['<rss><chapters/><chapters/></rss>', '2 episodes'],
      ['WEBVTT\n\n00:00.000 --> 00:02.000\n<v Ann>Hello.', 'it is a transcript'],
      [
        'FILE "a" WAVE\nTRACK 01 AUDIO\nINDEX 01 00:00:00\nFILE "b" WAVE\nTRACK 02 AUDIO',
        'several audio files',
      ],
      [' \n', 'it is empty'],
      ['00:00 A\n'.repeat(10_001), 'over 10000 chapters'],
    ].map(([text, cause]) => [cause, text]),
  )('refuses with %j', (cause, text) => {
    expect(() => read(text)).toThrow(cause);
  });

  it.each([
    ['took for hours', 'Start,Title\n0:00,A\n12:30,B\n25:10:00,C'],
    ['milliseconds', 'start,title\n0,A\n90500,B\n600000,C'],
    ['milliseconds', '[{"start": 0, "title": "A"}, {"start": 90500, "title": "B"}]'],
  ])('refuses times in the wrong unit (%#)', (cause, text) => {
    expect(() => read(text)).toThrow(cause);
  });
});

describe('writing', () => {
  const linked = {
    chapters: [
      { start: 0, title: 'A', url: 'https://example.org/?a=1&b=2', image: 'https://example.org/a.png' },
    ],
  };

  it.each(['json', 'podlove', 'csv', 'vorbis'])(
    'carries links in %s, and pictures if it has them',
    (format) => {
      const [{ url, image }] = parseChapters(write(linked, format).text, 'in').chapters;
      expect([url, image]).toEqual([
        linked.chapters[0].url,
        format === 'vorbis' ? undefined : linked.chapters[0].image,
      ]);
    },
  );

  it('leaves hidden chapters out of every format but JSON', () => {
    const list = listOf(['A', 'Unlisted', 'B']);
    Object.assign(list.chapters[1], { hidden: true });
    expect(
      CHAPTER_FORMATS.filter(({ name }) => write(list, name).text.includes('Unlisted')).map(
        ({ name }) => name,
      ),
    ).toEqual(['json']);
  });

  it.each(['csv', 'reaper', 'audition'])('starts no cell of %s with a formula', (format) => {
    expect(write(listOf(['=1+1', '+1', '-1', '@x']), format).text).not.toMatch(/(^|[,\t])"?[=+@-]/m);
  });

  it.each(['text', 'vtt'])('does not take long titles in %s for a transcript', (format) => {
    const titles = Array(25).fill(`Could you say ${'a little '.repeat(10)}more about it?`);
    expect(read(write(listOf(titles, 200), format).text)).toHaveLength(25);
  });

  it('says when the last end had to be made up', () => {
    const { text, warnings } = write({ chapters: [{ start: 0, title: 'A' }] }, 'vtt');
    expect(text).toContain('00:00:00.000 --> 00:00:01.000');
    expect(warnings).toEqual([expect.stringContaining('--duration')]);
  });

  it.each([
    ['cue', 99],
    ['vorbis', 999],
  ])('refuses more chapters than %s can number', (format, limit) => {
    expect(read(write(listOf(Array(limit).fill('A')), format).text)).toHaveLength(limit);
    expect(() => write(listOf(Array(limit + 1).fill('A')), format)).toThrow(`${limit} `);
  });

  it('names every format in the help', () => {
    expect(HELP.format.replace(' (default)', '').split(/, | or /)).toEqual(
      CHAPTER_FORMATS.map(({ name }) => name),
    );
  });

  it.skipIf(missing('ffprobe'))('gives FFMETADATA that ffmpeg reads whole', () => {
    const input = write(listOf(AWKWARD_TITLES), 'ffmetadata').text;
    const output = execFileSync(
      'ffprobe',
      ['-v', 'error', '-f', 'ffmetadata', '-show_chapters', '-of', 'json', '-'],
      { input },
    );
    const found = JSON.parse(String(output)).chapters.map(({ start_time, tags }) => [
      Number(start_time),
      tags.title.trim(),
    ]);
    expect(found).toEqual(AWKWARD_TITLES.map((title, index) => [index * 60, title]));
  });
});

it('names the fault in JSON that opens with a comment', () => {
  expect(() => parseChapters('// exported\n{"chapters":[{"startTime":0}]}')).toThrow('not valid JSON');
});
