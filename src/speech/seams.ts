/**
 * Holds each window's result until the languages of the windows on both sides are known. A change of language
 * may lie anywhere in the two windows at that seam. Windows finish in any order.
 */
export class Seams<Result> {
  readonly #languages: (string | undefined)[] = [];
  readonly #held = new Map<number, Result>();
  #count = Number.POSITIVE_INFINITY;

  add(index: number, language: string, result: Result): void {
    this.#languages[index] = language;
    this.#held.set(index, result);
  }

  /** Says how many windows there are. */
  close(count: number): void {
    this.#count = count;
  }

  /** Gives up the results whose neighbours are known, each with its own language and theirs, if they differ. */
  *release(): Generator<{ result: Result; languages: string[] }> {
    for (const [index, result] of this.#held) {
      const around = [index - 1, index + 1].filter((other) => other >= 0 && other < this.#count);
      if (around.some((other) => !this.#languages[other])) continue;
      this.#held.delete(index);
      yield { result, languages: [...new Set([index, ...around].map((other) => this.#languages[other]!))] };
    }
  }
}
