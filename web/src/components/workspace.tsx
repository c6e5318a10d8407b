import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { open } from '../actions/moving.ts';
import type { Editor } from '../session/editor.ts';
import { handleKey } from '../session/shortcuts.ts';
import { ChapterPanel } from './chapter-panel.tsx';
import { type EditorProps, TopBar } from './controls.tsx';
import { AttachmentsDialog } from './dialogs/attachments.tsx';
import { OutlineDialog } from './dialogs/outline.tsx';
import { PublishDialog } from './dialogs/publish.tsx';
import { ShortcutsDialog } from './dialogs/shortcuts.tsx';
import { Banners, Notices } from './notices.tsx';
import { Timeline } from './timeline/timeline.tsx';
import { Tools } from './tools.tsx';
import { TranscriptPanel } from './transcript-panel.tsx';
import { Transport } from './transport.tsx';

const DIALOGS = {
  attachments: AttachmentsDialog,
  outline: OutlineDialog,
  publish: PublishDialog,
  shortcuts: ShortcutsDialog,
};

function Dialogs({ editor }: EditorProps): JSX.Element | undefined {
  const Shown = editor.dialog.value && DIALOGS[editor.dialog.value];
  return Shown && <Shown editor={editor} onClose={() => open(editor, undefined)} />;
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
  for (const event of ['focus', 'pageshow']) addEventListener(event, () => editor.reload().catch(() => {}));
  addEventListener('beforeunload', (event) => {
    if (editor.saver.unsaved.value) event.preventDefault();
  });
  addEventListener('mousedown', (event) => {
    // A clicked control that kept the focus would take the space bar or the arrow keys.
    if (!(event.target as Element).closest('button:not(dialog button), .handle')) return;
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
      <Notices editor={editor} />
      <Dialogs editor={editor} />
    </>
  );
}
