import {
  ArrowRight,
  BadgeCheck,
  Check,
  CircleAlert,
  Keyboard,
  LoaderCircle,
  Redo2,
  Undo2,
} from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Episode } from '../../../src/server/editor/schemas.ts';
import { travel } from '../actions/boundaries.ts';
import { setReviewed } from '../actions/checking.ts';
import { open } from '../actions/moving.ts';
import { api } from '../api.ts';
import { COMMAND } from '../session/shortcuts.ts';
import { type EditorProps, IconButton } from './controls.tsx';

const SAVE_STATES = {
  saved: [Check, 'Saved'],
  saving: [LoaderCircle, 'Saving'],
  failed: [CircleAlert, 'Not saved'],
  conflict: [CircleAlert, 'Not saved'],
} as const;

function SaveStatus({ editor: { saver, episode } }: EditorProps): JSX.Element {
  const state = saver.state.value;
  const [Icon, text] = state === 'unwritten' ? [] : SAVE_STATES[state];
  return (
    <span class={`save-status ${state}`} title={episode.chapterFile}>
      {Icon && <Icon />}
      <span>{text}</span>
    </span>
  );
}

/** The episode after this one that is left to review, in the library's order. */
async function nextEpisode(id: string): Promise<Episode | undefined> {
  const { episodes } = await api.library();
  const place = episodes.findIndex((episode) => episode.id === id);
  return [...episodes.slice(place + 1), ...episodes.slice(0, place)].find(
    ({ status }) => status !== 'reviewed',
  );
}

function NextEpisode({ editor: { episode, saver } }: EditorProps): JSX.Element | null {
  const [next, setNext] = useState<Episode>();
  useEffect(() => void nextEpisode(episode.id).then(setNext, () => {}), []);
  if (!next) return null;
  return (
    <button
      type="button"
      class="button quiet"
      aria-label="Next episode"
      title={`Next episode: ${next.name}`}
      onClick={() => saver.flush().then(() => location.assign(`?episode=${next.id}`))}
    >
      <span class="wide-only">Next episode</span> <ArrowRight />
    </button>
  );
}

/** The editor's part of the top bar. */
export function Tools({ editor }: EditorProps): JSX.Element {
  const { past, present, future } = editor.history.value;
  return (
    <>
      <NextEpisode editor={editor} />
      <div class="tools">
        <SaveStatus editor={editor} />
        <IconButton
          icon={Undo2}
          label="Undo"
          keys={`${COMMAND}+Z`}
          disabled={past.length === 0}
          data-repeats
          onClick={() => travel(editor, 'undo')}
        />
        <IconButton
          icon={Redo2}
          label="Redo"
          keys={`${COMMAND}+Shift+Z`}
          disabled={future.length === 0}
          data-repeats
          onClick={() => travel(editor, 'redo')}
        />
        <IconButton
          class="wide-only"
          icon={Keyboard}
          label="Keys"
          keys="?"
          onClick={() => open(editor, 'shortcuts')}
        />
        <button
          type="button"
          class={`button approve ${present.reviewed ? 'reviewed' : ''}`}
          aria-label={present.reviewed ? 'Reviewed' : 'Approve'}
          title={present.reviewed ? 'Take the review back' : 'Mark these chapters as reviewed'}
          onClick={() => setReviewed(editor, !present.reviewed)}
        >
          <BadgeCheck /> <span class="wide-only">{present.reviewed ? 'Reviewed' : 'Approve'}</span>
        </button>
        <button
          type="button"
          class="button primary"
          title="Publish (P)"
          onClick={() => open(editor, 'publish')}
        >
          Publish
        </button>
      </div>
    </>
  );
}
