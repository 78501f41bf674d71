// The screen of one who is playing: it shows each turn of the server's in the log and the panels, and turns
// keys and taps into commands.

import { Atlas } from "./atlas.js";
import { Commands, mayHoldPassword } from "./commands.js";
import { Completion } from "./completion.js";
import { byId, hasMouse, onTap } from "./dom.js";
import { Entry } from "./entry.js";
import { Exits } from "./exits.js";
import { Gauges } from "./gauges.js";
import { Log } from "./log.js";
import { RoomMap } from "./map.js";
import { Menu } from "./menu.js";
import { keep, recall } from "./storage.js";
import { Things } from "./things.js";
import { Walker } from "./walker.js";

const MAP_IS_SHOWN = "ilk-shows-map";

export class Game {
  log = new Log(byId("log", HTMLElement), byId("newest", HTMLElement));
  #view = byId("game", HTMLElement);
  #give = (/** @type {string} */ line) => {
    this.#walker.stop();
    this.#commands.give(line);
  };
  #entry = new Entry(this.#give);
  #gauges = new Gauges(byId("gauges", HTMLElement));
  #exits = new Exits(this.#give);
  #atlas = new Atlas();
  #walker = new Walker(this.#atlas, (line) => this.#commands.give(line));
  #map = new RoomMap(this.#atlas, this.#give, (num) => this.#walker.walkTo(num));
  #things = new Things(byId("log", HTMLElement), (thing, anchor) => this.#menu.ask(thing.id, thing.name, anchor));
  /** @type {boolean} */
  #showsMap = recall("localStorage", MAP_IS_SHOWN) ?? (innerWidth > 768 && innerHeight > 480);
  #character = 0;
  /** @type {Commands} */
  #commands;
  /** @type {Menu} */
  #menu;
  #completion;
  #visit;
  #openForm;

  /**
   * @param {import("./visit.js").Visit} visit
   * @param {(purpose: import("./gate.js").Purpose, name: string) => void} openForm
   */
  constructor(visit, openForm) {
    this.#visit = visit;
    this.#openForm = openForm;
    this.#commands = new Commands(visit.outbox, this.log, this.#entry);
    this.#completion = new Completion(this.#entry.input, (line) => {
      if (!mayHoldPassword(line)) visit.connection.sendMessage("Ilk.Complete", { line });
    });
    this.#menu = new Menu({
      ask: (id) => visit.connection.sendMessage("Ilk.Verbs", { id }),
      give: this.#give,
      start: (line) => this.#entry.fill(line),
      closed: () => this.#focus(),
    });
    this.#listen();
  }

  get #isPlaying() {
    return !this.#view.hidden && this.#character !== 0;
  }

  /** @param {boolean} isShown */
  show(isShown) {
    if (this.#view.hidden !== isShown) return;
    this.#view.hidden = !isShown;
    this.log.follow();
    if (isShown) this.#focus();
    else this.#menu.close();
  }

  /**
   * @param {import("./visit.js").Pass} pass
   * @param {string} title
   * @param {boolean} followsOn from the same sitting, so that the log stays
   */
  enter({ account, character, guest }, title, followsOn) {
    const isSame = character === this.#character;
    this.#character = character;
    if (!followsOn) this.log.clear();
    this.#atlas.open(`${title} ${character} ${account}`, guest, isSame);
    if (!isSame) this.#clearPanels(title);
    byId("keep", HTMLElement).hidden = !guest;
    byId("entry", HTMLElement).hidden = false;
    byId("ended", HTMLElement).hidden = true;
    this.setStatus(account, false);
  }

  /** @param {string} title */
  end(title) {
    this.#character = 0;
    this.#clearPanels(title);
    this.#entry.forget();
    this.setStatus("Disconnected", true);
    byId("keep", HTMLElement).hidden = byId("entry", HTMLElement).hidden = true;
    byId("ended", HTMLElement).hidden = false;
    byId("return", HTMLElement).focus();
  }

  /**
   * @param {string} text
   * @param {boolean} isTrouble
   */
  setStatus(text, isTrouble) {
    byId("status", HTMLElement).textContent = text;
    this.#view.classList.toggle("in-trouble", isTrouble);
    if (isTrouble) this.#walker.stop();
  }

  /** @param {import("./connection.js").Heard[]} turn */
  hear(turn) {
    // The things come after the text that names them.
    for (const { name, body } of turn) if (name === "ilk.things") this.#things.update(body);
    for (const { line, prompt, name, body } of turn) {
      if (line) this.log.line(line, this.#things.link);
      if (prompt) this.#entry.prompt(prompt);
      if (name) this.#hearMessage(name, body);
    }
    if (this.#visit.outbox.isEmpty && turn.some(({ prompt }) => prompt)) this.#walker.goOn();
  }

  /**
   * @param {string} name
   * @param {any} body
   */
  #hearMessage(name, body) {
    if (name === "room.info") this.#showRoom(Object(body));
    if (name === "char.vitals") this.#gauges.update(Object(body));
    if (name === "char.name") this.setStatus(String(body?.fullname ?? body?.name), false);
    if (name === "ilk.verbs") this.#menu.show(body);
    if (name === "ilk.complete") this.#completion.show(body);
    if (name === "ilk.session.ran") this.#commands.confirm(body);
    if (name === "ilk.login.open") this.#commands.noteLogin();
    if (name === "ilk.login.open" && body.form) this.#openForm(body.form, body.account);
  }

  /** @param {Record<string, unknown>} info */
  #showRoom(info) {
    const room = { num: Number(info.num ?? -1), name: String(info.name ?? ""), exits: Object(info.exits) };
    document.title = byId("place", HTMLElement).textContent = room.name;
    byId("area", HTMLElement).textContent = String(info.area ?? info.zone ?? "");
    this.#atlas.visit(room, info.dark === true);
    this.#exits.show(Object.keys(this.#atlas.here?.exits ?? {}));
    this.#showMap();
  }

  #showMap() {
    const toggle = byId("map-toggle", HTMLElement);
    toggle.hidden = this.#atlas.here === null;
    toggle.setAttribute("aria-expanded", String(this.#showsMap));
    byId("map-panel", HTMLElement).hidden = toggle.hidden || !this.#showsMap;
    this.#map.draw();
  }

  /** @param {string} title */
  #clearPanels(title) {
    document.title = byId("place", HTMLElement).textContent = title;
    byId("area", HTMLElement).textContent = "";
    this.#atlas.here = null;
    this.#showMap();
    this.#exits.show(null);
    this.#things.update([]);
    this.#gauges.clear();
    this.#menu.close();
  }

  #focus() {
    if (hasMouse()) this.#entry.input.focus();
  }

  #listen() {
    const { input } = this.#entry;
    input.addEventListener("input", () => {
      input.classList.toggle("masked", this.#visit.pass?.guest === true && mayHoldPassword(input.value));
    });
    onTap(byId("keep", HTMLElement), () => this.#openForm("keep", ""));
    onTap(byId("do", HTMLElement), () => {
      const extras = this.#visit.pass?.guest ? [] : [{ label: "change password", command: "@password", likely: false }];
      this.#menu.ask(null, "Commands", byId("do", HTMLElement), extras);
    });
    byId("map-toggle", HTMLElement).addEventListener("click", () => {
      keep("localStorage", MAP_IS_SHOWN, (this.#showsMap = !this.#showsMap));
      this.#showMap();
    });
    document.addEventListener("paste", (event) => {
      if (this.#isPlaying && !this.#menu.isOpen) this.#entry.paste(event);
    });
    document.addEventListener("keydown", (event) => this.#press(event));
  }

  /**
   * Wherever the focus is, keys go to the command line, but for those that press a button.
   * @param {KeyboardEvent} event
   */
  #press(event) {
    if (this.#view.hidden || this.#menu.isOpen || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const { key, target } = event;
    if (key === "PageUp" || key === "PageDown") {
      event.preventDefault();
      this.log.scroll(key === "PageUp" ? -1 : 1);
    } else if (this.#isPlaying && (key === "ArrowUp" || key === "ArrowDown")) {
      event.preventDefault();
      this.#entry.recall(key === "ArrowUp" ? -1 : 1);
    } else if (key === "Escape") {
      this.#walker.stop();
    } else if (key === " " || key === "Enter" ? !(target instanceof HTMLButtonElement) : key.length === 1 || key === "Backspace") {
      this.#entry.input.focus();
    }
  }
}
