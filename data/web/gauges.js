// A gauge for each pair such as `hp` and `maxhp` in Char.Vitals, and for `enemypct`.

import { html } from "./dom.js";

/** @type {Map<string, [label: string, colour: number]>} */
const KNOWN = new Map([
  ["hp", ["Health", 1]],
  ["mp", ["Mana", 4]],
  ["mv", ["Moves", 2]],
  ["xp", ["Experience", 3]],
  ["enemypct", ["Foe", 5]],
]);

export class Gauges {
  /** @type {Map<string, {gauge: HTMLElement, figures: HTMLElement, fill: HTMLElement}>} */
  #gauges = new Map();
  /** @type {Record<string, unknown>} */
  #vitals = {};
  #panel;

  /** @param {HTMLElement} panel */
  constructor(panel) {
    this.#panel = panel;
  }

  /** @param {Record<string, unknown>} changed */
  update(changed) {
    this.#vitals = { ...this.#vitals, enemypct: null, maxenemypct: 100, ...changed };
    for (const [key, given] of Object.entries(this.#vitals)) {
      const [value, max] = [Number(given ?? NaN), Number(this.#vitals[`max${key}`])];
      if (Number.isFinite(value) && max > 0 && (key !== "enemypct" || value > 0)) {
        this.#show(key, value, max);
      } else {
        this.#gauges.get(key)?.gauge.remove();
        this.#gauges.delete(key);
      }
    }
    this.#panel.hidden = this.#gauges.size === 0;
  }

  clear() {
    this.#vitals = {};
    this.#gauges.clear();
    this.#panel.replaceChildren();
    this.#panel.hidden = true;
  }

  /**
   * @param {string} key
   * @param {number} value
   * @param {number} max
   */
  #show(key, value, max) {
    const { gauge, figures, fill } = this.#gauges.get(key) ?? this.#add(key);
    figures.textContent = key === "enemypct" ? `${value}%` : `${value} / ${max}`;
    fill.style.width = `${Math.max(0, Math.min(100, (100 * value) / max))}%`;
    gauge.setAttribute("aria-valuenow", String(value));
    gauge.setAttribute("aria-valuemax", String(max));
    gauge.setAttribute("aria-valuetext", `${value} of ${max}`);
  }

  /** @param {string} key */
  #add(key) {
    const [label, colour] = KNOWN.get(key) ?? [key, 6];
    const [figures, fill] = [html("span", ""), html("div", "fill")];
    const gauge = html("div", "gauge", html("span", "", label), figures, html("div", "track", fill));
    fill.style.background = `var(--ansi-${colour})`;
    gauge.setAttribute("role", "meter");
    gauge.setAttribute("aria-label", label);
    this.#panel.append(gauge);
    this.#gauges.set(key, { gauge, figures, fill });
    return { gauge, figures, fill };
  }
}
