// The menu of commands for a thing, or for none, as the server lists them (Ilk.Verbs).

import { button, byId, html, onTap } from "./dom.js";

/** @typedef {{label: string, likely?: boolean, command?: string, start?: string, choices?: Item[]}} Item */

const MARGIN = 8;
// Of the commands for a thing; the rest are under "more".
const MOST_AT_FIRST = 7;

export class Menu {
  #dialog = byId("menu", HTMLDialogElement);
  #items = byId("menu-items", HTMLElement);
  /** @type {{id: number | string | null, title: string, anchor: DOMRect, extras: Item[]} | null} */
  #wanted = null;
  #actions;

  /** @param {{ask(id: unknown): void, give(line: string): void, start(line: string): void, closed(): void}} actions */
  constructor(actions) {
    this.#actions = actions;
    onTap(this.#dialog, ({ target }) => {
      if (target === this.#dialog) this.close();
    });
    this.#dialog.addEventListener("close", actions.closed);
    this.#dialog.addEventListener("keydown", (event) => {
      const focused = document.activeElement;
      const next = event.key === "ArrowDown" ? focused?.nextElementSibling : event.key === "ArrowUp" && focused?.previousElementSibling;
      if (!(next instanceof HTMLButtonElement)) return;
      event.preventDefault();
      next.focus();
    });
  }

  get isOpen() {
    return this.#dialog.open;
  }

  /**
   * @param {number | string | null} id
   * @param {string} title
   * @param {Element} anchor
   * @param {Item[]} extras
   */
  ask(id, title, anchor, extras = []) {
    this.#wanted = { id, title, anchor: anchor.getBoundingClientRect(), extras };
    this.#actions.ask(id);
  }

  /** @param {{id: unknown, verbs: Item[]}} answer */
  show({ id, verbs }) {
    if (!this.#wanted || this.#wanted.id !== id) return;
    const { title, anchor, extras } = this.#wanted;
    this.#wanted = null;
    this.#dialog.classList.toggle("wide", id === null);
    const items = [...verbs, ...extras];
    const first = items.filter((item) => item.likely).slice(0, id === null ? undefined : MOST_AT_FIRST);
    const rest = items.filter((item) => !first.includes(item));
    this.#list(title, first.length > 0 && rest.length > 0 ? [...first, { label: "more", choices: rest }] : items, anchor);
  }

  close() {
    this.#wanted = null;
    this.#dialog.close();
  }

  /**
   * @param {string} title
   * @param {Item[]} items
   * @param {DOMRect} anchor
   */
  #list(title, items, anchor) {
    const buttons = items.map((item) =>
      button(item.command ? item.label : `${item.label}…`, () => {
        if (item.choices) return this.#list(`${title}: ${item.label}`, item.choices, anchor);
        this.close();
        if (item.command) this.#actions.give(item.command);
        else this.#actions.start(item.start ?? "");
      }),
    );
    byId("menu-title", HTMLElement).textContent = title;
    this.#items.replaceChildren(...(buttons.length > 0 ? buttons : [html("p", "", "There is nothing to do with that.")]));
    if (!this.isOpen) this.#dialog.showModal();
    buttons[0]?.focus();
    this.#placeBy(anchor);
  }

  /** @param {DOMRect} anchor */
  #placeBy(anchor) {
    this.#dialog.style.left = "0"; // or its last place would squeeze it
    const { offsetWidth: width, offsetHeight: height, style } = this.#dialog;
    const { clientWidth, clientHeight } = document.body;
    const top = anchor.bottom + height + MARGIN < clientHeight ? anchor.bottom + 2 : anchor.top - height - 2;
    style.top = `${Math.max(MARGIN, top)}px`;
    style.left = `${Math.max(MARGIN, Math.min(anchor.left, clientWidth - width - MARGIN))}px`;
  }
}
