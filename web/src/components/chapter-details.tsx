import { ChevronLeft, ChevronRight, Ear, Image, Link, Megaphone, Merge, Trash2, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Entry } from '../editing/draft.ts';
import * as actions from '../session/actions.ts';
import { type EditorProps, IconButton, leaveOnEnter } from './controls.tsx';

const MAX_PICTURE_BYTES = 2e6;
const SHOWN_TITLES = 3;

interface DetailsProps extends EditorProps {
  entry: Entry;
}

/** A picture at an address is not previewed, since the page loads nothing from the network. */
function Attachments({ editor, entry: { id, url, image } }: DetailsProps): JSX.Element {
  function choosePicture(file?: File): void {
    if (!file) return;
    if (file.size > MAX_PICTURE_BYTES || !/^image\/(png|jpeg)$/.test(file.type)) {
      editor.say(`Choose a JPEG or PNG of at most ${MAX_PICTURE_BYTES / 1e6} MB.`);
      return;
    }
    const reader = new FileReader();
    reader.onload = () => actions.type(editor, id, 'image', reader.result as string);
    reader.readAsDataURL(file);
  }

  const address = (field: 'url' | 'image', label: string, value = ''): JSX.Element => (
    <input
      type="url"
      class="field"
      aria-label={label}
      placeholder={label}
      value={value}
      onInput={(event) => actions.type(editor, id, field, event.currentTarget.value)}
      onKeyDown={leaveOnEnter}
    />
  );
  return (
    <div class="attachments">
      <div>
        <Link />
        {address('url', 'Link', url)}
      </div>
      {image?.startsWith('data:') ? (
        <div>
          <Image />
          <img src={image} alt="This chapter's artwork" />
          <IconButton
            icon={X}
            label="Remove the picture"
            onClick={() => actions.describe(editor, { image: undefined })}
          />
        </div>
      ) : (
        <div>
          <Image />
          {address('image', 'Picture address', image)}
          <label class="button">
            Choose…
            <input
              class="unseen"
              type="file"
              accept="image/png,image/jpeg"
              aria-label="Choose a picture"
              onChange={(event) => choosePicture(event.currentTarget.files?.[0])}
            />
          </label>
        </div>
      )}
    </div>
  );
}

/** What can be done with the selected chapter. */
export function ChapterDetails({ editor, entry }: DetailsProps): JSX.Element {
  const [attaching, setAttaching] = useState(false);
  const { entries } = editor.draft.value;
  const others = actions.titleChoices(editor).filter((title) => title !== entry.title);
  const pinned = entry.start === 0;
  return (
    <div class="details">
      {others.length > 0 && (
        <ul class="alternatives" aria-label="Other titles">
          {others.slice(0, SHOWN_TITLES).map((title) => (
            <li key={title}>
              <button
                type="button"
                dir="auto"
                title="Use this title"
                onClick={() => actions.describe(editor, { title })}
              >
                {title}
              </button>
            </li>
          ))}
        </ul>
      )}
      <div class="actions">
        <IconButton
          icon={ChevronLeft}
          label="Start a sentence earlier"
          keys="Shift+←"
          disabled={pinned}
          onClick={() => actions.nudge(editor, -1)}
        />
        {editor.player.hasAudio && (
          <IconButton icon={Ear} label="Hear the boundary" keys="L" onClick={() => actions.listen(editor)} />
        )}
        <IconButton
          icon={ChevronRight}
          label="Start a sentence later"
          keys="Shift+→"
          disabled={pinned}
          onClick={() => actions.nudge(editor, 1)}
        />
        <span class="spacer" />
        <IconButton
          icon={Megaphone}
          label="Advert"
          keys="D"
          pressed={entry.kind === 'advert'}
          onClick={() => actions.toggleAdvert(editor)}
        />
        <IconButton
          icon={Link}
          label="Link and picture"
          pressed={attaching}
          onClick={() => setAttaching(!attaching)}
        />
        <IconButton
          icon={Merge}
          label="Merge with the next chapter"
          keys="M"
          disabled={entry === entries.at(-1)}
          onClick={() => actions.mergeWithNext(editor)}
        />
        <IconButton
          icon={Trash2}
          label="Delete the chapter"
          keys="Delete"
          disabled={entries.length === 1}
          onClick={() => actions.deleteChapter(editor)}
        />
      </div>
      {attaching && <Attachments editor={editor} entry={entry} />}
    </div>
  );
}
