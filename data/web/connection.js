// The WebSocket. It comes back by itself unless the server has said goodbye, and it gives up on a link that
// has gone silent, which the browser would not notice for minutes.

/** @typedef {import("./log.js").Span} Span */
/** @typedef {{line?: Span[], prompt?: Span[], name?: string, body?: any}} Heard GMCP names are in lower case */
/**
 * @typedef {object} Listener
 * @property {() => void} opened
 * @property {(turn: Heard[]) => void} heard
 * @property {(retrying: boolean, reason: string) => void} closed the reason is the server's, if it gave one
 */

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
const QUIET_MS = 10_000;
const PATIENCE_MS = 4000;
// A password may have to wait its turn for a minute.
const LONG_PATIENCE_MS = 90_000;

/** @param {{line?: Span[], prompt?: Span[], gmcp?: string}} event */
function understand(event) {
  if (!event.gmcp) return event;
  const name = event.gmcp.split(" ", 1)[0];
  return { name: name.toLowerCase(), body: JSON.parse(event.gmcp.slice(name.length) || "null") };
}

export class Connection {
  expectsDelay = false;
  /** @type {WebSocket | null} */
  #socket = null;
  #listener;
  #failures = 0;
  #retryTimer = 0;
  #quietTimer = 0;
  #silenceTimer = 0;
  /** @type {string | null} */
  #goodbye = null;
  #mayRetry = false;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    const check = () => (this.#retryTimer ? this.open() : this.#ping());
    addEventListener("online", check);
    document.addEventListener("visibilitychange", check);
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  open() {
    if (this.#socket) return;
    clearTimeout(this.#retryTimer);
    this.#retryTimer = 0;
    this.#goodbye = null;
    this.#mayRetry = false;
    this.#socket = new WebSocket(new URL("play?forms", location.href).href.replace(/^http/, "ws"));
    this.#socket.onopen = () => this.#listener.opened();
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data).map(understand));
    this.#socket.onclose = () => this.#drop();
    // A link that is only slow gets longer each time.
    this.#awaitAnswer(PATIENCE_MS * Math.min(1 + this.#failures / 2, 3));
  }

  /** @param {string | BufferSource} frame a typed line, or GMCP in bytes; the server answers every one */
  send(frame) {
    if (!this.isOpen) return;
    this.#socket?.send(frame);
    this.#awaitAnswer(this.expectsDelay ? LONG_PATIENCE_MS : PATIENCE_MS);
  }

  /**
   * @param {string} name
   * @param {unknown} [body]
   */
  sendMessage(name, body) {
    this.send(new TextEncoder().encode(body === undefined ? name : `${name} ${JSON.stringify(body)}`));
  }

  // For a tab that is out of sight, the server's own pings are enough.
  #ping() {
    if (!document.hidden) this.sendMessage("Core.Ping");
  }

  /** @param {number} patience */
  #awaitAnswer(patience) {
    this.#silenceTimer ||= setTimeout(() => this.#drop(), patience);
  }

  #stopTimers() {
    clearTimeout(this.#silenceTimer);
    clearTimeout(this.#quietTimer);
    this.#silenceTimer = 0;
  }

  /** @param {Heard[]} turn */
  #receive(turn) {
    this.#stopTimers();
    this.#quietTimer = setTimeout(() => this.#ping(), QUIET_MS);
    for (const { name, body } of turn) {
      if (name === "core.goodbye") this.#goodbye = String(body);
      if (name === "ilk.session.retry") this.#mayRetry = true;
    }
    if (this.#goodbye === null) this.#failures = 0;
    else this.#awaitAnswer(PATIENCE_MS);
    this.#listener.heard(turn);
  }

  #drop() {
    if (!this.#socket) return;
    this.#stopTimers();
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
    const retrying = this.#goodbye === null || this.#mayRetry;
    const wait = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
    if (retrying) this.#retryTimer = setTimeout(() => this.open(), wait * (1 + Math.random()));
    this.#listener.closed(retrying, this.#goodbye ?? "");
  }
}
