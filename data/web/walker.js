// Walks to a room a step at a time, and stops as soon as a step does not lead where it should.

import { exitName } from "./exits.js";

// Slow enough to see the way, and to stop.
const STEP_MS = 200;

export class Walker {
  #goal = -1;
  /** @type {number | null} */
  #expected = null;
  #timer = 0;
  #atlas;
  #give;

  /**
   * @param {import("./atlas.js").Atlas} atlas
   * @param {(line: string) => void} give
   */
  constructor(atlas, give) {
    this.#atlas = atlas;
    this.#give = give;
  }

  /** @param {number} goal */
  walkTo(goal) {
    clearTimeout(this.#timer);
    this.#goal = goal;
    if (this.#expected === null) this.#step();
  }

  stop() {
    clearTimeout(this.#timer);
    this.#expected = null;
  }

  /** Every command so far has been answered. */
  goOn() {
    const hasArrived = this.#expected === this.#atlas.here?.num;
    this.#expected = null;
    if (hasArrived) this.#timer = setTimeout(() => this.#step(), STEP_MS);
  }

  #step() {
    const step = this.#atlas.stepToward(this.#goal);
    this.#expected = step?.to ?? null;
    if (step) this.#give(exitName(step.exit));
  }
}
