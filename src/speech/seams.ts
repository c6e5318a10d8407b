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

  /** Gives up the results whose neighbours are known. */
  *release(): Generator<{ result: Result; isAtSeam: boolean }> {
    for (const [index, result] of this.#held) {
      const around = [index - 1, index + 1].filter((other) => other >= 0 && other < this.#count);
      const languages = around.map((other) => this.#languages[other]);
      if (languages.includes(undefined)) continue;
      this.#held.delete(index);
      yield { result, isAtSeam: languages.some((language) => language !== this.#languages[index]) };
    }
  }
}
