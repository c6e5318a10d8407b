import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseOutline } from '../../src/outline/read.ts';

const TITLES = ['Tomatoes, from seed', 'The rail strike', 'Sourdough in C#'];
const [first, second, third] = TITLES;
const titlesOf = (text) => parseOutline(text).map(({ title }) => title);
const marked = (mark) => TITLES.map((title, index) => mark(title, index + 1)).join('\n');

describe('an outline', () => {
  it.each([
    ['lines', marked((title) => title)],
    ['lines from Windows, with blank ones', `\ufeff${TITLES.join('\r\n\r\n')}\r\n`],
    ['lines under a label', `Topics:\n${marked((title) => title)}`],
    ['dashes', marked((title) => `- ${title}`)],
    ["a word processor's bullets", marked((title) => `•\t${title}`)],
    ['dashes behind tabs', marked((title) => `\t- ${title}`)],
    ['numbers behind tabs', marked((title, number) => `\t${number}. ${title}`)],
    ['tasks', marked((title) => `* [ ] ${title}`)],
    ['numbers', marked((title, number) => `${number}) ${title}`)],
    ['an indented list under a title', `Episode 12\n${marked((title, number) => `   ${number}. ${title}`)}`],
    ['timestamps of another edit', marked((title, number) => `(0${number}:30) - ${title}`)],
    ['ranges of time', marked((title, number) => `0${number}:00 - 0${number + 1}:00 ${title}`)],
    ['timestamps after the titles', marked((title, number) => `- ${title} 0${number - 1}:00`)],
    ['timestamps in brackets after the titles', marked((title, number) => `${title} (0${number - 1}:00)`)],
    [
      'Roman numerals over letters',
      marked((title, number) => `${'I'.repeat(number)}. ${title}\nA. one\nB. two`),
    ],
    ['capital letters', marked((title, number) => `${' ABC'[number]}) ${title}`)],
    ['a list with an item struck out', `- ~~The weather~~\n${marked((title) => `- ${title}`)}`],
    ['Markdown with tags', marked((title) => `- <b>${title}</b>&nbsp;<br>`)],
    [
      "a feed's notes that open with bare text",
      `Petra is back.<ul>${marked((title) => `<li>${title}`)}</ul>`,
    ],
    ['a sheet of one column', `"${first}"\n${second}\n${third}`],
    ['a sheet with numbers and empty columns', marked((title, number) => `${number},"${title}",,`)],
    ['cells with markup', `Topic\tNotes\n${marked((title) => `**${title}**&nbsp;\tnone`)}`],
    ['bold text', marked((title) => `- **${title}**`)],
    [
      'headings',
      `# Episode 12\n\n${marked((title) => `## ${title}\nSome notes.\n- one\n- two`)}\n## Links\n- Our site`,
    ],
    ['lines over bullets', marked((title) => `${title}\n- one\n- two`)],
    [
      'numbers over bullets that lost their indentation',
      marked((title, number) => `${number}. ${title}\n- one`),
    ],
    ['two parts', `## Part one\n- ${first}\n- ${second}\n## Part two\n- ${third}`],
    ['front matter', `---\ntitle: Twelve\ntags:\n- food\n---\n${marked((title) => `- ${title}`)}`],
    [
      'show notes',
      `# Episode 12\n\nPetra is back, with a cold.\n\n${marked((title) => `- ${title}`)}\n\nLinks:\n- [Seeds](https://example.com)\n- Trains\n\nThanks for listening!`,
    ],
    [
      'notes that name their topics',
      `Our guest:\n- Tom\n- a baker\n\n## What we discuss\n${marked((title) => `- ${title}`)}\n\n## Thanks\n- Sam\n- Ida`,
    ],
    [
      'a page',
      `<h1>Episode 12</h1><p>Petra is back.</p><ol>${marked((title) => `<li><p>${title}</p>`)}</ol><p><b>Resources</b></p><ul><li><a href="https://example.com">Seeds</a></ul>`,
    ],
    [
      "a feed's notes",
      `<p><a href="https://example.com">Comment</a></p><p>Members hear no adverts</p><p>Featuring:</p><ul><li>Petra<li>Tom</ul><p>Show Notes:</p><ul>${marked((title) => `<li>${title}`)}</ul><p>Found a mistake?</p>`,
    ],
    ['lines in colour', marked((title) => `\x1b[32m${title}\x1b[0m`)],
    ['a page of broken lines', `<p>Topics:<br>${marked((title) => `- ${title}<br>`)}</p>`],
    ["a page's table", `<table><tr><th>Slug<th>Dur${marked((title) => `<tr><td>${title}<td>2:00`)}</table>`],
    [
      'a Markdown table',
      `# Plan\n\n| Topic | Notes |\n|---|---|\n${marked((title) => `| ${title} | none |`)}`,
    ],
    ['a table with no header', marked((title, number) => `${number}\t${title}\t2:00`)],
  ])('is read from %s', (_, text) => {
    expect(titlesOf(text)).toEqual(TITLES);
  });

  it('keeps titles that only look like marks, labels or lengths', () => {
    const titles = [
      '2024 in review',
      'Guests',
      'John 3:16',
      'Music (1990s)',
      'Name, rank and number',
      'snake_case_names',
      'A. R. Rahman',
      'I. M. Pei',
      'R&D at AT&T',
    ];
    expect(parseOutline(titles.join('\n'))).toEqual(titles.map((title) => ({ title })));
  });

  it.each([
    '1. [Tomatoes](https://example.com/a_(b)) (5 min)\n   - blight\n   - mulch\n2. **Trains:** the strike\n   https://example.com/rail\n3. [Bread](javascript:alert(1))',
    '<ul><li><a href="https://example.com/a_(b)">Tomatoes</a> [5:00]<ul><li>blight</li><li>mulch</li></ul></li><li><b>Trains</b> &ndash; the strike https://example.com/rail</li><li><a href="javascript:alert(1)">Bread</a></li></ul>',
  ])('takes descriptions, lengths and web links with their items', (text) => {
    expect(parseOutline(text)).toEqual([
      { title: 'Tomatoes', description: 'blight. mulch', url: 'https://example.com/a_(b)', duration: 300 },
      { title: 'Trains', description: 'the strike', url: 'https://example.com/rail' },
      { title: 'Bread' },
    ]);
  });

  it.each([
    'Item,Slug,Presenter,Planned duration\n1,RAIL STRIKE,PL,2:30\n2,BREAD PRICES,PL,0:45\n,TOTAL,,3:15',
    'Morning news;;\n;;\nSlug;Type;Duration (min)\nRAIL STRIKE;PKG;2,5\n;;\nBREAD PRICES;OOV;0,75',
    `STORY\tDUR\nRAIL STRIKE\t2'30"\nBREAD PRICES\t45s`,
    'Slug,Duration\nRAIL STRIKE,00:02:30:12\nBREAD PRICES,00:00:45:00',
    'RAIL STRIKE,150\nBREAD PRICES,45',
  ])("takes a running order's planned lengths", (text) => {
    expect(parseOutline(text)).toEqual([
      { title: 'RAIL STRIKE', duration: 150 },
      { title: 'BREAD PRICES', duration: 45 },
    ]);
  });

  it('takes lengths from the times on air', () => {
    const items = parseOutline('Start,Slug\n18:00:00,A\n18:02:30,B\n18:03:00,C');
    expect(items.map(({ duration }) => duration)).toEqual([150, 30, undefined]);
  });

  it.each([
    ['\n---\n', 'input', /no list of topics in plan\.md/],
    ['Slug,Notes,Duration\n', 'input', /no list of topics/],
    ['%PDF-1.7', 'input', /PDF/],
    ['{"chapters": []}', 'input', /--at/],
    ['1\n00:00:01,000 --> 00:00:03,000\nHello', 'input', /transcript/],
    ['<?xml version="1.0"?><opml><outline text="Rail"/></opml>', 'input', /XML/],
    ['- topic\n'.repeat(301), 'limit', /300 items/],
    ['x'.repeat(600_000), 'limit', /characters/],
  ])('is refused when it is none, or too large (%#)', (text, code, message) => {
    expect(() => parseOutline(text, 'plan.md')).toThrow(
      expect.objectContaining({ code, message: expect.stringMatching(message) }),
    );
  });

  it('gives one-line titles or a clear error, whatever the text', () => {
    const piece = fc.constantFrom(
      ...'- |1. |## |\n|\n  |,|"|\t|<li>|<td>|<tr>|</ul>|**|[a](|)|Slug|Links:|2:30|word '.split('|'),
    );
    const holds = (pieces) => {
      try {
        return parseOutline(pieces.join('')).every(({ title }) => /^.+$/.test(title));
      } catch (error) {
        return error.code === 'input';
      }
    };
    fc.assert(fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), holds), { seed: 1, numRuns: 500 });
  });
});
