// The scrolling log. It follows new text only while the player is at its end.

import { html } from "./dom.js";

/** @typedef {number | string | null} Colour one of the sixteen, or "#rrggbb" */
/** @typedef {[text: string, attributes: string, colour?: Colour, background?: Colour]} Span */

const MAX_LINES = 5000;

/** @param {number | string} colour */
function css(colour) {
  return typeof colour === "number" ? `var(--ansi-${colour})` : colour;
}

/** @param {Span[]} spans */
export function styled(spans) {
  const fragment = document.createDocumentFragment();
  for (const [text, attributes, colour = null, background = null] of spans) {
    const span = html("span", [...attributes].join(" "), text);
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

export class Log {
  #view;
  #newest;
  #following = true;
  #scrollPending = false;

  /**
   * @param {HTMLElement} view
   * @param {HTMLElement} newest the button that leads back to the end
   */
  constructor(view, newest) {
    this.#view = view;
    this.#newest = newest;
    let lastTop = 0;
    view.addEventListener("scroll", () => {
      if (view.scrollHeight - view.scrollTop - view.clientHeight < 40) this.#setFollowing(true);
      else if (view.scrollTop < lastTop) this.#setFollowing(false);
      lastTop = view.scrollTop;
    });
    newest.addEventListener("click", () => this.follow());
    new ResizeObserver(() => this.#scrollSoon()).observe(view);
  }

  /** @param {Span[]} spans */
  line(spans) {
    this.#add(html("div", "", styled(spans)));
  }

  /** @param {string} text */
  notice(text) {
    this.#add(html("div", "notice", text));
  }

  /** @param {string} text */
  typed(text) {
    const line = html("div", "typed", text);
    line.setAttribute("aria-hidden", "true"); // a screen reader has spoken it already
    this.#add(line);
    this.follow();
  }

  follow() {
    this.#setFollowing(true);
    this.#scrollSoon();
  }

  /** @param {number} pages */
  scroll(pages) {
    this.#view.scrollBy(0, pages * this.#view.clientHeight * 0.9);
  }

  /** @param {HTMLElement} line */
  #add(line) {
    this.#view.append(line);
    if (this.#view.childNodes.length > MAX_LINES) this.#view.firstChild?.remove();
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
      if (this.#following) this.#view.scrollTop = this.#view.scrollHeight;
    });
  }
}
