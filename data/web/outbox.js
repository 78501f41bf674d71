// The player's lines, from when they are typed until the server says that they ran. After a break it says how
// many did, so each line runs once or is given up, and none runs twice.

/** @typedef {"ran" | "not sent" | "may not have run"} Fate */
/** @typedef {{text: string, at: number, wasSent: boolean, settle: (fate: Fate) => void}} Letter */

// After longer than this the player may no longer mean it.
const FRESH_MS = 10_000;

export class Outbox {
  /** @type {Letter[]} */
  #waiting = [];
  #ran = 0;
  #isFlowing = false;
  #send;

  /** @param {(line: string) => void} send */
  constructor(send) {
    this.#send = send;
  }

  get isEmpty() {
    return this.#waiting.length === 0;
  }

  /**
   * @param {string} text
   * @param {(fate: Fate) => void} settle
   */
  post(text, settle) {
    this.#waiting.push({ text, at: Date.now(), wasSent: this.#isFlowing, settle });
    if (this.#isFlowing) this.#send(text);
  }

  /** @param {number} ran all the lines of this visit that have */
  confirm(ran) {
    for (const letter of this.#waiting.splice(0, ran - this.#ran)) letter.settle("ran");
    this.#ran = ran;
  }

  pause() {
    this.#isFlowing = false;
  }

  /**
   * @param {number} ran in the visit that now goes on
   * @param {number | undefined} earlier in the visit that these lines were typed in, if the server knows
   * @param {boolean} isSameVisit
   */
  resume(ran, earlier, isSameVisit) {
    if (earlier !== undefined) this.confirm(earlier);
    const isFresh = this.#waiting.every((letter) => Date.now() - letter.at < FRESH_MS);
    if (!isSameVisit || !isFresh) this.giveUp(earlier !== undefined);
    this.#ran = ran;
    this.#isFlowing = true;
    for (const letter of this.#waiting) {
      letter.wasSent = true;
      this.#send(letter.text);
    }
  }

  /** @param {boolean} isSure that none of them ran */
  giveUp(isSure) {
    for (const letter of this.#waiting.splice(0)) letter.settle(letter.wasSent && !isSure ? "may not have run" : "not sent");
  }
}
