import { parseTranscript } from '../../src/transcripts/parse.ts';

export function read(content: unknown) {
  const warnings: string[] = [];
  const text = typeof content === 'string' ? content : JSON.stringify(content);
  const transcript = parseTranscript(text, 'show.txt', { onWarning: ({ code }) => warnings.push(code) });
  return { ...transcript, warnings };
}

/** Each sentence as `start speaker: text`. */
export function outline(content: unknown) {
  return read(content).sentences.map(
    ({ start, speaker, text }) => `${start} ${speaker ? `${speaker}: ` : ''}${text}`,
  );
}

export function spoken(content: unknown) {
  return read(content)
    .sentences.map(({ text }) => text)
    .join(' ');
}

export function wordStarts(content: unknown) {
  return read(content).sentences.flatMap(({ words }) => words?.map(({ text, start }) => [text, start]) ?? []);
}

export function errorOf(work: () => unknown) {
  try {
    work();
  } catch (error) {
    return error;
  }
  return undefined;
}
