// The rooms that one character has seen, kept between visits, and the ways between them.

import { keep, recall } from "./storage.js";

/** @typedef {{num: number, name: string, exits: Record<string, unknown>}} Room */

const MAX_ROOMS = 10_000;
const SAVE_DELAY_MS = 2000;

export class Atlas {
  /** @type {Map<number, Room>} */
  rooms = new Map();
  /** @type {Room | null} */
  here = null;
  /** @type {{shelf: import("./storage.js").Shelf, key: string} | null} */
  #place = null;
  #saveTimer = 0;

  constructor() {
    addEventListener("pagehide", () => this.#save());
  }

  /**
   * @param {string} owner
   * @param {boolean} isGuest whose map goes with the tab
   * @param {boolean} keepsRooms for a character that has only been renamed
   */
  open(owner, isGuest, keepsRooms) {
    this.#save();
    this.#place = { shelf: isGuest ? "sessionStorage" : "localStorage", key: `ilk-map ${owner}` };
    if (keepsRooms) return this.#save();
    /** @type {Room[]} */
    const kept = recall(this.#place.shelf, this.#place.key) ?? [];
    this.rooms = new Map(kept.map((room) => [room.num, room]));
    this.here = null;
  }

  /**
   * @param {Room} room
   * @param {boolean} isDark then it adds to what is known of the room, and takes nothing away
   */
  visit(room, isDark) {
    const known = isDark ? this.rooms.get(room.num) : undefined;
    this.here = known ? { ...known, exits: { ...known.exits, ...room.exits } } : room;
    if (room.num < 0) return;
    this.rooms.delete(room.num);
    this.rooms.set(room.num, this.here);
    if (this.rooms.size > MAX_ROOMS) this.rooms.delete(this.rooms.keys().next().value ?? 0);
    this.#saveTimer ||= setTimeout(() => this.#save(), SAVE_DELAY_MS);
  }

  /**
   * The first step of a shortest way from here.
   * @param {number} goal
   */
  stepToward(goal) {
    /** @type {Map<number, {exit: string, to: number} | null>} */
    const firstSteps = new Map([[this.here?.num ?? -1, null]]);
    for (const [num, first] of firstSteps) {
      if (num === goal) return first;
      for (const [exit, beyond] of Object.entries(this.rooms.get(num)?.exits ?? {})) {
        const to = Number(beyond);
        if (!firstSteps.has(to)) firstSteps.set(to, first ?? { exit, to });
      }
    }
    return null;
  }

  #save() {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = 0;
    if (this.#place) keep(this.#place.shelf, this.#place.key, [...this.rooms.values()]);
  }
}
