import { batch } from '@preact/signals';
import { formatClock } from '../../../src/core/time.ts';
import { type Entry, indexOf } from '../editing/draft.ts';
import * as edits from '../editing/edits.ts';
import * as history from '../editing/history.ts';
import { countRange, nextToCheck, unchecked, withCount } from '../editing/proposals.ts';
import { neighbour } from '../editing/times.ts';
import { shows, zoomed } from '../editing/view.ts';
import type { Editor } from './editor.ts';

/** Seconds to play before and after a boundary that is being checked. */
const LEAD_IN = 3;
const LEAD_OUT = 4;
const SLIDER = 'slider';

export function goTo(editor: Editor, { id, start }: Entry): void {
  editor.player.seek(start);
  editor.selectedId.value = id;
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

export function addChapter(editor: Editor, start: number): void {
  if (!edits.canAdd(editor.draft.value, start)) {
    editor.say('A chapter already starts here.');
    return;
  }
  batch(() => {
    editor.commit(edits.add(editor.draft.value, { start, title: editor.standIn(start), checked: true }));
    goTo(editor, editor.draft.value.entries.find((entry) => entry.start === start)!);
    editor.say(`Added a chapter at ${formatClock(start)}.`);
  });
}

/** Starts a chapter on the sentence under the playhead. */
export function addAtPlayhead(editor: Editor): void {
  addChapter(editor, editor.result.sentences[editor.sentenceIndex.value]?.start ?? editor.player.time.value);
}

export function moveChapter(editor: Editor, id: number, start: number): void {
  if (!edits.canMove(editor.draft.value, id, start)) return;
  batch(() => {
    editor.commit(edits.move(editor.draft.value, id, start));
    editor.player.seek(start);
    editor.selectedId.value = id;
    editor.announce(`The chapter starts at ${formatClock(start)}.`);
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
  const isOnly = editor.draft.value.entries.length === 1;
  const wasChecking = id === editor.checkingId.value;
  editor.commit(edits.remove(editor.draft.value, id));
  if (wasChecking && unchecked(editor.draft.value).length > 0) checkNext(editor);
  editor.say(isOnly ? 'An episode needs one chapter.' : `Deleted “${title}”.`);
}

export function mergeWithNext(editor: Editor): void {
  const merged = edits.mergeWithNext(editor.draft.value, editor.selected.value.id);
  editor.say(merged === editor.draft.value ? 'This is the last chapter.' : 'Merged with the next chapter.');
  editor.commit(merged);
}

/** Typing in one field is one step to undo. */
export function type(editor: Editor, id: number, field: 'title' | 'url' | 'image', text: string): void {
  const value = field === 'title' ? text : text || undefined;
  editor.commit(edits.describe(editor.draft.value, id, { [field]: value }), `${field}-${id}`);
}

/** A title that has just been emptied goes back to Segue. */
export function finishTitle(editor: Editor, id: number): void {
  const { present, run } = editor.history.value;
  const entry = present.entries[indexOf(present, id)];
  if (run !== `title-${id}` || !entry || entry.title.trim()) return;
  editor.commit(edits.retitle(present, id, editor.standIn(entry.start)), run);
}

export function describe(editor: Editor, details: edits.Details): void {
  editor.commit(edits.describe(editor.draft.value, editor.selected.value.id, details));
}

export function toggleAdvert(editor: Editor): void {
  const wasAdvert = editor.selected.value.kind === 'advert';
  describe(editor, { kind: wasAdvert ? undefined : 'advert' });
  editor.say(wasAdvert ? 'No longer an advert.' : 'Marked as an advert.');
}

/** Segue's titles for the selected chapter, best first. */
export function titleChoices(editor: Editor): string[] {
  const written = editor.titles.value[indexOf(editor.draft.value, editor.selected.value.id)];
  return written ? [written.title, ...written.alternatives] : [];
}

export function nextTitle(editor: Editor): void {
  const choices = titleChoices(editor);
  const title = choices[(choices.indexOf(editor.selected.value.title) + 1) % choices.length];
  if (!title) return;
  describe(editor, { title });
  editor.announce(title);
}

/** The slider's ends. It works from where it was picked up, so sliding back restores everything. */
export function sliderRange(editor: Editor): { min: number; max: number } {
  return countRange(history.startOfRun(editor.history.value, SLIDER), editor.proposals);
}

export function setCount(editor: Editor, count: number): void {
  const { min, max } = sliderRange(editor);
  if (count < min || count > max) return;
  editor.commit(withCount(history.startOfRun(editor.history.value, SLIDER), editor.proposals, count), SLIDER);
}

export function stepCount(editor: Editor, step: 1 | -1): void {
  setCount(editor, editor.draft.value.entries.length + step);
  editor.announce(`Chapters: ${editor.draft.value.entries.length}`);
}

/** Plays a few seconds on each side of a chapter's start. */
export function listen(editor: Editor, { id, start }: Entry = editor.selected.value): void {
  batch(() => {
    editor.player.playExcerpt(start - LEAD_IN, start + LEAD_OUT, start);
    editor.selectedId.value = id;
  });
}

export function checkNext(editor: Editor): void {
  const entry = nextToCheck(editor.draft.value, editor.checkingId.value);
  if (!entry) return;
  editor.checkingId.value = entry.id;
  listen(editor, entry);
  editor.announce(`${formatClock(entry.start)} ${entry.title}`);
}

export function confirmAndContinue(editor: Editor): void {
  editor.commit(edits.confirm(editor.draft.value, editor.selected.value.id));
  if (unchecked(editor.draft.value).length > 0) checkNext(editor);
  else editor.say('Every boundary is checked.');
}

export function travel(editor: Editor, direction: 'undo' | 'redo'): void {
  const before = editor.history.value;
  editor.history.value = direction === 'undo' ? history.undo(before) : history.redo(before);
  if (editor.history.value === before) editor.say(`Nothing to ${direction}.`);
  else editor.say(direction === 'undo' ? 'Undone.' : 'Redone.');
}

/** Zooms around `anchor`, or else the playhead where it is in view. */
export function zoom(editor: Editor, factor: number, anchor?: number): void {
  const view = editor.view.value;
  const time = editor.player.time.value;
  const centre = anchor ?? (shows(view, time) ? time : view.start + view.length / 2);
  editor.view.value = zoomed(view, factor, centre, editor.result.duration);
}

export function open(editor: Editor, dialog: Editor['dialog']['value']): void {
  editor.dialog.value = dialog;
}

export function rename(editor: Editor): void {
  editor.panel.value = 'chapters';
  document.querySelector<HTMLInputElement>(`#title-${editor.selected.value.id}`)?.select();
}
