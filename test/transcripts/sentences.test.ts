import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toSentences } from '../../src/transcripts/sentences.ts';

const split = (text) => toSentences([{ start: 0, end: 10, text }]).map((sentence) => sentence.text);

test.each([
  ['Dr. Jones met John F. Kennedy.|It cost 3.5 million!|Really?'],
  ['He left the U.S. Senate.|He lives in the U.S.|And he likes it.'],
  ['She said "go home."|We went... slowly.'],
  ['Wir sehen uns am 3. Mai.|Bis dann.'],
  ['all lower case.|still two sentences.'],
])('%s', (marked) => {
  expect(split(marked.replaceAll('|', ' '))).toEqual(marked.split('|'));
});

test('a script without spaces is split, and stays without them', () => {
  expect(split('今天我们谈谈蜜蜂。它们会跳舞！')).toEqual(['今天我们谈谈蜜蜂。', '它们会跳舞！']);
});

test('sentences run across cues, and end with a speaker or a long silence', () => {
  const cues = [
    { start: 0, end: 2, text: 'One. Two', speaker: 'A' },
    { start: 2, end: 3, text: '[Music] three', speaker: 'A' },
    { start: 3, end: 4, text: 'four', speaker: 'B' },
    { start: 9, end: 10, text: 'five', speaker: 'B' },
  ];
  expect(toSentences(cues)).toEqual([
    { start: 0, end: 1.111, text: 'One.', speaker: 'A' },
    { start: 1.111, end: 3, text: 'Two three', speaker: 'A' },
    { start: 3, end: 4, text: 'four', speaker: 'B' },
    { start: 9, end: 10, text: 'five', speaker: 'B' },
  ]);
});

test('unpunctuated speech is cut at its pauses', () => {
  const text = 'we talk and talk without any stops at all for quite a long while here';
  const cues = Array.from({ length: 6 }, (_, index) => ({ start: 6 * index, end: 6 * index + 5, text }));
  const starts = toSentences(cues).map(({ start }) => start);
  expect(starts.length).toBeGreaterThan(2);
  expect(starts.every((start) => start % 6 === 0)).toBe(true);
});

test('no word is lost, no sentence is endless, and starts never go back', () => {
  const word = fc.constantFrom('so', 'The', 'end.', 'Dr.', 'why?', 'well,', 'word', 'word', 'word');
  const cue = fc.record({
    step: fc.nat(5),
    length: fc.nat(9),
    words: fc.array(word, { maxLength: 80, size: 'max' }),
  });
  const holds = (drafts) => {
    let start = 0;
    const cues = drafts.map(({ step, length, words }) => {
      start += step;
      return { start, end: start + length, text: words.join(' ') };
    });
    const sentences = toSentences(cues);
    expect(sentences.flatMap(({ text }) => text.split(' '))).toEqual(drafts.flatMap(({ words }) => words));
    sentences.forEach(({ start, end, text }, index) => {
      expect(
        start >= (sentences[index - 1]?.start ?? 0) && end >= start && text.split(' ').length <= 60,
      ).toBe(true);
    });
  };
  fc.assert(fc.property(fc.array(cue), holds), { seed: 1 });
});
