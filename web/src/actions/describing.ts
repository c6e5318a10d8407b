import { type Entry, indexOf, isDoubtful } from '../editing/draft.ts';
import { patch, rename } from '../editing/edits.ts';
import { abandon } from '../editing/history.ts';
import type { Editor } from '../session/editor.ts';
import { focusField, goTo, leaveField } from './moving.ts';

// Edits to what a chapter is called, and what comes with it.

/** Each visit to a title is one step to undo. */
const TYPING = 'typing';

export function editTitle(editor: Editor): void {
  focusField(editor, 'chapters', `title-${editor.selected.value.id}`);
}

export function typeTitle(editor: Editor, id: number, title: string): void {
  const edit = title.trim() ? `Renamed to “${title.trim()}”.` : 'Handed the title back to Segue.';
  editor.commit(rename(editor.draft.value, id, title), edit, TYPING);
}

export function finishTitle(editor: Editor): void {
  const { run, ...history } = editor.history.value;
  if (run === TYPING) {
    editor.history.value = history;
    editor.say(history.present.edit!);
  }
  editor.field.value = undefined;
}

export function cancelTitle(editor: Editor): void {
  editor.history.value = abandon(editor.history.value, TYPING);
  leaveField(editor);
}

export function chooseTitle(editor: Editor, title: string, { id }: Entry = editor.selected.value): void {
  editor.commit(rename(editor.draft.value, id, title), `Chose the title “${title}”.`);
}

/** Leaving a doubtful title with Enter vouches for it. */
export function acceptTitle(editor: Editor): void {
  if (isDoubtful(editor.selected.value)) chooseTitle(editor, editor.selected.value.title);
  leaveField(editor);
}

export function checkNextTitle(editor: Editor): void {
  const doubtful = editor.draft.value.entries.filter(isDoubtful);
  const entry = doubtful.find(({ start }) => start > editor.selected.value.start) ?? doubtful[0];
  if (!entry) return;
  goTo(editor, entry);
  editTitle(editor);
}

/** Segue's titles for the selected chapter, best first. */
export function titleChoices(editor: Editor): string[] {
  const written = editor.titles.value[indexOf(editor.draft.value, editor.selected.value.id)];
  return written ? [...new Set([written.title, ...written.alternatives])] : [];
}

export function nextTitle(editor: Editor): void {
  const choices = titleChoices(editor);
  const title = choices[(choices.indexOf(editor.selected.value.title) + 1) % choices.length];
  if (title) chooseTitle(editor, title);
  else editor.say('Segue is still writing titles for this chapter.');
}

export function toggleAdvert(editor: Editor): void {
  const { id, kind, title } = editor.selected.value;
  const wasAdvert = kind === 'advert';
  const draft = patch(editor.draft.value, id, { kind: wasAdvert ? undefined : 'advert', classed: true });
  editor.commit(draft, wasAdvert ? `“${title}” is no longer an advert.` : `Marked “${title}” as an advert.`);
}

export function attach(editor: Editor, { url, image }: Pick<Entry, 'url' | 'image'>): void {
  const entry = editor.selected.value;
  if (url === entry.url && image === entry.image) return;
  editor.commit(
    patch(editor.draft.value, entry.id, { url, image }),
    `Set the link and picture of “${entry.title}”.`,
  );
}
