import type { Editor } from '../session/editor.ts';
import { addChapter } from './boundaries.ts';
import { focusField, leaveField } from './moving.ts';

export function startSearch(editor: Editor): void {
  focusField(editor, 'transcript', 'search');
}

/** Takes the playhead to the next match, the previous one or, with 0, the first from where it is. */
export function stepMatch(editor: Editor, direction: 1 | 0 | -1): void {
  const { sentences } = editor.matches.value;
  const current = editor.sentenceIndex.value;
  const match =
    direction < 0
      ? (sentences.findLast((index) => index < current) ?? sentences.at(-1))
      : (sentences.find((index) => index >= current + direction) ?? sentences[0]);
  if (match !== undefined && match !== current) editor.player.seek(editor.result.sentences[match]!.start);
}

export function search(editor: Editor, query: string): void {
  editor.query.value = query;
  stepMatch(editor, 0);
}

export function addAtMatch(editor: Editor): void {
  if (editor.matches.value.sentences.length === 0) return;
  // Playing may have left the match behind.
  if (!editor.matches.value.sentences.includes(editor.sentenceIndex.value)) stepMatch(editor, -1);
  addChapter(editor, editor.result.sentences[editor.sentenceIndex.value]!.start);
}

export function endSearch(editor: Editor): void {
  editor.query.value = '';
  leaveField(editor);
}
