import { useSignal, useSignalEffect } from '@preact/signals';
import { Check, CircleAlert, Keyboard, LoaderCircle, Redo2, Undo2, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { messageOf } from '../../../src/core/errors.ts';
import { open, travel } from '../session/actions.ts';
import type { Editor } from '../session/editor.ts';
import { COMMAND, handleKey } from '../session/shortcuts.ts';
import { ChapterPanel } from './chapter-panel.tsx';
import { Banner, type EditorProps, IconButton, TopBar } from './controls.tsx';
import { PublishDialog } from './publish-dialog.tsx';
import { ShortcutsDialog } from './shortcuts-dialog.tsx';
import { Timeline } from './timeline/timeline.tsx';
import { TranscriptPanel } from './transcript-panel.tsx';
import { Transport } from './transport.tsx';

const TOAST_MS = 2200;

function SaveStatus({ editor }: EditorProps): JSX.Element {
  const state = editor.saver.state.value;
  const file = editor.episode.chapterFile;
  if (state === 'unreviewed') {
    return (
      <button
        type="button"
        class="button"
        title={`Save these chapters as they are, to ${file}`}
        onClick={() => editor.saver.approve()}
      >
        <Check /> Approve
      </button>
    );
  }
  const [Icon, text] =
    state === 'saved'
      ? [Check, 'Saved']
      : state === 'saving'
        ? [LoaderCircle, 'Saving']
        : [CircleAlert, 'Not saved'];
  return (
    <span class={`save-status ${state}`} title={file}>
      <Icon /> {text}
    </span>
  );
}

function Tools({ editor }: EditorProps): JSX.Element {
  const { past, future } = editor.history.value;
  return (
    <div class="tools">
      <IconButton
        icon={Undo2}
        label="Undo"
        keys={`${COMMAND}+Z`}
        disabled={past.length === 0}
        onClick={() => travel(editor, 'undo')}
      />
      <IconButton
        icon={Redo2}
        label="Redo"
        keys={`${COMMAND}+Shift+Z`}
        disabled={future.length === 0}
        onClick={() => travel(editor, 'redo')}
      />
      <IconButton
        class="wide-only"
        icon={Keyboard}
        label="Keys"
        keys="?"
        onClick={() => open(editor, 'shortcuts')}
      />
      <SaveStatus editor={editor} />
      <button
        type="button"
        class="button primary"
        title="Publish (P)"
        onClick={() => open(editor, 'publish')}
      >
        Publish
      </button>
    </div>
  );
}

function Banners({ editor }: EditorProps): JSX.Element {
  const warnings = useSignal(editor.result.warnings);
  const { state, error } = editor.saver;
  const keep = (whose: 'mine' | 'theirs') => () =>
    editor.reconcile(whose).catch((cause) => editor.say(messageOf(cause)));
  return (
    <>
      {state.value === 'conflict' && (
        <Banner tone="error" text="The chapter file was changed elsewhere, so your last edits aren't saved.">
          <button type="button" class="button" onClick={keep('theirs')}>
            Load the file
          </button>
          <button type="button" class="button" onClick={keep('mine')}>
            Keep my version
          </button>
        </Banner>
      )}
      {state.value === 'failed' && (
        <Banner
          tone="error"
          text={`${error.value?.message} Keep this page open, and your edits will be saved.`}
        />
      )}
      {warnings.value.map((warning) => (
        <Banner key={warning.message} tone="warning" text={warning.message}>
          <IconButton
            icon={X}
            label="Dismiss"
            onClick={() => {
              warnings.value = warnings.value.filter((other) => other !== warning);
            }}
          />
        </Banner>
      ))}
    </>
  );
}

function Toast({ editor: { notice } }: EditorProps): JSX.Element {
  useSignalEffect(() => {
    if (!notice.value) return;
    const timer = setTimeout(() => {
      notice.value = undefined;
    }, TOAST_MS);
    return () => clearTimeout(timer);
  });
  return (
    <div class="toast" role="status">
      {notice.value && (
        <p dir="auto" class={notice.value.unseen ? 'unseen' : ''}>
          {notice.value.text}
        </p>
      )}
    </div>
  );
}

function Dialogs({ editor }: EditorProps): JSX.Element | null {
  const close = (): void => open(editor, undefined);
  if (editor.dialog.value === 'publish') return <PublishDialog editor={editor} onClose={close} />;
  return editor.dialog.value === 'shortcuts' ? <ShortcutsDialog onClose={close} /> : null;
}

function PanelTabs({ editor: { panel } }: EditorProps): JSX.Element {
  return (
    <div class="segments panel-tabs" data-panel={panel.value}>
      {(['chapters', 'transcript'] as const).map((name) => (
        <button
          key={name}
          type="button"
          aria-pressed={panel.value === name}
          onClick={() => {
            panel.value = name;
          }}
        >
          {name === 'chapters' ? 'Chapters' : 'Transcript'}
        </button>
      ))}
    </div>
  );
}

function listenToWindow(editor: Editor): void {
  addEventListener('keydown', (event) => handleKey(editor, event));
  addEventListener('focus', () => editor.reconcile('theirs-unless-edited').catch(() => {}));
  addEventListener('beforeunload', (event) => {
    if (editor.saver.unsaved.value) event.preventDefault();
  });
  addEventListener('mousedown', (event) => {
    // A clicked button that kept the focus would take the space bar from the player.
    if (!(event.target as Element).closest('button:not(dialog button)')) return;
    event.preventDefault();
    (document.activeElement as HTMLElement | null)?.blur();
  });
}

/** The editor proper. It lasts as long as the page. */
export function Workspace({ editor }: EditorProps): JSX.Element {
  useLayoutEffect(() => listenToWindow(editor), [editor]);
  return (
    <>
      <TopBar name={editor.episode.name}>
        <Tools editor={editor} />
      </TopBar>
      <main class="workspace">
        <Banners editor={editor} />
        <section class="card" aria-label="Timeline">
          <Transport editor={editor} />
          <Timeline editor={editor} />
        </section>
        <PanelTabs editor={editor} />
        <div class="panels">
          <ChapterPanel editor={editor} />
          <TranscriptPanel editor={editor} />
        </div>
      </main>
      <Toast editor={editor} />
      <Dialogs editor={editor} />
    </>
  );
}
