// The map of the rooms visited. Worlds need not fit a grid, so it is laid out afresh at each step, outwards
// from the player: near rooms are always right, and a far one whose square is taken is left out.

import { svg } from "./dom.js";

/** @typedef {{num: number, name: string, exits: Record<string, unknown>}} Room */
/** @typedef {{num: number, x: number, y: number}} Square */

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
const REACH = 7;
const CELL = 40;
const HALF_ROOM = 11;

/** @param {string} exit */
function direction(exit) {
  return DIRECTIONS.find(([short, long]) => exit === short || exit === long);
}

/** @param {string} exit */
export function exitName(exit) {
  return direction(exit)?.[1] ?? exit;
}

/**
 * The exits that stay on this floor.
 * @param {Room | undefined} room
 */
function level(room) {
  return Object.entries(room?.exits ?? {}).flatMap(([exit, to]) => {
    const [, , x = 0, y = 0] = direction(exit) ?? [];
    return x === 0 && y === 0 ? [] : [{ exit, to: Number(to), x, y }];
  });
}

export class RoomMap {
  /** @type {Map<number, Room>} */
  #rooms = new Map();
  #view;
  #go;

  /**
   * @param {SVGSVGElement} view
   * @param {(exit: string) => void} go
   */
  constructor(view, go) {
    this.#view = view;
    this.#go = go;
    new ResizeObserver(() => {
      const { width, height } = view.getBoundingClientRect();
      view.setAttribute("viewBox", `${-width / 2} ${-height / 2} ${width} ${height}`);
    }).observe(view);
  }

  /** @param {Room} here */
  visit(here) {
    if (here.num >= 0) this.#rooms.set(here.num, here);
    const squares = this.#layOut(here.num);
    this.#view.replaceChildren(
      ...squares.flatMap((square) => this.#passages(square)),
      ...squares.map((square) => this.#room(square, here)),
    );
    this.#view.setAttribute("aria-label", `Map of the ${this.#rooms.size} rooms visited. You are in ${here.name}.`);
  }

  /** @param {number} start */
  #layOut(start) {
    /** @type {Square[]} */
    const squares = [{ num: start, x: 0, y: 0 }];
    for (const from of squares) {
      for (const step of level(this.#rooms.get(from.num))) {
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
    return level(this.#rooms.get(num)).map((step) => {
      const length = this.#rooms.has(step.to) ? 0.55 : 0.75;
      const [x2, y2] = [(x + step.x * length) * CELL, (y + step.y * length) * CELL];
      return svg("line", { x1: x * CELL, y1: y * CELL, x2, y2 });
    });
  }

  /**
   * @param {Square} square
   * @param {Room} here
   */
  #room({ num, x, y }, here) {
    const room = this.#rooms.get(num);
    const exits = Object.keys(room?.exits ?? {}).map(exitName);
    const group = svg(
      "g",
      { class: num === here.num ? "here" : room ? "seen" : "unseen", transform: `translate(${x * CELL} ${y * CELL})` },
      svg("title", {}, room?.name ?? "Not yet visited"),
      svg("rect", { x: -HALF_ROOM, y: -HALF_ROOM, width: 2 * HALF_ROOM, height: 2 * HALF_ROOM, rx: 5 }),
    );
    if (exits.includes("up")) group.append(svg("path", { d: "M-4 -2h8l-4 -6z" }));
    if (exits.includes("down")) group.append(svg("path", { d: "M-4 2h8l-4 6z" }));
    const way = level(here).find((step) => step.to === num);
    if (way) {
      group.classList.add("near");
      group.addEventListener("click", () => this.#go(way.exit));
    }
    return group;
  }
}
