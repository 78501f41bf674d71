// Getting into the world, and staying there through lost links, reloads and restarts. The server's half is in
// server/session/visit.hpp.

import { Connection } from "./connection.js";
import { Outbox } from "./outbox.js";
import { keep, recall } from "./storage.js";

/** @typedef {import("./connection.js").Heard} Heard */
/** @typedef {{account: string, guest: boolean, character: number, token: string}} Pass it holds no password */
/**
 * @typedef {object} Listener
 * @property {(lines: import("./log.js").Span[][], game: any) => void} greeted
 * @property {(objection: string) => void} answered to a request; empty if it went well
 * @property {(pass: Pass, notice: string) => void} entered also after each break, and a change of name
 * @property {(turn: Heard[]) => void} heard
 * @property {(reason: string) => void} interrupted it is trying again
 * @property {(reason: string) => void} ended
 */

const PASS = "ilk-session";

export class Visit {
  connection = new Connection({
    opened: () => this.#opened(),
    heard: (turn) => this.#heard(turn),
    closed: (retrying, reason) => this.#closed(retrying, reason),
  });
  outbox = new Outbox((line) => this.connection.send(line));
  /** @type {Pass | null} */
  pass = recall("sessionStorage", PASS);
  #listener;
  /** @type {{name: string, body: unknown, wasSent: boolean} | null} */
  #request = null;
  /** @type {import("./log.js").Span[][]} */
  #greeting = [];
  #id = "";
  #shown = 0;
  #notice = "";
  // Of the present connection.
  #wasGreeted = false;
  #isResuming = false;
  #isIn = false;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /**
   * A login, or a change to the account. The listener hears the answer.
   * @param {string} name
   * @param {unknown} body
   */
  request(name, body) {
    this.#request = { name, body, wasSent: false };
    this.connection.open();
    this.#sendRequest();
  }

  #sendRequest() {
    if (!this.#request || this.#request.wasSent || !this.connection.isOpen || this.#isResuming) return;
    this.#request.wasSent = this.connection.expectsDelay = true;
    this.connection.sendMessage(this.#request.name, this.#request.body);
  }

  /** @param {string} objection */
  #answer(objection) {
    if (!this.#request) return;
    this.#request = null;
    this.connection.expectsDelay = false;
    this.#listener.answered(objection);
  }

  #opened() {
    this.connection.sendMessage("Core.Supports.Set", ["Char 1", "Char.Login 1", "Room 1", "Ilk.Things 1"]);
    this.#isResuming = this.pass !== null;
    this.#sendRequest();
  }

  /** @param {Heard[]} turn */
  #heard(turn) {
    /** @type {Heard[]} */
    const inWorld = [];
    for (const heard of turn) {
      const { name, body, line } = heard;
      if (this.#isIn) inWorld.push(heard);
      if (line && this.#isIn) this.#shown += 1;
      else if (line && !this.#wasGreeted) this.#greeting.push(line);
      if (name === "ilk.login.forms") this.#greeted(body);
      if (name === "ilk.session.account") this.#setPass({ ...this.pass, ...body });
      if (name === "ilk.session.start") this.#started(body);
      if (name === "char.login.result") this.#judged(body.success ? "" : String(body.message));
    }
    if (inWorld.length > 0) this.#listener.heard(inWorld);
  }

  /** @param {unknown} game */
  #greeted(game) {
    this.#wasGreeted = true;
    this.#listener.greeted(this.#greeting, game);
    // Only now, since the session that is resumed would drop a greeting that was still to be sent.
    if (!this.pass) return;
    const { account, token } = this.pass;
    this.connection.sendMessage("Char.Login.Credentials", { account, token, visit: this.#id, shown: this.#shown });
  }

  /** @param {Pass | null} pass */
  #setPass(pass) {
    this.pass = pass;
    keep("sessionStorage", PASS, pass);
    if (pass && this.#isIn) this.#listener.entered(pass, "");
  }

  /** @param {{visit: string, ran: number, shown: number, earlier?: number}} start */
  #started({ visit, ran, shown, earlier }) {
    const isSameVisit = visit === this.#id;
    const notice = isSameVisit && shown > this.#shown ? "Some of what happened meanwhile is left out." : this.#notice;
    [this.#id, this.#shown, this.#isIn, this.#notice] = [visit, shown, true, ""];
    if (this.pass) this.#listener.entered(this.pass, notice);
    this.outbox.resume(ran, earlier, isSameVisit);
  }

  /** @param {string} objection */
  #judged(objection) {
    if (!this.#isResuming) {
      if (objection && this.#notice) this.#end(objection);
      return this.#answer(objection);
    }
    this.#isResuming = false;
    if (!objection) return this.#sendRequest();
    if (!this.pass?.guest) return this.#end(objection);
    this.#notice = `${this.pass.account} could not be kept: a guest lasts through neither a restart nor a long absence.`;
    this.#setPass(null);
    this.request("Ilk.Login.Guest", {});
  }

  /**
   * @param {boolean} retrying
   * @param {string} reason
   */
  #closed(retrying, reason) {
    // The server ends a connection that waits too long at the forms, and the next request opens another.
    const wasIdle = this.#wasGreeted && !this.pass && !this.#request;
    this.#wasGreeted = this.#isIn = this.#isResuming = false;
    this.#greeting = [];
    this.outbox.pause();
    this.#answer(reason || "The connection was lost. Try again.");
    if (retrying) this.#listener.interrupted(reason);
    else if (!wasIdle) this.#end(reason);
  }

  /** @param {string} reason */
  #end(reason) {
    this.#setPass(null);
    this.#id = this.#notice = "";
    this.outbox.giveUp(false);
    this.#answer(reason);
    this.#listener.ended(reason);
  }
}
