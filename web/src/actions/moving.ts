import { batch } from '@preact/signals';
import { flushSync } from 'preact/compat';
import { formatClock } from '../../../src/core/time.ts';
import { type Entry, indexOf } from '../editing/draft.ts';
import { neighbour } from '../editing/times.ts';
import { shows, zoomed } from '../editing/view.ts';
import type { DialogName, Editor } from '../session/editor.ts';

// Getting about the episode and the page. Nothing here edits.

export function goTo(editor: Editor, { id, start }: Entry): void {
  batch(() => {
    editor.player.seek(start);
    editor.select(id);
  });
}

export function stepChapter(editor: Editor, direction: 1 | -1): void {
  const draft = editor.draft.value;
  const selected = editor.selected.value;
  const entry = draft.entries[indexOf(draft, selected.id) + direction] ?? selected;
  goTo(editor, entry);
  editor.announce(`${formatClock(entry.start)} ${entry.title}`);
}

export function stepSentence(editor: Editor, direction: 1 | -1): void {
  // While playing, "back" must get past the sentence that has only just begun.
  const slack = direction > 0 ? 0 : editor.player.playing.value ? 1 : 0.05;
  const start = neighbour(editor.result.sentences, editor.playhead.value - slack, direction);
  if (start !== undefined) editor.player.seek(start);
}

/** Zooms around `anchor`, or else the playhead where it is in view. */
export function zoom(editor: Editor, factor: number, anchor?: number): void {
  const view = editor.view.value;
  const time = editor.player.time.value;
  const centre = anchor ?? (shows(view, time) ? time : view.start + view.length / 2);
  editor.view.value = zoomed(view, factor, centre, editor.result.duration);
}

export function open(editor: Editor, dialog: DialogName | undefined): void {
  // The dialog is about the chapter that is selected now, wherever playing goes.
  editor.select(editor.selected.value.id);
  editor.dialog.value = dialog;
}

/** Hands the keyboard to a text field at once, so that no letter meant for it runs as a shortcut. */
export function focusField(editor: Editor, panel: Editor['panel']['value'], id: string): void {
  flushSync(() => {
    editor.panel.value = panel;
  });
  const input = document.getElementById(id) as HTMLInputElement;
  input.focus();
  input.select();
}

/** Hands the keyboard back to the shortcuts. */
export function leaveField(editor: Editor): void {
  (document.activeElement as HTMLElement | null)?.blur();
  editor.field.value = undefined;
}
