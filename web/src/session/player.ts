import { batch, signal } from '@preact/signals';
import { clamp } from '../../../src/core/statistics.ts';

const RATES = [1, 1.25, 1.5, 2];

/** The playhead, and the sound where there is any. */
export class Player {
  readonly time = signal(0);
  readonly playing = signal(false);
  /** Playing is held up, as when the server hasn't decoded that far yet. */
  readonly waiting = signal(false);
  readonly rate = signal(1);
  readonly #duration: number;
  readonly #audio?: HTMLAudioElement;
  /** Set while a stretch is being played: where it stops, and where the playhead then goes. */
  #excerpt?: { end: number; rest: number };
  #frame = 0;

  constructor(duration: number, url?: string) {
    this.#duration = duration;
    if (!url) return;
    const audio = document.body.appendChild(new Audio(url));
    this.#audio = audio;
    audio.onplay = () => {
      this.playing.value = true;
      this.#follow();
    };
    audio.onpause = audio.onerror = () => this.#stopped();
    audio.onwaiting = audio.onplaying = ({ type }) => {
      this.waiting.value = type === 'waiting';
    };
    // A hidden tab gets no animation frames.
    audio.ontimeupdate = () => this.#follow();
  }

  get hasAudio(): boolean {
    return this.#audio !== undefined;
  }

  get inExcerpt(): boolean {
    return this.#excerpt !== undefined;
  }

  seek(time: number): void {
    this.#excerpt = undefined;
    this.#moveTo(time);
  }

  play(from = this.time.value < this.#duration ? this.time.value : 0): void {
    this.seek(from);
    this.#start();
  }

  /** Plays from `start` to `end`, then leaves the playhead at `rest`. */
  playExcerpt(start: number, end: number, rest: number): void {
    this.#excerpt = this.#audio && { end, rest };
    this.#moveTo(this.#audio ? start : rest);
    this.#start();
  }

  toggle(): void {
    if (this.#audio?.paused) this.play();
    else this.pause();
  }

  pause(): void {
    this.#audio?.pause();
  }

  changeRate(): void {
    this.rate.value = RATES[(RATES.indexOf(this.rate.value) + 1) % RATES.length]!;
    if (this.#audio) this.#audio.playbackRate = this.#audio.defaultPlaybackRate = this.rate.value;
  }

  #moveTo(time: number): void {
    this.time.value = clamp(time, 0, this.#duration);
    // After a failure, such as a restart of the server, the element must load afresh.
    if (this.#audio?.error) this.#audio.load();
    if (this.#audio) this.#audio.currentTime = this.time.value;
  }

  #start(): void {
    // A pause that overtakes it rejects the promise; the events tell the whole story.
    this.#audio?.play().catch(() => {});
  }

  #follow(): void {
    const audio = this.#audio!;
    cancelAnimationFrame(this.#frame);
    if (audio.paused) return;
    this.time.value = audio.currentTime;
    if (this.#excerpt && audio.currentTime >= this.#excerpt.end) audio.pause();
    else this.#frame = requestAnimationFrame(() => this.#follow());
  }

  #stopped(): void {
    const audio = this.#audio!;
    if (!audio.paused && !audio.error) return;
    batch(() => {
      this.playing.value = this.waiting.value = false;
      if (audio.ended) this.time.value = this.#duration;
      if (this.#excerpt && !audio.error) this.seek(this.#excerpt.rest);
    });
  }
}
