import { LoaderCircle } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../../src/core/errors.ts';
import { replaceChapters } from '../../actions/boundaries.ts';
import { api } from '../../api.ts';
import { Banner, Dialog, type EditorDialogProps } from '../controls.tsx';

/** Takes a list of topics, and has Segue find where each one starts. */
export function OutlineDialog({ editor, onClose }: EditorDialogProps): JSX.Element {
  const [text, setText] = useState('');
  const [{ placing, error }, setState] = useState<{ placing?: boolean; error?: string }>({});

  useEffect(() => {
    if (!placing) return;
    // Closing the dialog cancels.
    let wanted = true;
    api.place(editor.episode.id, text).then(
      ({ chapters, warnings }) => {
        if (!wanted) return;
        replaceChapters(editor, chapters, `Placed the list as ${chapters.length} chapters.`);
        editor.warnings.value = warnings;
        onClose();
      },
      (cause) => setState({ error: messageOf(cause) }),
    );
    return () => {
      wanted = false;
    };
  }, [placing]);

  return (
    <Dialog title="Paste a list" onClose={onClose}>
      <div class="form">
        <p class="footnote">
          Your topics or running order, one to a line. Segue finds where each starts, and they replace the
          chapters here. Undo brings those back.
        </p>
        <textarea
          aria-label="Topics"
          autofocus
          readOnly={placing}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        {error && <Banner tone="error" text={error} />}
        <div class="buttons">
          <button type="button" class="button" onClick={onClose}>
            Cancel
          </button>
          <button
            type="button"
            class="button primary"
            disabled={placing || !text.trim()}
            onClick={() => setState({ placing: true })}
          >
            {placing && <LoaderCircle class="spin" />} Place them
          </button>
        </div>
      </div>
    </Dialog>
  );
}
