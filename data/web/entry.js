// The command line, with its history and pasted lines.

import { byId } from "./dom.js";
import { styled } from "./log.js";

const MAX_HISTORY = 500;
// A longer prompt is a question, and gets a row of its own.
const LONGEST_SHORT_PROMPT = 14;

export class Entry {
  input = byId("command", HTMLInputElement);
  #form = byId("entry", HTMLFormElement);
  #prompt = byId("prompt", HTMLElement);
  /** @type {string[]} */
  #history = [];
  #position = 0;
  #draft = "";
  #send;

  /** @param {(line: string) => void} send */
  constructor(send) {
    this.#send = send;
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      send(this.input.value);
      this.fill("");
    });
  }

  get promptText() {
    return this.#prompt.textContent ?? "";
  }

  /** @param {import("./log.js").Span[]} spans */
  prompt(spans) {
    this.#prompt.replaceChildren(styled(spans));
    this.#form.classList.toggle("asking", this.promptText.length > LONGEST_SHORT_PROMPT);
    this.input.setAttribute("aria-label", /[?:]\s*$/.test(this.promptText) ? this.promptText : "Command");
  }

  /** @param {string} line */
  remember(line) {
    if (line.trim() && line !== this.#history.at(-1)) this.#history = [...this.#history.slice(1 - MAX_HISTORY), line];
    this.#position = this.#history.length;
  }

  forget() {
    this.#history = [];
    this.#position = 0;
    this.input.value = this.#draft = "";
  }

  /** @param {string} text */
  fill(text) {
    this.input.value = text;
    this.input.focus();
    this.input.dispatchEvent(new Event("input"));
  }

  /** @param {number} step back or forward in the history */
  recall(step) {
    if (this.#position === this.#history.length) this.#draft = this.input.value;
    this.#position = Math.max(0, Math.min(this.#history.length, this.#position + step));
    this.fill(this.#history[this.#position] ?? this.#draft);
  }

  /**
   * The input would join the lines of a paste into one, and takes none while it lacks the focus.
   * @param {ClipboardEvent} event
   */
  paste(event) {
    const pasted = event.clipboardData?.getData("text") ?? "";
    if (event.target === this.input && !/[\r\n]/.test(pasted)) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = this.input;
    const lines = (value.slice(0, selectionStart ?? 0) + pasted + value.slice(selectionEnd ?? 0)).split(/\r\n?|\n/);
    const unfinished = lines.pop() ?? "";
    for (const line of lines) this.#send(line);
    this.fill(unfinished);
  }
}
