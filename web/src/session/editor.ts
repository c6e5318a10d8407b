import { batch, computed, effect, signal } from '@preact/signals';
import { formatClock } from '../../../src/core/time.ts';
import type { Episode, MarkedChapter, Stored } from '../../../src/server/editor/schemas.ts';
import type { Result } from '../../../src/server/schemas.ts';
import { api } from '../api.ts';
import { type Draft, type Entry, indexOf, toDraft } from '../editing/draft.ts';
import { fillTitles } from '../editing/edits.ts';
import { begin, type History, record } from '../editing/history.ts';
import { nearMisses, type Proposal } from '../editing/proposals.ts';
import { type Matches, TranscriptSearch } from '../editing/search.ts';
import { indexAt, nearestIndex, openingIndex } from '../editing/times.ts';
import type { View } from '../editing/view.ts';
import { Player } from './player.ts';
import { Saver } from './saver.ts';
import { Titler } from './titler.ts';

/** A media element reports a time a little before the one that it was sent to. */
const SEEK_SLACK = 0.005;
const STAND_IN = /^.{0,48}(?=\s|$)|^.{48}/su;
/** A chapter that stays selected this long is worth other titles. */
const LINGER_MS = 600;

/** Who has the keyboard. */
export type Mode = 'dialog' | 'dragging' | 'searching' | 'typing' | 'checking' | 'browsing';
export type DialogName = 'publish' | 'shortcuts' | 'attachments' | 'outline';

/** The state of one open episode. Components read it, and the actions change it. */
export class Editor {
  readonly episode: Episode;
  readonly result: Result;
  readonly proposals: Proposal[];
  readonly history;
  readonly view;
  readonly player: Player;
  readonly saver: Saver;
  readonly titler: Titler;
  /** A person's chapters from another file, which could replace Segue's. */
  readonly offers;
  readonly warnings;
  /** The panel that a narrow screen shows. */
  readonly panel = signal<'chapters' | 'transcript'>('chapters');
  /** What just happened, for a toast and for screen readers. */
  readonly notice = signal<{ text: string; unseen?: boolean } | undefined>(undefined);
  readonly query = signal('');
  /** The pointer is over the chapters, so playing must not change which one the buttons there act on. */
  pointing = false;

  readonly dialog = signal<DialogName | undefined>(undefined);
  /** Cancels the drag that is under way, of a boundary or of the slider. */
  readonly drag = signal<(() => void) | undefined>(undefined);
  /** The text field that has the focus: the search, or the title of the chapter with this id. */
  readonly field = signal<'search' | number | undefined>(undefined);
  /** The selected chapter's start is being checked, so the selection stays put wherever the playhead goes. */
  readonly checking = signal(false);

  readonly mode = computed((): Mode => {
    if (this.dialog.value) return 'dialog';
    if (this.drag.value) return 'dragging';
    if (this.field.value !== undefined) return this.field.value === 'search' ? 'searching' : 'typing';
    return this.checking.value ? 'checking' : 'browsing';
  });

  readonly draft = computed((): Draft => this.history.value.present);
  readonly suggestions = computed((): Proposal[] => nearMisses(this.draft.value, this.proposals));
  readonly titles = computed(() => this.titler.titlesFor(this.draft.value.entries));
  readonly playhead = computed((): number => this.player.time.value + SEEK_SLACK);
  readonly sentenceIndex = computed((): number => indexAt(this.result.sentences, this.playhead.value));
  readonly matches = computed((): Matches => this.#search.find(this.query.value));
  readonly selected = computed((): Entry => {
    const draft = this.draft.value;
    return (
      draft.entries[indexOf(draft, this.#selectedId.value)] ??
      draft.entries[indexOf(draft, this.#playingId.value)]!
    );
  });

  readonly #search: TranscriptSearch;
  readonly #selectedId = signal<number | undefined>(undefined);
  readonly #playingId = computed((): number => {
    const { entries } = this.draft.value;
    return entries[indexAt(entries, this.playhead.value)]!.id;
  });

  constructor(episode: Episode, result: Result, stored: Stored) {
    this.episode = episode;
    this.result = result;
    this.proposals = result.candidates.map((candidate) => ({
      ...candidate,
      title: this.standIn(candidate.start),
    }));
    this.history = signal<History<Draft>>(begin(this.#draftOf(stored)));
    this.view = signal<View>({ start: 0, length: result.duration });
    this.offers = signal(stored.offers);
    this.warnings = signal(result.warnings);
    this.player = new Player(result.duration, episode.hasAudio ? api.playbackUrl(episode.id) : undefined);
    this.saver = new Saver(episode.id, this.draft, stored);
    this.titler = new Titler(episode.id, result.chapters);
    this.#search = new TranscriptSearch(result.sentences);
    if (stored.origin) this.say(`Opened the chapters in ${stored.origin}.`);
    this.#keepTitles();
    this.#keepSelection();
  }

  /** Makes `draft` the present, as a step that can be undone, and says what was done. A run says it when it ends. */
  commit(draft: Draft, edit: string, run?: string): void {
    if (draft !== this.draft.value) this.history.value = record(this.history.value, { ...draft, edit }, run);
    if (!run) this.say(edit);
  }

  /** Going to another chapter ends a check. */
  select(id: number): void {
    if (id !== this.#selectedId.value) this.checking.value = false;
    this.#selectedId.value = id;
  }

  say(text: string): void {
    this.notice.value = { text };
  }

  /** Tells a screen reader what the eye sees anyway. */
  announce(text: string): void {
    this.notice.value = { text, unseen: true };
  }

  /** A time, as wide as any other of the episode, so that a column of them lines up. */
  clock(time: number): string {
    return formatClock(time, { hours: this.result.duration >= 3600 });
  }

  /** The start of the sentence nearest to `time`. */
  snap(time: number): number {
    const { sentences } = this.result;
    return sentences[nearestIndex(sentences, time)]?.start ?? time;
  }

  /** The opening words at `time`, to title a chapter until Segue has. */
  standIn(time: number): string {
    const { sentences } = this.result;
    const first = openingIndex(sentences, time);
    // In conversation, the first sentence is often just "Yeah."
    const opening = sentences.slice(first, first + 5).map(({ text }) => text);
    return STAND_IN.exec(opening.join(' '))?.[0] || 'New chapter';
  }

  /** Loads the chapter file as a step that can be undone. Unless `insist` is set, it gives way to work in hand. */
  async reload(insist = false): Promise<void> {
    const known = this.saver.revision;
    const stored = await api.stored(this.episode.id);
    const theirs = this.#draftOf(stored, this.draft.value.entries);
    const inHand = this.mode.value !== 'browsing' && indexOf(theirs, this.selected.value.id) < 0;
    const edited = this.saver.unsaved.value || this.saver.revision !== known;
    if (!insist && (stored.revision === known || edited || inHand)) return;
    batch(() => {
      this.saver.adopt(stored, theirs);
      this.commit(theirs, 'Loaded the changed file.');
    });
  }

  #draftOf(stored: Stored, earlier?: readonly Entry[]): Draft {
    const { chapters, candidates, sentences, scores } = this.result;
    const confidenceAt = (time: number): number | undefined =>
      candidates.find(({ start }) => Math.abs(start - time) < 0.01)?.confidence ??
      scores[openingIndex(sentences, time)];
    const rated = stored.chapters.map(
      (chapter): MarkedChapter =>
        chapter.checked || chapter.hidden ? chapter : { confidence: confidenceAt(chapter.start), ...chapter },
    );
    const generated = rated.some(({ hidden }) => !hidden)
      ? []
      : chapters.map(({ alternatives: _, ...rest }) => rest);
    // A transcript may end before its episode does.
    const duration = Math.max(this.result.duration, this.episode.hasAudio ? 0 : (stored.duration ?? 0));
    return toDraft({ ...stored, chapters: [...generated, ...rated], duration }, earlier);
  }

  /** Asks for the pending titles, and for alternatives to the selected one. */
  #keepTitles(): void {
    const selectedId = computed(() => this.selected.value.id);
    const lingering = signal<number | undefined>(undefined);
    effect(() => {
      const id = selectedId.value;
      const timer = setTimeout(() => {
        lingering.value = id;
      }, LINGER_MS);
      return () => clearTimeout(timer);
    });
    effect(() => {
      const { entries } = this.draft.value;
      const indices = entries.flatMap(({ id, pending }, index) =>
        pending || id === lingering.value ? index : [],
      );
      this.titler.want(entries, indices);
    });
    effect(() => {
      // Titles that arrive are part of the edit that asked for them, and wait for someone who is in that field.
      const typing = this.draft.value.entries.findIndex(({ id }) => id === this.field.value);
      const written = this.titles.value.map((title, index) => (index === typing ? undefined : title));
      const present = fillTitles(this.draft.value, written);
      if (present !== this.draft.value) this.history.value = { ...this.history.peek(), present };
    });
  }

  /** The selection follows the playhead, unless a mode holds it. No mode outlives its chapter. */
  #keepSelection(): void {
    this.#playingId.subscribe((id) => {
      const follows = ['browsing', 'searching'].includes(this.mode.value) && !this.checking.value;
      if (follows && !this.player.inExcerpt && !(this.pointing && this.player.playing.value)) this.select(id);
    });
    effect(() => {
      const [draft, field] = [this.draft.value, this.field.value];
      if (indexOf(draft, this.#selectedId.value) < 1) this.checking.value = false;
      if (typeof field === 'number' && indexOf(draft, field) < 0) this.field.value = undefined;
    });
  }
}
