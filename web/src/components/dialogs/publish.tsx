import { Check, CircleAlert, Download, FileAudio, LoaderCircle } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Problem } from '../../../../src/server/schemas.ts';
import { setReviewed } from '../../actions/checking.ts';
import { type ApiError, api } from '../../api.ts';
import {
  Banner,
  Dialog,
  type EditorDialogProps,
  type EditorProps,
  Question,
  Warnings,
} from '../controls.tsx';
import { Export } from './export.tsx';

interface Outcome {
  busy?: boolean;
  /** Present once the file has the chapters. */
  warnings?: Problem[];
  error?: ApiError;
}

function Embed({ editor, waiting }: EditorProps & { waiting: boolean }): JSX.Element {
  const { episode, saver } = editor;
  const [{ busy, warnings, error }, setOutcome] = useState<Outcome>({});

  async function embed(replace: boolean): Promise<void> {
    setOutcome({ busy: true });
    const wasReviewed = editor.draft.value.reviewed;
    setReviewed(editor, true);
    try {
      await saver.flush();
      if (saver.unsaved.value) throw saver.error.value;
      const { revision, warnings } = await api.embed(episode.id, saver.revision, replace);
      saver.embedded(revision);
      setOutcome({ warnings });
    } catch (cause) {
      setReviewed(editor, wasReviewed);
      setOutcome({ error: cause as ApiError });
    }
  }

  const [Icon, tone, heading] = !warnings
    ? [FileAudio, '', `Put the chapters in ${episode.fileName}`]
    : warnings.length > 0
      ? [CircleAlert, 'warning', `${episode.fileName} has its chapters, but:`]
      : [Check, 'done', `${episode.fileName} has its chapters`];
  return (
    <section class="embed">
      <div class="offer">
        <span class={`emblem ${tone}`}>
          <Icon />
        </span>
        <p role="status">
          <strong>{heading}</strong>
          {!warnings?.length && 'Its sound and other tags stay as they are.'}
        </p>
        {!warnings && (
          <button type="button" class="button" disabled={busy || waiting} onClick={() => embed(false)}>
            {busy && <LoaderCircle class="spin" />}
            Embed
          </button>
        )}
        {warnings && episode.dropped && (
          <a class="button" href={api.mediaUrl(episode.id)} download>
            <Download /> Save a copy
          </a>
        )}
      </div>
      {error?.code === 'exists' ? (
        <Question
          title="Replace the chapters in the file?"
          text={`${error.message} A person put them there, and undo won't bring them back.`}
          verb="Replace them"
          onAnswer={(yes) => (yes ? embed(true) : setOutcome({}))}
        />
      ) : (
        error && <Banner tone="error" text={error.message} />
      )}
      <Warnings warnings={warnings} />
    </section>
  );
}

export function PublishDialog({ editor, onClose }: EditorDialogProps): JSX.Element {
  const waiting = editor.draft.value.entries.some(({ pending }) => pending);
  return (
    <Dialog title="Publish" onClose={onClose}>
      {editor.episode.hasAudio && <Embed editor={editor} waiting={waiting} />}
      <Export editor={editor} waiting={waiting} />
    </Dialog>
  );
}
