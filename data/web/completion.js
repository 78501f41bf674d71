// Tab finishes what it can, and then goes round the choices. With no mouse they are shown as one types.

import { button, byId, hasMouse } from "./dom.js";

const TYPING_PAUSE_MS = 150;

/** @param {string[]} lines */
function commonStart(lines) {
  let length = 0;
  while (length < lines[0].length && lines.every((line) => line[length] === lines[0][length])) length++;
  return lines[0].slice(0, length);
}

export class Completion {
  #bar = byId("suggestions", HTMLElement);
  /** @type {string[]} */
  #lines = [];
  #wasTabbed = false;
  #timer = 0;
  #input;
  #ask;

  /**
   * @param {HTMLInputElement} input
   * @param {(line: string) => void} ask
   */
  constructor(input, ask) {
    this.#input = input;
    this.#ask = ask;
    input.addEventListener("keydown", (event) => this.#press(event));
    input.addEventListener("input", () => this.#typed());
    // The command line keeps the focus, and a phone its keyboard.
    this.#bar.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** @param {{line: string, lines: string[]}} answer */
  show({ line, lines }) {
    if (line !== this.#input.value) return;
    if (this.#wasTabbed && lines.length === 1) return this.#choose(lines[0]);
    const common = lines.length > 0 ? commonStart(lines) : "";
    if (this.#wasTabbed && common.length > line.length) this.#input.value = common;
    // Each button shows only the part in which the lines differ, and the word in progress.
    const settled = common.slice(0, line.length).lastIndexOf(" ") + 1;
    this.#offer(lines, settled);
  }

  /**
   * @param {string[]} lines
   * @param {number} settled
   */
  #offer(lines, settled = 0) {
    this.#lines = lines;
    this.#bar.replaceChildren(...lines.map((line) => button(line.slice(settled), () => this.#choose(line))));
    this.#bar.hidden = lines.length === 0;
  }

  /** @param {string} line */
  #choose(line) {
    this.#input.value = `${line} `;
    this.#typed();
  }

  #typed() {
    this.#offer([]);
    this.#wasTabbed = false;
    clearTimeout(this.#timer);
    if (hasMouse() || !this.#input.value.trim()) return;
    this.#timer = setTimeout(() => this.#ask(this.#input.value), TYPING_PAUSE_MS);
  }

  /**
   * From an empty line Tab moves the focus as usual, and Escape empties it.
   * @param {KeyboardEvent} event
   */
  #press(event) {
    if (event.key === "Escape" && this.#bar.hidden) this.#input.value = "";
    if (event.key === "Escape") this.#offer([]);
    if (event.key !== "Tab" || event.shiftKey || event.ctrlKey || event.altKey || !this.#input.value.trim()) return;
    event.preventDefault();
    this.#wasTabbed = true;
    if (this.#lines.length < 2) return this.#ask(this.#input.value);
    const next = (this.#lines.indexOf(this.#input.value) + 1) % this.#lines.length;
    this.#input.value = this.#lines[next];
    [...this.#bar.children].forEach((choice, index) => choice.setAttribute("aria-pressed", String(index === next)));
    this.#bar.children[next].scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
