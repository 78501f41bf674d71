// Gives the player's commands to the outbox, and shows in the log what became of each.
//
// A line that may hold a password is shown masked and kept out of the history, until the server has taken it
// for an ordinary command.

import { html } from "./dom.js";

const LOGIN = /^((?:connect|create)\s+\S+\s+)\S.*$/i;
const RESET = /^(\s*@\s*password\s+(?:\S+\s+)?)\S.*$/i;
const MASK = "$1••••••";

/** @param {string} line */
export function mayHoldPassword(line) {
  return LOGIN.test(line) || RESET.test(line);
}

export class Commands {
  #wasLogin = false;
  #isOrdinary = false;
  #outbox;
  #log;
  #entry;

  /**
   * @param {import("./outbox.js").Outbox} outbox
   * @param {import("./log.js").Log} log
   * @param {import("./entry.js").Entry} entry
   */
  constructor(outbox, log, entry) {
    this.#outbox = outbox;
    this.#log = log;
    this.#entry = entry;
  }

  /** @param {string} line */
  give(line) {
    const prompt = this.#entry.promptText;
    const shown = line.replace(LOGIN, MASK).replace(RESET, MASK);
    const echo = this.#log.typed(prompt + shown);
    echo.classList.add("waiting");
    if (shown === line) this.#entry.remember(line);
    this.#outbox.post(line, (fate) => {
      echo.classList.remove("waiting");
      if (fate !== "ran") {
        echo.removeAttribute("aria-hidden");
        echo.append(html("span", "fate", ` (${fate})`));
      } else if (LOGIN.test(line) && this.#isOrdinary) {
        echo.textContent = prompt + line;
        this.#entry.remember(line);
      }
    });
  }

  /** The server has taken the line that it is running for a login. */
  noteLogin() {
    this.#wasLogin = true;
  }

  /** @param {number} count of the visit's lines that have run */
  confirm(count) {
    this.#isOrdinary = !this.#wasLogin;
    this.#outbox.confirm(count);
    // A line that is confirmed after a break stays masked, since the server's word on it was lost.
    this.#isOrdinary = this.#wasLogin = false;
  }
}
