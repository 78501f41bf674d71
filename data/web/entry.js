// The command line: history, pasted lines, and passwords, which reach neither the log nor the history.

import { byId } from "./dom.js";
import { styled } from "./log.js";

const MAX_HISTORY = 500;
const LOGIN_WITH_PASSWORD = /^(\s*(?:connect|create)\s+\S+\s+)\S.*$/i;
const MASK = "••••••";

export class Entry {
  /** Until the player is in the world, `connect NAME PASSWORD` is masked too. */
  loggingIn = true;
  #input = byId("command", HTMLInputElement);
  #prompt = byId("prompt", HTMLElement);
  #secret = false;
  /** @type {string[]} */
  #history = [];
  #position = 0;
  #draft = "";
  #send;

  /** @param {(line: string, shown: string) => boolean} send gives false if there is no connection */
  constructor(send) {
    this.#send = send;
    byId("entry", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.submit(this.#input.value)) this.fill("");
    });
    this.#input.addEventListener("keydown", (event) => this.#recall(event));
    this.#input.addEventListener("paste", (event) => this.#paste(event));
    this.#input.addEventListener("input", () => this.#mask());
  }

  /**
   * @param {import("./log.js").Span[]} spans
   * @param {boolean} secret
   */
  prompt(spans, secret) {
    this.#prompt.replaceChildren(styled(spans));
    if (secret === this.#secret && !secret) return;
    if (!secret) this.#input.value = ""; // half a password must not come into view
    this.#secret = secret;
    this.#input.type = secret ? "password" : "text";
    this.#input.setAttribute("aria-label", secret ? (this.#prompt.textContent ?? "") : "Command");
  }

  /** @param {string} line */
  submit(line) {
    const hidden = this.#holdsPassword(line);
    const shown = this.#secret ? MASK : hidden ? line.replace(LOGIN_WITH_PASSWORD, `$1${MASK}`) : line;
    if (!this.#send(line, `${this.#prompt.textContent}${shown}`)) return false;
    if (!hidden && line.trim() && line !== this.#history.at(-1)) {
      this.#history = [...this.#history.slice(1 - MAX_HISTORY), line];
    }
    this.#position = this.#history.length;
    return true;
  }

  /** @param {string} text */
  fill(text) {
    this.#input.value = text;
    this.#mask();
    this.focus();
  }

  focus() {
    this.#input.focus();
  }

  /** @param {string} line */
  #holdsPassword(line) {
    return this.#secret || (this.loggingIn && LOGIN_WITH_PASSWORD.test(line));
  }

  #mask() {
    this.#input.classList.toggle("masked", this.#holdsPassword(this.#input.value));
  }

  /** @param {KeyboardEvent} event */
  #recall(event) {
    const step = event.key === "ArrowUp" ? -1 : event.key === "ArrowDown" ? 1 : 0;
    if (step === 0 || this.#secret || event.isComposing) return;
    event.preventDefault();
    if (this.#position === this.#history.length) this.#draft = this.#input.value;
    this.#position = Math.max(0, Math.min(this.#history.length, this.#position + step));
    this.fill(this.#history[this.#position] ?? this.#draft);
  }

  // An input would join the lines of a paste into one.
  /** @param {ClipboardEvent} event */
  #paste(event) {
    const pasted = event.clipboardData?.getData("text") ?? "";
    if (!pasted.includes("\n") || this.#secret) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = this.#input;
    const lines = (value.slice(0, selectionStart ?? 0) + pasted + value.slice(selectionEnd ?? 0)).split(/\r?\n/);
    const unfinished = lines.pop() ?? "";
    if (lines.every((line) => this.submit(line))) this.fill(unfinished);
  }
}
