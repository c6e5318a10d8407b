import { ChevronLeft, ChevronRight, Ear, Link, Megaphone, Merge, Trash2 } from 'lucide-preact';
import type { JSX } from 'preact';
import { deleteChapter, mergeWithNext, nudge } from '../actions/boundaries.ts';
import { listen } from '../actions/checking.ts';
import { chooseTitle, titleChoices, toggleAdvert } from '../actions/describing.ts';
import { open } from '../actions/moving.ts';
import { colourOf, type EditorProps, IconButton } from './controls.tsx';

/** What can be done with the selected chapter. It has a place and a size of its own, so selecting moves no row. */
export function ChapterDetails({ editor }: EditorProps): JSX.Element {
  const { entries } = editor.draft.value;
  const entry = editor.selected.value;
  const choices = titleChoices(editor);
  const pinned = entry.start === 0;
  return (
    <section class={`details ${colourOf(entry)}`} aria-label="Selected chapter">
      <ul key={entry.id} class="alternatives" aria-label="Segue's titles">
        {choices.map((title) => (
          <li key={title}>
            <button
              type="button"
              dir="auto"
              title="Use this title"
              aria-pressed={title === entry.title}
              onClick={() => chooseTitle(editor, title)}
            >
              {title}
            </button>
          </li>
        ))}
        {choices.length === 0 && (
          <li class="footnote">
            {editor.titler.error.value ? 'No titles to suggest just now' : 'Writing titles…'}
          </li>
        )}
      </ul>
      <div class="actions">
        <IconButton
          icon={ChevronLeft}
          label="Start a sentence earlier"
          keys="Shift+←"
          disabled={pinned}
          data-repeats
          onClick={() => nudge(editor, -1)}
        />
        {editor.player.hasAudio && (
          <IconButton icon={Ear} label="Hear the boundary" keys="L" onClick={() => listen(editor)} />
        )}
        <IconButton
          icon={ChevronRight}
          label="Start a sentence later"
          keys="Shift+→"
          disabled={pinned}
          data-repeats
          onClick={() => nudge(editor, 1)}
        />
        <span class="subject" dir="auto">
          {entry.title}
        </span>
        <IconButton
          icon={Megaphone}
          label="Advert"
          keys="D"
          pressed={entry.kind === 'advert'}
          onClick={() => toggleAdvert(editor)}
        />
        <IconButton icon={Link} label="Link and picture" onClick={() => open(editor, 'attachments')} />
        <IconButton
          icon={Merge}
          label="Merge with the next chapter"
          keys="M"
          disabled={entry === entries.at(-1)}
          onClick={() => mergeWithNext(editor)}
        />
        <IconButton
          icon={Trash2}
          label="Delete the chapter"
          keys="Delete"
          disabled={entries.length === 1}
          onClick={() => deleteChapter(editor)}
        />
      </div>
    </section>
  );
}
