import { CircleAlert, type LucideIcon, X } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Problem } from '../../../src/server/schemas.ts';
import type { Entry } from '../editing/draft.ts';
import logo from '../logo.svg';
import type { Editor } from '../session/editor.ts';

export interface EditorProps {
  editor: Editor;
}

export interface EditorDialogProps extends EditorProps {
  onClose: () => void;
}

/** The class that gives a chapter's elements their colour. */
export function colourOf({ kind, colour }: Entry): string {
  return kind === 'advert' ? 'colour advert' : `colour colour-${colour}`;
}

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  /** The shortcut to mention in the tooltip. */
  keys?: string;
  class?: string;
  disabled?: boolean;
  pressed?: boolean;
  /** Both clicks of a double click count. */
  'data-repeats'?: boolean;
  onClick: () => void;
}

export function IconButton({ icon: Icon, label, keys, pressed, ...rest }: IconButtonProps): JSX.Element {
  return (
    <button
      type="button"
      {...rest}
      class={`icon-button ${rest.class ?? ''}`}
      aria-label={label}
      aria-pressed={pressed}
      title={keys ? `${label} (${keys})` : label}
    >
      <Icon />
    </button>
  );
}

/** The bar at the top of every page. */
export function TopBar({ name, children }: { name?: string; children?: ComponentChildren }): JSX.Element {
  return (
    <header class="top-bar">
      <a class="brand" href="./" aria-label="Segue: all episodes">
        <img src={logo} alt="" />
        <span>Segue</span>
      </a>
      {name && <h1 dir="auto">{name}</h1>}
      {children}
    </header>
  );
}

interface BannerProps {
  tone: 'warning' | 'error';
  text: string;
  /** Buttons. */
  children?: ComponentChildren;
}

export function Banner({ tone, text, children }: BannerProps): JSX.Element {
  return (
    <div class={`banner ${tone}`} role="alert">
      <CircleAlert />
      <p>{text}</p>
      {children}
    </div>
  );
}

export function Warnings({ warnings = [] }: { warnings?: Problem[] }): JSX.Element {
  return (
    <>
      {warnings.map(({ message }) => (
        <Banner key={message} tone="warning" text={message} />
      ))}
    </>
  );
}

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** A modal dialog that is open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    // Gives the focus back.
    return () => element.close();
  }, []);
  // The `close` event comes a frame late, and keys pressed in between would be lost.
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || event.isComposing || event.defaultPrevented) return;
    event.preventDefault();
    onClose();
  };
  return (
    <dialog ref={dialog} aria-label={title} onKeyDown={onKeyDown} onClose={() => dialog.current && onClose()}>
      <header>
        <h2>{title}</h2>
        <IconButton icon={X} label="Close" keys="Esc" onClick={onClose} />
      </header>
      {children}
    </dialog>
  );
}

interface QuestionProps {
  title: string;
  text: string;
  /** The label of the button that says yes. */
  verb: string;
  onAnswer: (yes: boolean) => void;
}

/** Asks before something that can't be undone. A stray Enter or Space says no. */
export function Question({ title, text, verb, onAnswer }: QuestionProps): JSX.Element {
  return (
    <Dialog title={title} onClose={() => onAnswer(false)}>
      <div class="form question">
        <p>{text}</p>
        <div class="buttons">
          <button type="button" class="button" autofocus onClick={() => onAnswer(false)}>
            Cancel
          </button>
          <button type="button" class="button primary" onClick={() => onAnswer(true)}>
            {verb}
          </button>
        </div>
      </div>
    </Dialog>
  );
}
