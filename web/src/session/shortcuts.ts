import { addAtPlayhead, mergeWithNext, nudge, stepCount, travel } from '../actions/boundaries.ts';
import { checkNext, keep, listen, remove, stopChecking } from '../actions/checking.ts';
import { acceptTitle, cancelTitle, editTitle, nextTitle, toggleAdvert } from '../actions/describing.ts';
import { open, stepChapter, stepSentence, zoom } from '../actions/moving.ts';
import { addAtMatch, endSearch, startSearch, stepMatch } from '../actions/searching.ts';
import type { Editor, Mode } from './editor.ts';

/** The modifier that this computer uses for undo. */
export const COMMAND = /Mac|iP/.test(navigator.platform) ? '⌘' : 'Ctrl';

export interface Shortcut {
  label: string;
  /** What each key does. The keys are written as the help shows them. */
  keys: Record<string, (editor: Editor) => void>;
  /** When it applies. Default: while browsing or checking. */
  modes?: Mode[];
  /** Holding the key does it again. */
  repeats?: boolean;
}

const AT_REST: Mode[] = ['browsing', 'checking'];
const IN_FIELDS_TOO: Mode[] = [...AT_REST, 'typing', 'searching'];

/** Every shortcut, by group. The help is drawn from this. */
export const SHORTCUTS: Record<string, Shortcut[]> = {
  Check: [
    { label: 'Hear the next boundary, least certain first', keys: { N: checkNext } },
    { label: 'Keep it, and go on', keys: { Y: keep } },
    { label: 'Hear it again', keys: { L: listen } },
    {
      label: 'Move it by a sentence',
      keys: { 'Shift+←': (editor) => nudge(editor, -1), 'Shift+→': (editor) => nudge(editor, 1) },
    },
    { label: 'Stop checking', keys: { Esc: stopChecking }, modes: ['checking'] },
  ],
  Edit: [
    { label: 'Add a chapter at the playhead', keys: { A: addAtPlayhead } },
    { label: 'Rename', keys: { R: editTitle } },
    {
      label: 'Keep or cancel what you typed',
      keys: { Enter: acceptTitle, Esc: cancelTitle },
      modes: ['typing'],
    },
    { label: 'Try another title', keys: { T: nextTitle } },
    { label: 'Mark as an advert', keys: { D: toggleAdvert } },
    { label: 'Merge with the next', keys: { M: mergeWithNext } },
    { label: 'Delete', keys: { Delete: remove } },
    {
      label: 'Fewer or more chapters',
      keys: { '[': (editor) => stepCount(editor, -1), ']': (editor) => stepCount(editor, 1) },
    },
  ],
  Move: [
    { label: 'Play or pause', keys: { Space: (editor) => editor.player.toggle() } },
    {
      label: 'Previous or next sentence',
      keys: { '←': (editor) => stepSentence(editor, -1), '→': (editor) => stepSentence(editor, 1) },
      repeats: true,
    },
    {
      label: 'Previous or next chapter',
      keys: { '↑': (editor) => stepChapter(editor, -1), '↓': (editor) => stepChapter(editor, 1) },
      repeats: true,
    },
    {
      label: 'Zoom',
      keys: { '-': (editor) => zoom(editor, 0.5), '+': (editor) => zoom(editor, 2) },
      repeats: true,
    },
    { label: 'Cancel a drag', keys: { Esc: (editor) => editor.drag.value?.() }, modes: ['dragging'] },
  ],
  Search: [
    { label: 'Search the transcript', keys: { '/': startSearch } },
    { label: 'The same, from a title', keys: { [`${COMMAND}+F`]: startSearch }, modes: IN_FIELDS_TOO },
    {
      label: 'Next or previous match',
      keys: { Enter: (editor) => stepMatch(editor, 1), 'Shift+Enter': (editor) => stepMatch(editor, -1) },
      modes: ['searching'],
      repeats: true,
    },
    { label: 'Start a chapter there', keys: { [`${COMMAND}+Enter`]: addAtMatch }, modes: ['searching'] },
    { label: 'End the search', keys: { Esc: endSearch }, modes: ['searching', 'browsing'] },
  ],
  General: [
    { label: 'Undo', keys: { [`${COMMAND}+Z`]: (editor) => travel(editor, 'undo') }, modes: IN_FIELDS_TOO },
    {
      label: 'Redo',
      keys: { [`${COMMAND}+Shift+Z`]: (editor) => travel(editor, 'redo') },
      modes: IN_FIELDS_TOO,
    },
    { label: 'Publish', keys: { P: (editor) => open(editor, 'publish') } },
    { label: 'Show these keys', keys: { '?': (editor) => open(editor, 'shortcuts') } },
  ],
};

const KEY_NAMES: Record<string, string> = {
  ' ': 'Space',
  '=': '+',
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
  Backspace: 'Delete',
  Delete: 'Delete',
  Enter: 'Enter',
  Escape: 'Esc',
};

/** A keyboard with another alphabet has the Latin letters printed on the same keys. */
function keyOf({ key, code }: KeyboardEvent): string {
  const isOtherLetter = /^(?!\p{Script=Latin})[\p{L}\p{M}]$/u.test(key);
  return KEY_NAMES[key] ?? (isOtherLetter ? code.replace('Key', '') : key.toUpperCase());
}

function chordOf(event: KeyboardEvent): string {
  const key = keyOf(event);
  // Some keyboards need Shift, Option or AltGr to type these at all.
  const isSymbol = /^[-+?/[\]]$/.test(key);
  const command = event.metaKey || (event.ctrlKey && !event.getModifierState('AltGraph'));
  const modifiers = [
    command && COMMAND,
    !isSymbol && event.altKey && 'Alt',
    !isSymbol && event.shiftKey && 'Shift',
  ];
  return [...modifiers.filter(Boolean), key].join('+');
}

/** Whether a control that was reached with Tab has its own use for the key. */
function isTaken(target: Element, chord: string): boolean {
  if (target.matches('input[type=range]')) return chord === '←' || chord === '→';
  return chord === 'Space' && target.matches('button');
}

/** The one place where keys become actions. The editor's mode decides which apply. */
export function handleKey(editor: Editor, event: KeyboardEvent): void {
  const [chord, target] = [chordOf(event), event.target as HTMLElement];
  const shortcut = Object.values(SHORTCUTS)
    .flat()
    .find(({ keys, modes = AT_REST }) => chord in keys && modes.includes(editor.mode.value));
  if (!shortcut || event.defaultPrevented || event.isComposing || isTaken(target, chord)) return;
  event.preventDefault();
  if (event.repeat && !shortcut.repeats) return;
  // A slider that kept the focus would take the next arrow key.
  if (target.matches('input[type=range]') && !editor.drag.value) target.blur();
  shortcut.keys[chord]!(editor);
}
