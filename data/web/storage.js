// What the browser keeps for the page. It may be full or switched off, and the game goes on without it.

/** @typedef {"sessionStorage" | "localStorage"} Shelf the first is this tab's alone, and goes with it */

/**
 * @param {Shelf} shelf
 * @param {string} key
 */
export function recall(shelf, key) {
  try {
    return JSON.parse(window[shelf].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {Shelf} shelf
 * @param {string} key
 * @param {unknown} value null removes it
 */
export function keep(shelf, key, value) {
  try {
    if (value === null) window[shelf].removeItem(key);
    else window[shelf].setItem(key, JSON.stringify(value));
  } catch {
    // It is then forgotten at a reload.
  }
}
