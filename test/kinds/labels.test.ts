import { describe, expect, it } from 'vitest';
import { labelOf } from '../../src/kinds/labels.ts';
import { kindOfTitle } from '../../tools/kinds/makers.ts';

describe("an advert's label", () => {
  it.each([
    ['This episode is brought to you by Blue Fern. Blue Fern sells plants.', 'Sponsor: Blue Fern'],
    ['Today we are sponsored by our friends at Acme, who make anvils.', 'Sponsor: Acme'],
    ['I sleep on a Snooze Well. Go to snoozewell.com/hour.', 'Sponsor: Snooze Well'],
    [
      'With Moss you save. Go to trymoss.com. Support comes from Acme. Presented by Zed.',
      'Sponsor: Moss and Acme',
    ],
    ["It's brought to you by the people who listen.", 'Sponsor'],
  ])('for "%s" is %s', (text, label) => {
    expect(labelOf('advert', text)).toBe(label);
  });

  it("is in the episode's language, or else in English", () => {
    expect(labelOf('advert', 'Präsentiert von Schlafgut. Unser Werbepartner ist Kontor.', 'de')).toBe(
      'Werbung: Schlafgut und Kontor',
    );
    expect(labelOf('credits', '', 'constructor')).toBe('Outro');
  });
});

describe("makers' titles", () => {
  it.each([
    ['AD BREAK 2', 'advert'],
    ['Sponsor - Acme', 'advert'],
    ['Ad-based business models', undefined],
    ['Intro.', 'intro'],
    ['Introduction to nanobodies', undefined],
    ['Outro and disclaimer', 'credits'],
    ['Closing the loop', undefined],
  ])('"%s" is of the kind %s', (title, kind) => {
    expect(kindOfTitle(title)).toBe(kind);
  });
});
