import type { DraftCue } from './reader.ts';

const NAME_WORD =
  /^(?:[\p{Lu}\p{Lo}][\p{L}\p{M}\d_.'’-]*,?|#?\d{1,3}|\([\p{L} -]+\)|&|van|von|de[lnr]?|d[aiu]|l[ae]|bin|al)$/u;
const NUMBERED = /^(?:speaker|spk)[ _-]?\w{1,3}$/i;
const LABEL =
  /^(?:>>\s?|-\s?)?(?:\[([^[\]:]{1,40})\]:|([^\s:：[][^:：]{0,39}?) ?[:：])(?:\s+|$|(?<=：))|^\[((?:speaker|spk)[ _]?\w{1,3})\]\s*/i;
/** Words that open a sentence with a colon and name nobody. */
const NOT_A_NAME =
  /^(?:note|warning|example|remember|first|second|third|next|finally|also|so|and|but|ok|okay|update|tip|title|date|duration|transcript|(?:step|part|chapter|episode|number|rule) \w+)$/i;

/** Whether `text` could be what a transcript calls a speaker: `Ada Lovelace`, `HOST` or `speaker_01`. */
export function looksLikeName(text: string): boolean {
  if (text.length > 40 || NOT_A_NAME.test(text) || !/^\p{L}/u.test(text)) return false;
  const words = text.split(' ');
  return NUMBERED.test(text) || (words.length <= 5 && words.every((word) => NAME_WORD.test(word)));
}

function findLabel(text: string): { name: string; length: number } | undefined {
  const match = LABEL.exec(text);
  const name = match?.[1] ?? match?.[2] ?? match?.[3];
  return match && name && looksLikeName(name) ? { name, length: match[0].length } : undefined;
}

/**
 * Moves `Name:` from the start of cues' text to their `speaker`. A colon alone proves little, so the file
 * must open with a name, or have two names that come back.
 */
export function takeSpeakerLabels(cues: DraftCue[]): DraftCue[] {
  if (cues.some((cue) => cue.speaker)) return cues;
  const labels = cues.map((cue) => findLabel(cue.text));
  const counts = new Map<string, number>();
  for (const label of labels) if (label) counts.set(label.name, (counts.get(label.name) ?? 0) + 1);
  const regulars = [...counts.values()].filter((count) => count > 1).length;
  const opens = labels[0] !== undefined || (counts.size + regulars > 1 && labels.slice(0, 4).some(Boolean));
  if (!opens && regulars < 2) return cues;

  return cues.map((cue, index) => {
    const label = labels[index];
    if (!label) return cue;
    const labelWords = cue.text.slice(0, label.length).trim().split(' ').length;
    return {
      ...cue,
      speaker: label.name,
      text: cue.text.slice(label.length),
      words: cue.words?.slice(labelWords),
    };
  });
}
