// The scrolling log. It follows new text only while the player is at its end.

import { html } from "./dom.js";

/** @typedef {number | string | null} Colour one of the sixteen, or "#rrggbb" */
/** @typedef {[text: string, attributes: string, colour?: Colour, background?: Colour]} Span */
/** @typedef {(text: string) => (Node | string)[]} Linker marks the things that a text names */

const MAX_LINES = 5000;
const MAX_LINES_OF_DRAWING = 100;

/** @param {number | string} colour */
function css(colour) {
  return typeof colour === "number" ? `var(--ansi-${colour})` : colour;
}

/**
 * @param {Span[]} spans
 * @param {Linker} link
 */
export function styled(spans, link = (text) => [text]) {
  const fragment = document.createDocumentFragment();
  for (const [text, attributes, colour = null, background = null] of spans) {
    const span = html("span", [...attributes].join(" "), ...link(text));
    if (colour !== null) span.style.color = css(colour);
    if (background !== null) {
      span.style.backgroundColor = css(background);
      // The palette is light, so as a background it needs dark letters.
      if (typeof background === "number" && background !== 0 && !colour) span.style.color = "var(--page)";
    }
    fragment.append(span);
  }
  return fragment;
}

/** Adds lines to an element. Those of a drawing share a box, which shrinks to fit and then scrolls as one. */
export class Lines {
  #view;

  /** @param {HTMLElement} view */
  constructor(view) {
    this.#view = view;
  }

  /**
   * @param {Span[]} spans
   * @param {Linker} [link]
   */
  add(spans, link) {
    if (!spans.some(([, attributes]) => attributes.includes("p"))) return this.#view.append(html("div", "", styled(spans, link)));
    const last = this.#view.lastElementChild;
    const goesOn = last instanceof HTMLElement && last.className === "drawing" && last.childElementCount < MAX_LINES_OF_DRAWING;
    const drawing = goesOn ? last : this.#view.appendChild(html("div", "drawing"));
    drawing.append(html("div", "", styled(spans)));
    const rows = spans.map(([text, attributes]) => (attributes.includes("p") ? text : text.replace(/[^\n]/g, ""))).join("");
    const widest = rows.split("\n").reduce((most, row) => Math.max(most, row.length), 1);
    drawing.style.setProperty("--columns", String(Math.max(widest, Number(drawing.style.getPropertyValue("--columns")))));
  }
}

export class Log {
  #view;
  #lines;
  #newest;
  #following = true;
  #scrollPending = false;
  #lastTop = 0;
  #lastSize = "";
  #count = 0;

  /**
   * @param {HTMLElement} view
   * @param {HTMLElement} newest the button that leads back to the end
   */
  constructor(view, newest) {
    this.#view = view;
    this.#lines = new Lines(view);
    this.#newest = newest;
    view.addEventListener("scroll", () => {
      if (view.scrollHeight - view.scrollTop - view.clientHeight < 40) this.#setFollowing(true);
      else if (view.scrollTop < this.#lastTop - 1 && this.#size === this.#lastSize) this.#setFollowing(false);
      this.#lastTop = view.scrollTop;
    });
    newest.addEventListener("click", () => this.follow());
    new ResizeObserver(() => this.#scrollSoon()).observe(view);
  }

  /**
   * @param {Span[]} spans
   * @param {Linker} link
   */
  line(spans, link) {
    this.#lines.add(spans, link);
    this.#grew();
  }

  /** @param {string} text */
  notice(text) {
    this.#view.append(html("div", "notice", text));
    this.#grew();
  }

  /** @param {string} text */
  typed(text) {
    const line = this.#view.appendChild(html("div", "typed", text));
    line.setAttribute("aria-hidden", "true"); // a screen reader has spoken it already
    this.#grew();
    this.follow();
    return line;
  }

  clear() {
    this.#view.replaceChildren();
    this.follow();
  }

  follow() {
    this.#lastTop = 0;
    this.#setFollowing(true);
    this.#scrollSoon();
  }

  /** @param {number} pages */
  scroll(pages) {
    this.#view.scrollBy(0, pages * this.#view.clientHeight * 0.9);
  }

  get #size() {
    return `${this.#view.clientWidth} ${this.#view.clientHeight}`;
  }

  #grew() {
    // A tab that is out of sight draws no frames.
    if (++this.#count >= MAX_LINES) this.#settle();
    this.#newest.hidden = this.#following;
    this.#scrollSoon();
  }

  /** @param {boolean} following */
  #setFollowing(following) {
    this.#following = following;
    if (following) this.#newest.hidden = true;
  }

  // Once a frame, since scrolling lays the page out.
  #scrollSoon() {
    if (this.#scrollPending) return;
    this.#scrollPending = true;
    requestAnimationFrame(() => {
      this.#scrollPending = false;
      this.#settle();
    });
  }

  // Dropping old lines moves the view up, and so may turning a phone. Neither is the player's doing.
  #settle() {
    this.#count = 0;
    for (let extra = this.#view.childElementCount - MAX_LINES; extra > 0; extra--) this.#view.firstChild?.remove();
    if (this.#following) this.#view.scrollTop = this.#view.scrollHeight;
    this.#lastTop = this.#view.scrollTop;
    this.#lastSize = this.#size;
  }
}
