// Joins the connection to the parts of the page.

import { Connection } from "./connection.js";
import { byId, html } from "./dom.js";
import { Entry } from "./entry.js";
import { Gauges } from "./gauges.js";
import { Log } from "./log.js";
import { exitName, RoomMap } from "./map.js";

// Where this tab keeps the token that logs it back in after a lost connection. It is no password.
const TOKEN = "ilk-session";

const status = byId("status", HTMLElement);
const reconnect = byId("reconnect", HTMLElement);
const mapPanel = byId("map-panel", HTMLElement);
const mapToggle = byId("map-toggle", HTMLElement);
const choices = byId("choices", HTMLElement);

const log = new Log(byId("log", HTMLElement), byId("newest", HTMLElement));
const gauges = new Gauges(byId("gauges", HTMLElement));
const map = new RoomMap(byId("map", SVGSVGElement), go);
const entry = new Entry(send);
const connection = new Connection({
  opened,
  closed,
  message,
  line: (spans) => log.line(spans),
  prompt: (spans, secret) => entry.prompt(spans, secret),
});
let connected = false;

/**
 * @param {string} line
 * @param {string} shown
 */
function send(line, shown) {
  const sent = connection.send(line);
  if (sent) log.typed(shown);
  else connection.open();
  return sent;
}

/** @param {string} exit */
function go(exit) {
  entry.submit(exitName(exit));
}

function opened() {
  connected = entry.loggingIn = reconnect.hidden = true;
  status.textContent = "Connected";
  connection.sendMessage("Core.Supports.Set", ["Char 1", "Char.Login 1", "Room 1", "Ilk.Session 1"]);
  const token = sessionStorage.getItem(TOKEN);
  if (token) connection.sendMessage("Char.Login.Credentials", JSON.parse(token));
  offer("Start", [
    ["Play as a guest", () => entry.submit("guest")],
    ["Log in", () => entry.fill("connect ")],
    ["New character", () => entry.fill("create ")],
  ]);
}

/** @param {boolean} retrying */
function closed(retrying) {
  if (connected) log.notice(retrying ? "The connection was lost. Reconnecting…" : "Disconnected. Press Enter to return.");
  if (!retrying) sessionStorage.removeItem(TOKEN);
  connected = reconnect.hidden = false;
  status.textContent = retrying ? "Reconnecting…" : "Disconnected";
  entry.prompt([], false);
  gauges.clear();
  offer("", []);
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function message(name, value) {
  /** @type {Record<string, unknown>} */
  const body = Object(value);
  if (name === "room.info") enter(body);
  if (name === "char.vitals") gauges.update(body);
  if (name === "char.name") status.textContent = String(body.fullname ?? body.name);
  if (name === "ilk.session.token") sessionStorage.setItem(TOKEN, JSON.stringify(body));
  if (name === "char.login.result") {
    entry.loggingIn = !body.success;
    if (body.success) offer("", []);
    else sessionStorage.removeItem(TOKEN);
  }
}

/** @param {Record<string, unknown>} info */
function enter(info) {
  const room = { num: Number(info.num ?? -1), name: String(info.name ?? ""), exits: Object(info.exits) };
  document.title = byId("place", HTMLElement).textContent = room.name;
  byId("area", HTMLElement).textContent = String(info.area ?? info.zone ?? "");
  offer("Exits", Object.keys(room.exits).map((exit) => [exitName(exit), () => go(exit)]));
  map.visit(room);
  if (mapToggle.hidden) mapToggle.hidden = mapPanel.hidden = false;
}

/**
 * @param {string} title
 * @param {[label: string, action: () => void][]} actions
 */
function offer(title, actions) {
  const focused = choices.contains(document.activeElement) ? document.activeElement?.textContent : null;
  const buttons = actions.map(([label, action]) => {
    const button = html("button", "", label);
    button.addEventListener("click", action);
    return button;
  });
  byId("choices-title", HTMLElement).textContent = title;
  byId("choices-panel", HTMLElement).hidden = buttons.length === 0;
  choices.replaceChildren(...buttons);
  if (focused === null) return;
  // The focused button is gone. On a phone, focusing the command line would raise the keyboard.
  const successor = buttons.find((button) => button.textContent === focused) ?? buttons[0];
  if (successor) successor.focus();
  else if (matchMedia("(pointer: fine)").matches) entry.focus();
}

reconnect.addEventListener("click", () => {
  connection.open();
  entry.focus();
});

mapToggle.addEventListener("click", () => {
  mapPanel.hidden = !mapPanel.hidden;
  mapToggle.setAttribute("aria-expanded", String(!mapPanel.hidden));
});

// Typing goes to the command line from anywhere, and the log pages from anywhere.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "PageUp" || event.key === "PageDown") {
    event.preventDefault();
    log.scroll(event.key === "PageUp" ? -1 : 1);
  } else if (event.key.length === 1 && event.key !== " ") {
    entry.focus();
  }
});

connection.open();
