import { X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { messageOf } from '../../../../src/core/errors.ts';
import { attach } from '../../actions/describing.ts';
import { readPicture } from '../../session/pictures.ts';
import { Banner, Dialog, type EditorDialogProps, IconButton } from '../controls.tsx';

/** What was typed, as a web address. `example.com/a` is one, without its scheme. */
function toAddress(text: string, what: string): string | undefined {
  const typed = text.trim();
  if (!typed) return undefined;
  const address = /^[^\s/\\:@]+\.\p{L}{2,}\/|^www\./iu.test(typed) ? `https://${typed}` : typed;
  if (/^https?:\/\/[^\s\\]+$/i.test(address) && URL.canParse(address)) return address;
  throw new Error(`The ${what} is not a web address; give one that starts with https://.`);
}

/** A picture at an address is not previewed, since the page loads nothing from the network. */
export function AttachmentsDialog({ editor, onClose }: EditorDialogProps): JSX.Element {
  const entry = editor.selected.value;
  const [url, setUrl] = useState(entry.url ?? '');
  const [image, setImage] = useState(entry.image ?? '');
  const [{ error, note }, report] = useState<{ error?: string; note?: string }>({});
  const isFile = image.startsWith('data:image/') && image.includes(';base64,');

  async function choose(file?: File): Promise<void> {
    try {
      const picture = file && (await readPicture(file));
      if (picture) setImage(picture.image);
      report({ note: picture?.note });
    } catch (cause) {
      report({ error: messageOf(cause) });
    }
  }

  function save(event: Event): void {
    event.preventDefault();
    try {
      // What the file came with is its maker's business.
      attach(editor, {
        url: url === entry.url ? url : toAddress(url, 'link'),
        image: isFile || image === entry.image ? image : toAddress(image, 'picture'),
      });
      onClose();
    } catch (cause) {
      report({ error: messageOf(cause) });
    }
  }

  return (
    <Dialog title="Link and picture" onClose={onClose}>
      <form class="form" onSubmit={save}>
        <p class="footnote" dir="auto">
          {entry.title}
        </p>
        <input
          class="field"
          inputMode="url"
          aria-label="Link"
          placeholder="Link"
          autofocus
          value={url}
          onInput={(event) => setUrl(event.currentTarget.value)}
        />
        <div class="picture">
          {isFile ? (
            <>
              <img src={image} alt="This chapter's artwork" />
              <IconButton icon={X} label="Remove the picture" onClick={() => setImage('')} />
            </>
          ) : (
            <input
              class="field"
              inputMode="url"
              aria-label="Picture address"
              placeholder="Picture address"
              value={image}
              onInput={(event) => setImage(event.currentTarget.value)}
            />
          )}
          <label class="button">
            Choose…
            <input
              class="unseen"
              type="file"
              accept="image/*"
              aria-label="Choose a picture"
              onChange={(event) => choose(event.currentTarget.files?.[0])}
            />
          </label>
        </div>
        {note && <p class="footnote">{note}</p>}
        {error && <Banner tone="error" text={error} />}
        <div class="buttons">
          <button type="button" class="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" class="button primary">
            Save
          </button>
        </div>
      </form>
    </Dialog>
  );
}
