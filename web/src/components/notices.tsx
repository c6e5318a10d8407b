import { useSignalEffect } from '@preact/signals';
import { X } from 'lucide-preact';
import type { JSX } from 'preact';
import { messageOf } from '../../../src/core/errors.ts';
import { replaceChapters } from '../actions/boundaries.ts';
import { Banner, type EditorProps, IconButton } from './controls.tsx';

const TOAST_MS = 3000;

/** What came with the episode: its warnings, and chapters that a person made elsewhere. */
export function Banners({ editor }: EditorProps): JSX.Element {
  const { warnings, offers } = editor;
  return (
    <>
      {offers.value.map((offer) => {
        const { origin, chapters } = offer;
        const withdraw = (): void => {
          offers.value = offers.value.filter((other) => other !== offer);
        };
        return (
          <Banner key={origin} tone="warning" text={`${origin} holds other chapters, which a person made.`}>
            <button
              type="button"
              class="button"
              onClick={() => {
                replaceChapters(editor, chapters, `Took the chapters from ${origin}.`);
                withdraw();
              }}
            >
              Use those
            </button>
            <IconButton icon={X} label="Dismiss" onClick={withdraw} />
          </Banner>
        );
      })}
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

/** What happens during the work. It floats over the page, so that nothing there moves. */
export function Notices({ editor }: EditorProps): JSX.Element {
  const { notice, saver } = editor;
  const complain = (cause: unknown): void => editor.say(messageOf(cause));
  useSignalEffect(() => {
    if (!notice.value) return;
    const timer = setTimeout(() => {
      notice.value = undefined;
    }, TOAST_MS);
    return () => clearTimeout(timer);
  });
  return (
    <div class="notices">
      <div class="toast" role="status">
        {notice.value && (
          <p dir="auto" class={notice.value.unseen ? 'unseen' : ''}>
            {notice.value.text}
          </p>
        )}
      </div>
      {saver.state.value === 'conflict' && (
        <Banner tone="error" text="The chapter file was changed elsewhere, so your last edits aren't saved.">
          <button type="button" class="button" onClick={() => editor.reload(true).catch(complain)}>
            Load the file
          </button>
          <button type="button" class="button" onClick={() => saver.overwrite().catch(complain)}>
            Keep my version
          </button>
        </Banner>
      )}
      {saver.state.value === 'failed' && (
        <Banner
          tone="error"
          text={`${saver.error.value?.message} Keep this page open, and your edits will be saved.`}
        />
      )}
    </div>
  );
}
