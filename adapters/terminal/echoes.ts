// Typed text shows on the screen, and is no proof that the program has printed it.
import { occurrences } from './readings.ts';

/** Text that was typed, and what stood before it on its line. */
export interface Echo {
  prompt: string;
  text: string;
}

/** Counts the matches of one claimed text that typing may have put on the screen. */
export class EchoedMatches {
  #count = 0;
  /** Typed lines that hold the claimed text and more, with how many copies of each are accounted for. */
  readonly #copies = new Map<string, number>();

  constructor(private readonly needle: string) {}

  /** A line editor draws a typed line again, as after a completion. `shown` holds the copies that are not new. */
  follow(typed: string, shown: string): void {
    const isPart = occurrences(typed, this.needle) > 0 && occurrences(this.needle, typed) === 0;
    if (isPart && !this.#copies.has(typed)) this.#copies.set(typed, occurrences(shown, typed));
  }

  add({ prompt, text }: Echo): void {
    this.#count += occurrences(prompt + text, this.needle) - occurrences(prompt, this.needle);
    for (const [typed, copies] of this.#copies) this.#copies.set(typed, copies + occurrences(text, typed));
  }

  in(shown: string): number {
    let count = this.#count;
    for (const [typed, copies] of this.#copies)
      count += Math.max(occurrences(shown, typed) - copies, 0) * occurrences(typed, this.needle);
    return count;
  }
}
