// The exits as buttons. Each direction has a place of its own, so none moves under a finger.

import { button, byId } from "./dom.js";

/** @type {[short: string, long: string, x: number, y: number][]} */
const DIRECTIONS = [
  ["n", "north", 0, -1],
  ["ne", "northeast", 1, -1],
  ["e", "east", 1, 0],
  ["se", "southeast", 1, 1],
  ["s", "south", 0, 1],
  ["sw", "southwest", -1, 1],
  ["w", "west", -1, 0],
  ["nw", "northwest", -1, -1],
  ["u", "up", 0, 0],
  ["d", "down", 0, 0],
];

/** @param {string} exit */
export function direction(exit) {
  return DIRECTIONS.find(([short, long]) => exit === short || exit === long);
}

/** @param {string} exit */
export function exitName(exit) {
  return direction(exit)?.[1] ?? exit;
}

export class Exits {
  #rose = byId("exits", HTMLElement);
  #others = byId("other-exits", HTMLElement);
  /** @type {Map<string, HTMLButtonElement>} */
  #buttons = new Map();
  #give;

  /** @param {(line: string) => void} give */
  constructor(give) {
    this.#give = give;
    for (const [short, long] of DIRECTIONS) this.#add(short, long, long === "up" || long === "down" ? long : short.toUpperCase());
    this.#add("look", "look", "look");
  }

  /** @param {string[] | null} exits null when there is no room */
  show(exits) {
    this.#rose.hidden = exits === null;
    const names = (exits ?? []).map(exitName);
    // Not `disabled`, which would take the focus away.
    for (const [long, each] of this.#buttons) each.setAttribute("aria-disabled", String(long !== "look" && !names.includes(long)));
    const others = names.filter((name) => !direction(name));
    this.#others.replaceChildren(this.#others.children[0], ...others.map((name) => button(name, () => this.#give(name))));
    this.#others.hidden = others.length === 0;
  }

  /**
   * @param {string} place
   * @param {string} command
   * @param {string} label
   */
  #add(place, command, label) {
    const made = button(label, () => {
      if (made.getAttribute("aria-disabled") !== "true") this.#give(command);
    });
    made.style.gridArea = place;
    made.setAttribute("aria-label", command);
    this.#buttons.set(command, made);
    this.#rose.append(made);
  }
}
