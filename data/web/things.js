// The things that the server offers (Ilk.Things): the panels of what is here and carried, and their names in
// the text.

import { button, byId, html, onTap } from "./dom.js";

/** @typedef {{id: number | string, name: string, words?: string[], panel?: string, in?: number}} Thing */

// Anything shorter is more likely some other word.
const SHORTEST_LINK = 3;

export class Things {
  /** @type {Thing[]} */
  #things = [];
  /** @type {Map<string, Thing>} */
  #byWord = new Map();
  /** @type {RegExp | null} */
  #pattern = null;
  #log;
  #tap;

  /**
   * @param {HTMLElement} log
   * @param {(thing: Thing, anchor: Element) => void} tap
   */
  constructor(log, tap) {
    this.#log = log;
    this.#tap = tap;
    onTap(log, ({ target }) => {
      if (!(target instanceof HTMLElement) || !getSelection()?.isCollapsed) return;
      const thing = this.#thingOf(target);
      if (thing) tap(thing, target);
    });
  }

  /** @param {Thing[]} things */
  update(things) {
    this.#things = things;
    this.#byWord.clear();
    // What the text names is more likely in the room than in one's pack.
    for (const thing of [...things.filter(({ panel }) => panel !== "carried"), ...things]) {
      for (const word of (thing.words ?? [thing.name]).map((each) => each.toLowerCase())) {
        if (word.length >= SHORTEST_LINK && !this.#byWord.has(word)) this.#byWord.set(word, thing);
      }
    }
    const words = [...this.#byWord.keys()].sort((a, b) => b.length - a.length);
    const either = words.map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|");
    this.#pattern = either ? new RegExp(`(?<![\\p{L}\\p{N}])(${either})(?:e?s)?(?![\\p{L}\\p{N}])`, "giu") : null;
    for (const link of this.#log.querySelectorAll("span.thing")) {
      if (link instanceof HTMLElement && !this.#thingOf(link)) link.className = "";
    }
    for (const panel of ["here", "carried"]) this.#fill(panel);
  }

  /** @type {import("./log.js").Linker} */
  link = (text) => {
    const pieces = [];
    let done = 0;
    for (const found of this.#pattern ? text.matchAll(this.#pattern) : []) {
      const link = html("span", "thing", found[0]);
      link.dataset.id = String(this.#byWord.get(found[1].toLowerCase())?.id);
      pieces.push(text.slice(done, found.index), link);
      done = found.index + found[0].length;
    }
    return [...pieces, text.slice(done)];
  };

  /** @param {HTMLElement} link */
  #thingOf(link) {
    return link.className === "thing" ? this.#things.find(({ id }) => String(id) === link.dataset.id) : undefined;
  }

  /**
   * Things alike share a button. One that stays keeps its own, and so the focus.
   * @param {string} name
   */
  #fill(name) {
    const panel = byId(name, HTMLElement);
    /** @type {Map<string, Thing[]>} */
    const groups = new Map();
    for (const thing of this.#things.filter((each) => each.panel === name)) {
      const key = `${thing.name}\n${thing.in}`;
      groups.set(key, [...(groups.get(key) ?? []), thing]);
    }
    const old = new Map([...panel.querySelectorAll("button")].map((each) => [each.dataset.key, each]));
    const buttons = [...groups.values()].map(([thing, ...more]) => {
      const holder = this.#things.find(({ id }) => id === thing.in);
      const label = thing.name + (more.length > 0 ? ` ×${more.length + 1}` : "");
      const key = `${thing.id} ${label} ${holder?.name}`;
      const made = old.get(key) ?? button(label, (anchor) => this.#tap(thing, anchor));
      if (!old.delete(key) && holder) made.append(html("small", "", ` (${holder.name})`));
      made.dataset.key = key;
      return made;
    });
    for (const gone of old.values()) gone.remove();
    buttons.forEach((each, index) => {
      if (panel.children[index + 1] !== each) panel.insertBefore(each, panel.children[index + 1] ?? null);
    });
    panel.hidden = buttons.length === 0;
  }
}
