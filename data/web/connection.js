// The WebSocket, which comes back by itself unless the server has said goodbye.

/**
 * @typedef {object} Listener
 * @property {() => void} opened
 * @property {(retrying: boolean) => void} closed
 * @property {(spans: import("./log.js").Span[]) => void} line
 * @property {(spans: import("./log.js").Span[], secret: boolean) => void} prompt
 * @property {(name: string, value: unknown) => void} message GMCP, with its name in lower case
 */

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 15_000;
// Proxies close a connection that is silent for a minute.
const PING_MS = 30_000;

export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  #listener;
  #retryMs = FIRST_RETRY_MS;
  #retryTimer = 0;
  #dismissed = false;
  #stopping = false;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    setInterval(() => this.sendMessage("Core.Ping"), PING_MS);
  }

  open() {
    if (this.#socket && this.#socket.readyState !== WebSocket.CLOSED) return;
    clearTimeout(this.#retryTimer);
    this.#dismissed = this.#stopping = false;
    this.#socket = new WebSocket(new URL("play", location.href).href.replace(/^http/, "ws"));
    this.#socket.addEventListener("open", () => {
      this.#retryMs = FIRST_RETRY_MS;
      this.#listener.opened();
    });
    this.#socket.addEventListener("message", (event) => this.#receive(event.data));
    this.#socket.addEventListener("close", () => this.#closed());
  }

  /**
   * Gives false if there is no connection.
   * @param {string | BufferSource} frame a typed line, or GMCP in bytes
   */
  send(frame) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(frame);
    return true;
  }

  /**
   * @param {string} name
   * @param {unknown} [value]
   */
  sendMessage(name, value) {
    this.send(new TextEncoder().encode(value === undefined ? name : `${name} ${JSON.stringify(value)}`));
  }

  /** @param {string} frame */
  #receive(frame) {
    for (const event of JSON.parse(frame)) {
      if (event.line) this.#listener.line(event.line);
      if (event.prompt) this.#listener.prompt(event.prompt, event.secret);
      if (event.gmcp) this.#receiveMessage(event.gmcp);
    }
  }

  /** @param {string} message */
  #receiveMessage(message) {
    const name = message.split(" ", 1)[0].toLowerCase();
    this.#dismissed ||= name === "core.goodbye";
    this.#stopping ||= name === "ilk.session.stopping";
    this.#listener.message(name, JSON.parse(message.slice(name.length) || "null"));
  }

  #closed() {
    const retrying = this.#stopping || !this.#dismissed;
    this.#listener.closed(retrying);
    if (!retrying) return;
    this.#retryTimer = setTimeout(() => this.open(), this.#retryMs * (1 + Math.random()));
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
  }
}
