import * as actions from './actions.ts';
import type { Editor } from './editor.ts';

/** The modifier that this computer uses for undo. */
export const COMMAND = /Mac|iP/.test(navigator.platform) ? '⌘' : 'Ctrl';

export interface Shortcut {
  label: string;
  /** What each key does. The keys are written as the help shows them. */
  keys: Record<string, (editor: Editor) => void>;
}

/** Every shortcut, by group. The help is drawn from this. */
export const SHORTCUTS: Record<string, Shortcut[]> = {
  Check: [
    { label: 'Hear the next boundary, least certain first', keys: { N: actions.checkNext } },
    { label: 'Keep it, and go on', keys: { Y: actions.confirmAndContinue } },
    { label: 'Hear it again', keys: { L: actions.listen } },
    {
      label: 'Move it by a sentence',
      keys: {
        'Shift+←': (editor) => actions.nudge(editor, -1),
        'Shift+→': (editor) => actions.nudge(editor, 1),
      },
    },
  ],
  Edit: [
    { label: 'Add a chapter at the playhead', keys: { A: actions.addAtPlayhead } },
    { label: 'Rename', keys: { R: actions.rename } },
    { label: 'Try another title', keys: { T: actions.nextTitle } },
    { label: 'Mark as an advert', keys: { D: actions.toggleAdvert } },
    { label: 'Merge with the next', keys: { M: actions.mergeWithNext } },
    { label: 'Delete', keys: { Delete: actions.deleteChapter } },
    {
      label: 'Fewer or more chapters',
      keys: { '[': (editor) => actions.stepCount(editor, -1), ']': (editor) => actions.stepCount(editor, 1) },
    },
  ],
  Move: [
    { label: 'Play or pause', keys: { Space: (editor) => editor.player.toggle() } },
    {
      label: 'Previous or next sentence',
      keys: {
        '←': (editor) => actions.stepSentence(editor, -1),
        '→': (editor) => actions.stepSentence(editor, 1),
      },
    },
    {
      label: 'Previous or next chapter',
      keys: {
        '↑': (editor) => actions.stepChapter(editor, -1),
        '↓': (editor) => actions.stepChapter(editor, 1),
      },
    },
    {
      label: 'Zoom',
      keys: { '-': (editor) => actions.zoom(editor, 0.5), '+': (editor) => actions.zoom(editor, 2) },
    },
  ],
  General: [
    { label: 'Undo', keys: { [`${COMMAND}+Z`]: (editor) => actions.travel(editor, 'undo') } },
    { label: 'Redo', keys: { [`${COMMAND}+Shift+Z`]: (editor) => actions.travel(editor, 'redo') } },
    { label: 'Publish', keys: { P: (editor) => actions.open(editor, 'publish') } },
    { label: 'Show these keys', keys: { '?': (editor) => actions.open(editor, 'shortcuts') } },
  ],
};

const BINDINGS = new Map(
  Object.values(SHORTCUTS).flatMap((group) => group.flatMap(({ keys }) => Object.entries(keys))),
);
const KEY_NAMES: Record<string, string> = {
  ' ': 'Space',
  '=': '+',
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
  Backspace: 'Delete',
  Delete: 'Delete',
};

function chordOf(event: KeyboardEvent): string {
  const key = KEY_NAMES[event.key] ?? event.key.toUpperCase();
  // Some keyboards need Shift, Option or AltGr to type these at all.
  const isSymbol = /^[-+?[\]]$/.test(key);
  const command = event.metaKey || (event.ctrlKey && !event.getModifierState('AltGraph'));
  const modifiers = [
    command && COMMAND,
    !isSymbol && event.altKey && 'Alt',
    !isSymbol && event.shiftKey && 'Shift',
  ];
  return [...modifiers.filter(Boolean), key].join('+');
}

/** Whether the focused control has its own use for the key. */
function isTaken(target: Element, chord: string): boolean {
  if (target.closest('dialog, input:not([type=range], [type=file])')) return true;
  if (target.matches('input[type=range]')) return /^[←→↑↓]$/.test(chord);
  return chord === 'Space' && target.matches('button, input');
}

export function handleKey(editor: Editor, event: KeyboardEvent): void {
  const chord = chordOf(event);
  const action = BINDINGS.get(chord);
  if (!action || event.defaultPrevented || isTaken(event.target as Element, chord)) return;
  event.preventDefault();
  action(editor);
}
