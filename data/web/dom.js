// Elements are found and made here, and text only ever goes into them as text.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function html(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

// Longer than the two halves of a double click, and shorter than two taps that are both meant.
const DOUBLE_CLICK_MS = 350;
let lastClick = 0;

/**
 * The second half of a double click does nothing, since by then something else may be under the pointer.
 * @param {Element} element
 * @param {(event: Event) => void} action
 */
export function onTap(element, action) {
  element.addEventListener("click", (event) => {
    const isRepeat = event instanceof MouseEvent && event.detail > 1 && event.timeStamp - lastClick < DOUBLE_CLICK_MS;
    lastClick = event.timeStamp;
    if (!isRepeat) action(event);
  });
}

/**
 * @param {string} label
 * @param {(button: HTMLButtonElement) => void} action
 */
export function button(label, action) {
  const element = document.createElement("button");
  element.type = "button";
  element.append(label);
  onTap(element, () => action(element));
  return element;
}

/** Where there is none, focusing the command line would raise a keyboard over the text. */
export function hasMouse() {
  return !matchMedia("(pointer: coarse)").matches;
}
