import { describe, expect, it } from 'vitest';
import { assignTitles } from '../../src/titles/assign.ts';
import { styleCheck } from '../../src/titles/style.ts';
import { Speller } from '../../src/titles/writer/spelling.ts';
import * as show from './episodes.ts';

const painter = [
  'The painter Ilse Brandt works in Lisbon, and the FBI once asked about her.',
  'Last year Ilse Brandt sold 12 paintings of the harbour.',
];
const { episode } = await show.read([painter]);

describe('the style', () => {
  const followsStyle = styleCheck(episode.passages[0], 'en');

  it.each([
    'The debate over shadow banning',
    'Why the harbour is painted blue',
    'How paintings are sold',
    'How fraud is found in auctions',
    'Free will and painting',
    "Ilse Brandt's harbour paintings",
    'Painting after World War I',
  ])('allows "%s"', (title) => {
    expect(followsStyle(title)).toBe(true);
  });

  it('refuses a word that was heard doubtfully, also as an owner or a plural', () => {
    const passage = structuredClone(episode.passages[0]);
    for (const token of passage.lines.flatMap(({ tokens }) => tokens))
      token.doubtful = token.key === 'brandt';
    const titles = [
      'Paintings by Brandt',
      "Brandt's paintings",
      'Selling Brandts abroad',
      'Selling paintings',
    ];
    expect(titles.filter(styleCheck(passage, 'en'))).toEqual(['Selling paintings']);
  });

  it.each([
    'Shadow banning is a myth',
    "Painters don't sell",
    'Can painters live in Lisbon',
    'Why is the harbour blue',
    'A future for painting?',
    "Brandt's lie about the harbour",
    "The painters' tax fraud",
    'Ilse Brandt',
    'Paintings',
    'Painting and stuff',
    'Shitty paintings',
  ])('refuses "%s"', (title) => {
    expect(followsStyle(title)).toBe(false);
  });
});

describe('spelling', () => {
  const speller = new Speller(episode);

  it("gives names the episode's capitals", () => {
    expect(speller.spell("the fbi and ilse brandt's Lisbon")).toBe("The FBI and Ilse Brandt's Lisbon");
  });

  it('gives a phrase no capitals that it has only in one name', async () => {
    const talk = ['We build open source tools.', 'Our open source tool was on Open Source Spotlight.'];
    const own = new Speller((await show.read([talk])).episode);
    expect(own.spell('Building open source tools vs. the tool')).toBe(
      'Building open source tools vs. the tool',
    );
  });

  it.each([
    'Paintings by Picasso',
    'Selling 13 paintings',
    "Ilse Brendt's paintings",
    'Harbouration paintings',
  ])('drops "%s", which nobody said', (title) => {
    expect(speller.spell(title)).toBeUndefined();
  });
});

describe('assigning titles', () => {
  const draft = (text: string, publishable: number, untrue = 0) => {
    const words = text.toLowerCase().split(' ');
    const stems = words.filter((word) => word.length > 3);
    return { text, publishable, untrue, stems, opening: words.slice(0, 2).join(' ') };
  };
  const firsts = (...given) => assignTitles(...given).map((own) => own[0]?.text);

  it("doesn't open title after title alike", () => {
    const chapters = ['work', 'money', 'cities', 'farming'].map((topic) => [
      draft(`The future of ${topic}`, 0.7),
      draft(`Where ${topic} may go`, 0.6),
    ]);
    expect(firsts(chapters).filter((title) => title.startsWith('The future'))).toHaveLength(1);
  });

  it('prefers a duller title to one that may be false', () => {
    expect(firsts([[draft('Record sale', 0.6, 0.3), draft('Selling paintings', 0.5, 0.02)]])).toEqual([
      'Selling paintings',
    ]);
  });

  it("gives no chapter another's title in other words", () => {
    expect(firsts([[draft('The rail strike', 0.9)]], [draft('Strike on the rail', 1)])).toEqual([undefined]);
  });
});
