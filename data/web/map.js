// The map of the rooms visited. Worlds need not fit a grid, so it is laid out afresh at each step, outwards
// from the player: near rooms are always right, and a far one whose square is taken is left out.

import { button, byId, onTap, svg } from "./dom.js";
import { direction, exitName } from "./exits.js";

/** @typedef {{num: number, x: number, y: number}} Square */

const REACH = 9;
// All of a cell takes a tap, and this is a fingertip's width.
const CELL = 44;
const HALF_ROOM = 13;
const STAIRS = [
  { way: "up", label: "▲", path: "M-5 -2h10l-5 -7z" },
  { way: "down", label: "▼", path: "M-5 2h10l-5 7z" },
];

/**
 * The exits that stay on this floor.
 * @param {import("./atlas.js").Room | undefined} room
 */
function level(room) {
  return Object.entries(room?.exits ?? {}).flatMap(([exit, to]) => {
    const [, , x = 0, y = 0] = direction(exit) ?? [];
    return x === 0 && y === 0 ? [] : [{ to: Number(to), x, y }];
  });
}

/** @param {import("./atlas.js").Room | undefined} room */
function stairsOf(room) {
  return STAIRS.filter(({ way }) => Object.keys(room?.exits ?? {}).map(exitName).includes(way));
}

export class RoomMap {
  #view = byId("map", SVGSVGElement);
  #atlas;
  #give;
  #walkTo;

  /**
   * @param {import("./atlas.js").Atlas} atlas
   * @param {(line: string) => void} give
   * @param {(num: number) => void} walkTo
   */
  constructor(atlas, give, walkTo) {
    this.#atlas = atlas;
    this.#give = give;
    this.#walkTo = walkTo;
    new ResizeObserver(() => {
      const { width, height } = this.#view.getBoundingClientRect();
      this.#view.setAttribute("viewBox", `${-width / 2} ${-height / 2} ${width} ${height}`);
    }).observe(this.#view);
  }

  draw() {
    const { here, rooms } = this.#atlas;
    const squares = here ? this.#layOut(here.num) : [];
    this.#view.replaceChildren(...squares.flatMap((square) => this.#passages(square)), ...squares.map((square) => this.#room(square)));
    this.#view.setAttribute("aria-label", `Map of the ${rooms.size} rooms visited. You are in ${here?.name}.`);
    const stairs = stairsOf(here ?? undefined).map(({ way, label }) => {
      const made = button(label, () => this.#give(way));
      made.className = way;
      made.setAttribute("aria-label", way);
      return made;
    });
    byId("stairs", HTMLElement).replaceChildren(...stairs);
  }

  /** @param {number} start */
  #layOut(start) {
    /** @type {Square[]} */
    const squares = [{ num: start, x: 0, y: 0 }];
    for (const from of squares) {
      for (const step of level(this.#atlas.rooms.get(from.num))) {
        const [num, x, y] = [step.to, from.x + step.x, from.y + step.y];
        const taken = squares.some((other) => other.num === num || (other.x === x && other.y === y));
        if (num >= 0 && !taken && Math.max(Math.abs(x), Math.abs(y)) <= REACH) squares.push({ num, x, y });
      }
    }
    return squares;
  }

  // Each room draws a little over half of each passage, so two that lead to each other meet.
  /** @param {Square} square */
  #passages({ num, x, y }) {
    return level(this.#atlas.rooms.get(num)).map((step) => {
      const length = this.#atlas.rooms.has(step.to) ? 0.55 : 0.75;
      const [x2, y2] = [(x + step.x * length) * CELL, (y + step.y * length) * CELL];
      return svg("line", { x1: x * CELL, y1: y * CELL, x2, y2 });
    });
  }

  /** @param {Square} square */
  #room({ num, x, y }) {
    const room = this.#atlas.rooms.get(num);
    const isHere = num === this.#atlas.here?.num;
    const stairs = stairsOf(room);
    const group = svg(
      "g",
      { class: isHere ? "here" : room ? "seen" : "unseen", transform: `translate(${x * CELL} ${y * CELL})` },
      svg("title", {}, room?.name ?? "Not yet visited"),
      svg("rect", { class: "target", x: -CELL / 2, y: -CELL / 2, width: CELL, height: CELL }),
      svg("rect", { class: "walls", x: -HALF_ROOM, y: -HALF_ROOM, width: 2 * HALF_ROOM, height: 2 * HALF_ROOM, rx: 5 }),
      ...stairs.map(({ path }) => svg("path", { d: path })),
    );
    onTap(group, (event) => {
      if (!isHere) return this.#walkTo(num);
      const { top, height } = group.getBoundingClientRect();
      const taken = stairs.at(event instanceof MouseEvent && event.clientY < top + height / 2 ? 0 : -1);
      if (taken) this.#give(taken.way);
    });
    return group;
  }
}
