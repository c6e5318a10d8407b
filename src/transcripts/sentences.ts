import { roundToMillisecond } from '../core/time.ts';
import type { Cue, Sentence, Word } from '../core/transcript.ts';
import { splitWords, UNSPACED_LETTERS } from './scripts.ts';
import { endsWithStop } from './timing.ts';
import { joinedWords } from './words.ts';

/** A run of more words than this lacks punctuation, and is cut where a speaker most likely paused. */
const MOST_WORDS = 60;
const PIECE_WORDS = { fewest: 8, most: 30 };
/** Seconds of silence that end a sentence whatever the punctuation says. */
const LONG_SILENCE = 3;

const UNSPACED_JOINT = new RegExp(`^[${UNSPACED_LETTERS}、。，！？]{2}`, 'u');
const SOUND_LABEL =
  /[[(]\s?(?:\w+ )?(?:musi[ck]|applause?|laugh(?:s|ter|ing)|silence|blank_audio|speaker_turn)\s?[\])]|[♪♫]/giu;
/** Titles and initials lead on to a name. */
const LEADS_ON =
  /^\p{P}?(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Sen|Rep|Gov|Gen|Lt|Col|Sgt|Rev|Nr|vs|e\.g|i\.e|z\.B|bzw|ca|[A-HJ-Z])\.$/u;
/** These end a sentence only when the next word plainly opens one. */
const MAY_END = /(?:(?:\p{L}\.){2}|\b(?:etc|Inc|Jr|Sr|Co|Corp|Ltd|usw)\.|\.\.\.|…)$/u;
/** In German, "am 3. Mai" is a date. */
const ORDINAL = /^(?:am|im|vom|zum|zur|der|die|das|den|dem|des) \d{1,2}\.$/i;
const OPENER =
  /^(?:so|and|but|now|well|okay|ok|yeah|all|alright|the|this|that|there|it|i|we|you|he|she|they|what|how|why)\b/i;
const TURN_OF_PHRASE = /^(?:so|but|now|well|okay|ok|yeah|alright|anyway|let's|um|uh)\b/i;

interface Token extends Word {
  cue: Cue;
  /** No space comes before it. */
  joined: boolean;
}

/** Words that have no times of their own share their cue's time by their lengths. */
function tokensOf(cue: Cue): Token[] {
  if (cue.words?.length) {
    const joined = joinedWords(cue.text, cue.words);
    return cue.words
      .map((word, index) => ({
        ...word,
        text: word.text.replace(SOUND_LABEL, '').trim(),
        cue,
        joined: joined[index]!,
      }))
      .filter(({ text }) => text);
  }
  const words = splitWords(cue.text.replace(SOUND_LABEL, ' '));
  const secondsPerLetter = (cue.end - cue.start) / words.reduce((sum, { text }) => sum + text.length + 1, 0);
  let time = cue.start;
  return words.map(({ text, joined }) => {
    const start = time;
    time += (text.length + 1) * secondsPerLetter;
    return { text, start, end: time, cue, joined };
  });
}

function endsSentence(previous: Token | undefined, token: Token, next: Token): boolean {
  if (token.cue.speaker !== next.cue.speaker || next.start - token.end >= LONG_SILENCE) return true;
  if (!endsWithStop(token.text) || LEADS_ON.test(token.text)) return false;
  if (ORDINAL.test(`${previous?.text} ${token.text}`)) return false;
  return !MAY_END.test(token.text) || (/^\p{Lu}/u.test(next.text) && OPENER.test(next.text));
}

/** How much the place between two words looks like the end of a sentence. */
function breakStrength(token: Token, next: Token): number {
  const pause = Math.min(Math.max(next.start - token.end, 0), 1);
  const clause = /[,;:、，—]$/.test(token.text) ? 1 : 0;
  const opening = TURN_OF_PHRASE.test(next.text) ? 1 : OPENER.test(next.text) ? 0.3 : 0;
  const capital = /^\p{Lu}/u.test(next.text) && OPENER.test(next.text) && !/^I\b/.test(next.text) ? 2 : 0;
  return 4 * pause + clause + opening + capital + (token.cue === next.cue ? 0 : 0.8);
}

function cutRun(run: Token[]): Token[][] {
  if (run.length <= MOST_WORDS) return [run];
  const pieces: Token[][] = [];
  let first = 0;
  while (run.length - first > PIECE_WORDS.most) {
    const last = Math.min(first + PIECE_WORDS.most, run.length - PIECE_WORDS.fewest);
    let best = { cut: last, strength: 0 };
    for (let cut = last; cut >= first + PIECE_WORDS.fewest; cut--) {
      const strength = breakStrength(run[cut - 1]!, run[cut]!);
      if (strength > best.strength) best = { cut, strength };
    }
    pieces.push(run.slice(first, best.cut));
    first = best.cut;
  }
  return [...pieces, run.slice(first)];
}

function toSentence(tokens: Token[], earliest: number): Sentence {
  const { start, cue } = tokens[0]!;
  const text = tokens.reduce((before, token, index) => {
    const joint = tokens[index - 1]?.text.at(-1) + token.text;
    return index === 0 || token.joined || UNSPACED_JOINT.test(joint)
      ? before + token.text
      : `${before} ${token.text}`;
  }, '');
  const sentence: Sentence = { start: Math.max(roundToMillisecond(start), earliest), end: 0, text };
  sentence.end = Math.max(roundToMillisecond(tokens.at(-1)!.end), sentence.start);
  if (cue.speaker !== undefined) sentence.speaker = cue.speaker;
  if (tokens.every((token) => token.cue.words?.length)) {
    sentence.words = tokens.map(({ cue: _cue, joined: _joined, ...word }) => word);
  }
  return sentence;
}

/** Regroups cues, in order of time, into sentences. Sound labels such as `[Music]` are left out. */
export function toSentences(cues: readonly Cue[]): Sentence[] {
  const tokens = cues.flatMap(tokensOf);
  const sentences: Sentence[] = [];
  let first = 0;
  tokens.forEach((token, index) => {
    const next = tokens[index + 1];
    if (next && !endsSentence(tokens[index - 1], token, next)) return;
    for (const piece of cutRun(tokens.slice(first, index + 1))) {
      sentences.push(toSentence(piece, sentences.at(-1)?.start ?? 0));
    }
    first = index + 1;
  });
  return sentences;
}
