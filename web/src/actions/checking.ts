import { batch } from '@preact/signals';
import { formatClock } from '../../../src/core/time.ts';
import { type Draft, type Entry, indexOf } from '../editing/draft.ts';
import { confirm, mergeWithNext } from '../editing/edits.ts';
import { nextToCheck, unchecked } from '../editing/proposals.ts';
import type { Editor } from '../session/editor.ts';
import { deleteChapter } from './boundaries.ts';

// The walk through the boundaries, and the approval that it ends in.

/** Seconds to play before and after a boundary. */
const LEAD_IN = 3;
const LEAD_OUT = 4;

/** Plays a few seconds on each side of a chapter's start. */
export function listen(editor: Editor, { id, start }: Entry = editor.selected.value): void {
  batch(() => {
    editor.player.playExcerpt(start - LEAD_IN, start + LEAD_OUT, start);
    editor.select(id);
  });
}

function check(editor: Editor, entry: Entry | undefined): void {
  batch(() => {
    if (entry) listen(editor, entry);
    editor.checking.value = entry !== undefined;
  });
}

export function checkNext(editor: Editor): void {
  const entry = nextToCheck(editor.draft.value, editor.checking.value ? editor.selected.value.id : undefined);
  check(editor, entry);
  if (entry) editor.announce(`${formatClock(entry.start)} ${entry.title}`);
}

export function stopChecking(editor: Editor): void {
  check(editor, undefined);
}

/** Makes the edit that settles the selected boundary, and goes on. Settling the last one approves the whole. */
function settle(editor: Editor, draft: Draft, edit: string): void {
  const { id } = editor.selected.value;
  // The order is taken before the edit, which may remove this boundary from it.
  const next = unchecked(draft).length > 0 ? nextToCheck(confirm(editor.draft.value, id), id) : undefined;
  batch(() => {
    if (next || draft.reviewed) editor.commit(draft, edit);
    else
      editor.commit({ ...draft, reviewed: true }, `${edit} That was the last, so the episode is reviewed.`);
    check(editor, next);
  });
}

/** Outside a check, no boundary is in question yet, so this starts one. */
export function keep(editor: Editor): void {
  const { id, start } = editor.selected.value;
  if (!editor.checking.value) checkNext(editor);
  else settle(editor, confirm(editor.draft.value, id), `Kept the boundary at ${formatClock(start)}.`);
}

/** Removes the boundary being checked or, outside a check, the selected chapter. */
export function remove(editor: Editor): void {
  const [draft, { id, start }] = [editor.draft.value, editor.selected.value];
  const before = draft.entries[indexOf(draft, id) - 1];
  if (!editor.checking.value || !before) deleteChapter(editor);
  else settle(editor, mergeWithNext(draft, before.id), `Removed the boundary at ${formatClock(start)}.`);
}

export function setReviewed(editor: Editor, reviewed: boolean): void {
  if (reviewed === editor.draft.value.reviewed) return;
  editor.commit(
    { ...editor.draft.value, reviewed },
    reviewed ? 'Marked as reviewed.' : 'Took the review back.',
  );
}
