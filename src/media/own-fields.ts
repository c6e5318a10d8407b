// No container has a field for a chapter's kind or its summary, so each keeps them as JSON in a private one.
import type { Chapter } from '../core/chapter.ts';

export type OwnFields = Pick<Chapter, 'kind' | 'summary'>;

/** Nothing for a chapter that has neither. */
export function encodeOwnFields({ kind, summary }: OwnFields): Buffer | undefined {
  return kind || summary ? Buffer.from(JSON.stringify({ kind, summary })) : undefined;
}

/** Damaged fields count as none. */
export function decodeOwnFields(bytes: Buffer | undefined): OwnFields {
  if (!bytes) return {};
  try {
    const { kind, summary } = JSON.parse(bytes.toString());
    return {
      ...(['advert', 'intro', 'credits'].includes(kind) && { kind }),
      ...(typeof summary === 'string' && { summary }),
    };
  } catch {
    return {};
  }
}
