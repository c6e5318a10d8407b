import { type DraftCue, withoutFirstWords } from './reader.ts';

const NAME_WORD =
  /^(?:[\p{Lu}\p{Lo}][\p{L}\p{M}\d_.'’-]*,?|#?\d{1,3}|\([\p{L}/-]+\)|&|van|von|de[lnr]?|d[aiu]|l[ae]|bin|al)$/u;
const ROLE = /^(?:(?:speaker|spk)[ _-]?[\w?]{1,3}|(?:host|guest)(?: ?\d)?)$/i;
/** `Name:`, `[Name]:`, `[SPEAKER_01]` or `(speaker 0)`, perhaps after a dialogue dash. */
const LABEL =
  /^(?:- ?)?(?:\[([^[\]:]{1,40})\]:|([^\s:：[][^:：]{0,39}?) ?(?::(?= |$)|：)|[[(]((?:speaker|spk)[ _]?[\w?]{1,3})[\])]) ?/i;
/** Words that open a sentence with a colon and name nobody. */
const NOT_A_NAME =
  /^(?:note|warning|example|remember|first|second|third|next|finally|also|so|and|but|ok|okay|update|tip|title|date|duration|transcript|(?:step|part|chapter|episode|number|rule) \w+)$/i;

/** Whether `text` could be what a transcript calls a speaker: `Ada Lovelace`, `HOST` or `speaker_01`. */
export function looksLikeName(text: string): boolean {
  if (text.length > 40 || NOT_A_NAME.test(text) || !/^\p{L}/u.test(text)) return false;
  // In a script without capitals, only shortness sets a name apart from a phrase.
  if (/^\p{Lo}/u.test(text) && text.length > (text.includes(' ') ? 14 : 6)) return false;
  const words = text.split(' ');
  return ROLE.test(text) || (words.length <= 5 && words.every((word) => NAME_WORD.test(word)));
}

function findLabel(line: string): { name: string; length: number } | undefined {
  const match = LABEL.exec(line);
  const name = match?.[1] ?? match?.[2] ?? match?.[3];
  return match && name ? { name, length: match[0].length } : undefined;
}

/** The labels that name speakers. A colon alone proves little: the file must open with a name, or repeat two. */
function findNames(cues: DraftCue[], namesInText: boolean): Set<string> {
  const counts = new Map<string, number>();
  let firstAt = Infinity;
  let lineCount = 0;
  cues.forEach(({ text }, index) => {
    for (const line of text.split('\n')) {
      lineCount++;
      const name = findLabel(line)?.name;
      if (name === undefined) continue;
      counts.set(name, (counts.get(name) ?? 0) + 1);
      if (looksLikeName(name)) firstAt = Math.min(firstAt, index);
    }
  });
  // A user name such as `ada_l` looks like any word, and gives itself away by how often it comes.
  const isHandle = (name: string, count: number): boolean =>
    !name.includes(' ') &&
    !NOT_A_NAME.test(name) &&
    /^\p{L}/u.test(name) &&
    count >= Math.max(2, lineCount / 20);
  const names = [...counts].filter(([name, count]) => looksLikeName(name) || isHandle(name, count));
  const regulars = names.filter(([, count]) => count > 1).length;
  const several = names.length + regulars > 1;
  const labelled = regulars > 1 || (several && firstAt < 4) || (namesInText && firstAt === 0);
  return new Set(labelled ? names.map(([name]) => name) : []);
}

/** A cue for each speaker in `cue`. They keep its times, to be shared out later. */
function splitAtNames(cue: DraftCue, names: Set<string>): DraftCue[] {
  const turns: { label?: ReturnType<typeof findLabel>; lines: string[] }[] = [];
  for (const line of cue.text.split('\n')) {
    const label = turns.length === 0 && cue.speaker ? undefined : findLabel(line);
    if (label && names.has(label.name)) turns.push({ label, lines: [line] });
    else if (!turns.at(-1)?.lines.push(line)) turns.push({ lines: [line] });
  }
  return turns.map(({ label, lines }) => {
    const turn = turns.length === 1 ? cue : { ...cue, text: lines.join('\n'), words: undefined };
    return label ? { ...withoutFirstWords(turn, label.length), speaker: label.name } : turn;
  });
}

/** Moves `Name:` from cues' text to their `speaker`, and carries each speaker on to the cues that name none. */
export function settleSpeakers(cues: DraftCue[], namesInText = false): DraftCue[] {
  const hasFields = cues.some((cue) => cue.speaker);
  const names = hasFields && !namesInText ? undefined : findNames(cues, namesInText && !hasFields);
  let speaker: string | undefined;
  return (names?.size ? cues.flatMap((cue) => splitAtNames(cue, names)) : cues).map((cue) => {
    speaker = cue.speaker || speaker;
    return cue.speaker === speaker ? cue : { ...cue, speaker };
  });
}
