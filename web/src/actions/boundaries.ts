import { batch } from '@preact/signals';
import { formatClock } from '../../../src/core/time.ts';
import type { MarkedChapter } from '../../../src/server/editor/schemas.ts';
import { indexOf, toDraft } from '../editing/draft.ts';
import * as edits from '../editing/edits.ts';
import { abandon, redo, startOfRun, undo } from '../editing/history.ts';
import { countRange, withCount } from '../editing/proposals.ts';
import { neighbour } from '../editing/times.ts';
import type { Editor } from '../session/editor.ts';
import { goTo } from './moving.ts';

// Edits to where the chapters start.

const SLIDER = 'slider';
const TOO_SHORT = `That would make a chapter shorter than ${edits.SHORTEST} seconds.`;

export function addChapter(editor: Editor, start: number): void {
  const draft = edits.add(editor.draft.value, { start, title: editor.standIn(start), checked: true });
  if (draft === editor.draft.value) {
    editor.say(
      draft.entries.some((entry) => entry.start === start) ? 'A chapter already starts here.' : TOO_SHORT,
    );
    return;
  }
  batch(() => {
    editor.commit(draft, `Added a chapter at ${formatClock(start)}.`);
    goTo(editor, draft.entries.find((entry) => entry.start === start)!);
  });
}

/** Starts a chapter on the sentence under the playhead. */
export function addAtPlayhead(editor: Editor): void {
  addChapter(editor, editor.result.sentences[editor.sentenceIndex.value]?.start ?? editor.player.time.value);
}

export function dismissSuggestion(editor: Editor, start: number): void {
  editor.commit(
    edits.dismiss(editor.draft.value, start),
    `Dismissed the suggestion at ${formatClock(start)}.`,
  );
}

export function moveChapter(editor: Editor, id: number, start: number): void {
  const draft = edits.move(editor.draft.value, id, start);
  const entry = draft.entries[indexOf(draft, id)]!;
  if (draft === editor.draft.value) {
    editor.say(entry.start === 0 ? 'The first chapter starts with the episode.' : TOO_SHORT);
    return;
  }
  batch(() => {
    editor.commit(draft, `Moved “${entry.title}” to ${formatClock(start)}.`);
    goTo(editor, entry);
  });
}

/** Moves the selected chapter's start by one sentence. */
export function nudge(editor: Editor, direction: 1 | -1): void {
  const { id, start } = editor.selected.value;
  const target = neighbour(editor.result.sentences, start + direction * 0.05, direction);
  if (target !== undefined) moveChapter(editor, id, target);
}

export function deleteChapter(editor: Editor): void {
  const { id, title } = editor.selected.value;
  const draft = edits.remove(editor.draft.value, id);
  editor.commit(
    draft,
    draft === editor.draft.value ? 'An episode needs one chapter.' : `Deleted “${title}”.`,
  );
}

export function mergeWithNext(editor: Editor): void {
  const { id } = editor.selected.value;
  const draft = edits.mergeWithNext(editor.draft.value, id);
  const { title } = draft.entries[indexOf(draft, id)]!;
  editor.commit(
    draft,
    draft === editor.draft.value ? 'This is the last chapter.' : `Merged two chapters as “${title}”.`,
  );
}

/** Puts another list in place of the chapters. The markers stay, unless the list has its own. */
export function replaceChapters(editor: Editor, chapters: MarkedChapter[], edit: string): void {
  const { markers, duration } = editor.draft.value;
  const draft = toDraft({ chapters, duration, dismissed: [], reviewed: false }, editor.draft.value.entries);
  editor.commit(draft.markers.length > 0 ? draft : { ...draft, markers }, edit);
}

/** The slider's ends. It works from where it was picked up, so sliding back restores everything. */
export function sliderRange(editor: Editor): { min: number; max: number } {
  return countRange(startOfRun(editor.history.value, SLIDER), editor.proposals);
}

export function setCount(editor: Editor, count: number): void {
  const { min, max } = sliderRange(editor);
  if (count < min || count > max) {
    editor.say(
      count < min ? 'The rest are your own; delete them one by one.' : 'Segue has no more to suggest.',
    );
    return;
  }
  const from = startOfRun(editor.history.value, SLIDER);
  const edit = `Made it ${count} ${count === 1 ? 'chapter' : 'chapters'}.`;
  if (count === from.entries.length) editor.history.value = abandon(editor.history.value, SLIDER);
  else editor.commit(withCount(from, editor.proposals, count), edit, SLIDER);
  editor.say(edit);
}

export function stepCount(editor: Editor, step: 1 | -1): void {
  setCount(editor, editor.draft.value.entries.length + step);
}

export function travel(editor: Editor, direction: 'undo' | 'redo'): void {
  const before = editor.history.value;
  const after = direction === 'undo' ? undo(before) : redo(before);
  editor.history.value = after;
  if (after === before) editor.say(`Nothing to ${direction}.`);
  else editor.say(direction === 'undo' ? `Undone: ${before.present.edit}` : `Redone: ${after.present.edit}`);
}
