import { batch, computed, effect, signal } from '@preact/signals';
import type { Episode, MarkedChapter, Result, Stored } from '../../../src/server/schemas.ts';
import { api } from '../api.ts';
import { type Draft, type Entry, toDraft } from '../editing/draft.ts';
import { fillTitles } from '../editing/edits.ts';
import { begin, type History, record } from '../editing/history.ts';
import { nearMisses, type Proposal } from '../editing/proposals.ts';
import { indexAt, nearestIndex, openingIndex } from '../editing/times.ts';
import type { View } from '../editing/view.ts';
import { Player } from './player.ts';
import { Saver } from './saver.ts';
import { Titler } from './titler.ts';

/** A media element reports a time a little before the one that it was sent to. */
const SEEK_SLACK = 0.005;
const STAND_IN = /^.{0,48}(?=\s|$)|^.{48}/su;

/** The state of one open episode. Components read it, and the functions in actions.ts change it. */
export class Editor {
  readonly episode: Episode;
  readonly result: Result;
  readonly proposals: Proposal[];
  readonly history;
  readonly view;
  readonly player: Player;
  readonly saver: Saver;
  readonly titler: Titler;
  readonly selectedId = signal<number | undefined>(undefined);
  /** The chapter whose start was last played for checking. */
  readonly checkingId = signal<number | undefined>(undefined);
  readonly dialog = signal<'publish' | 'shortcuts' | undefined>(undefined);
  /** The panel that a narrow screen shows. */
  readonly panel = signal<'chapters' | 'transcript'>('chapters');
  /** What just happened, for a toast and for screen readers. */
  readonly notice = signal<{ text: string; unseen?: boolean } | undefined>(undefined);

  readonly draft = computed((): Draft => this.history.value.present);
  readonly suggestions = computed((): Proposal[] => nearMisses(this.draft.value, this.proposals));
  readonly titles = computed(() => this.titler.titlesFor(this.draft.value.entries));
  readonly playhead = computed((): number => this.player.time.value + SEEK_SLACK);
  readonly sentenceIndex = computed((): number => indexAt(this.result.sentences, this.playhead.value));
  readonly #playingId = computed((): number => {
    const { entries } = this.draft.value;
    return entries[indexAt(entries, this.playhead.value)]!.id;
  });
  readonly selected = computed((): Entry => {
    const find = (wanted?: number): Entry | undefined =>
      this.draft.value.entries.find(({ id }) => id === wanted);
    return find(this.selectedId.value) ?? find(this.#playingId.value)!;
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
    this.player = new Player(result.duration, episode.hasAudio ? api.playbackUrl(episode.id) : undefined);
    this.saver = new Saver(episode.id, result.duration, this.draft, stored);
    this.titler = new Titler(episode.id, result.chapters);

    effect(() => void this.titler.want(this.draft.value.entries));
    effect(() => {
      // Titles that arrive are part of the edit that asked for them, not a step to undo.
      const present = fillTitles(this.draft.value, this.titles.value);
      if (present !== this.draft.value) this.history.value = { ...this.history.peek(), present };
    });
    this.#playingId.subscribe((id) => {
      if (!this.player.inExcerpt && !document.activeElement?.closest('.chapter:has(input:focus)')) {
        this.selectedId.value = id;
      }
    });
  }

  /** Makes `draft` the present, as a step that can be undone. */
  commit(draft: Draft, run?: string): void {
    this.history.value = record(this.history.value, draft, run);
  }

  say(text: string): void {
    this.notice.value = { text };
  }

  /** Tells a screen reader what the eye sees anyway. */
  announce(text: string): void {
    this.notice.value = { text, unseen: true };
  }

  /** The start of the sentence nearest to `time`. */
  snap(time: number): number {
    const { sentences } = this.result;
    return sentences[nearestIndex(sentences, time)]?.start ?? time;
  }

  /** The opening words at `time`, to title a chapter until Segue has. */
  standIn(time: number): string {
    const { sentences } = this.result;
    return STAND_IN.exec(sentences[openingIndex(sentences, time)]?.text ?? '')?.[0] || 'New chapter';
  }

  /** Reads the chapter file again. Where someone else has changed it, `keep` says whose version stands. */
  async reconcile(keep: 'mine' | 'theirs' | 'theirs-unless-edited'): Promise<void> {
    const known = this.saver.revision;
    const stored = await api.stored(this.episode.id);
    const edited = this.saver.unsaved.value || this.saver.revision !== known;
    if (keep === 'theirs-unless-edited' && (edited || stored.revision === known)) return;
    const theirs = this.#draftOf(stored);
    batch(() => {
      this.saver.adopt(stored, theirs);
      if (keep === 'mine') return;
      this.commit(theirs);
      this.say('Loaded the changed file. Undo brings your version back.');
    });
  }

  #draftOf(stored: Stored): Draft {
    const { chapters, candidates, sentences, scores, duration } = this.result;
    const withConfidence = (chapter: MarkedChapter): MarkedChapter => ({
      confidence:
        candidates.find(({ start }) => Math.abs(start - chapter.start) < 0.01)?.confidence ??
        scores[openingIndex(sentences, chapter.start)],
      ...chapter,
    });
    const generated = chapters.map(({ alternatives: _, ...chapter }) => chapter);
    return toDraft(stored.chapters.length > 0 ? stored.chapters.map(withConfidence) : generated, duration);
  }
}
