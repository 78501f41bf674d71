// Joins the visit to the page's two screens: the gate with its forms, and the game.

import { byId, onTap } from "./dom.js";
import { Game } from "./game.js";
import { Gate } from "./gate.js";
import { Visit } from "./visit.js";

const UNREACHABLE = "The server cannot be reached. Trying again…";

const loading = byId("loading", HTMLElement);
let title = document.title;
let lastName = "";
let isPlaying = false;
let isInterrupted = false;

/** @type {Visit} */
const visit = new Visit({ greeted, answered, entered, interrupted, ended, heard: (turn) => game.hear(turn) });
const gate = new Gate((name, body) => visit.request(name, body), showGame);
const game = new Game(visit, showForm);

/**
 * @param {import("./gate.js").Purpose} purpose
 * @param {string} name
 */
function showForm(purpose, name) {
  loading.hidden = true;
  game.show(false);
  gate.open(purpose, purpose === "password" ? lastName : name);
}

function showGame() {
  loading.hidden = true;
  gate.close();
  game.show(true);
}

/**
 * @param {import("./log.js").Span[][]} lines
 * @param {{title: string, guests: boolean, rules: string}} facts
 */
function greeted(lines, facts) {
  title = facts.title;
  gate.greet(lines, facts);
  if (visit.pass) return;
  document.title = title;
  if (!loading.hidden) showForm("login", "");
  if (isInterrupted) gate.object("");
  isInterrupted = false;
}

/** @param {string} objection */
function answered(objection) {
  if (objection) gate.object(objection);
  else showGame();
}

/**
 * @param {import("./visit.js").Pass} pass
 * @param {string} notice
 */
function entered(pass, notice) {
  game.enter(pass, title, isPlaying);
  if (isPlaying && isInterrupted) game.log.notice("Connected again.");
  if (notice) game.log.notice(notice);
  if (!gate.isOverGame) showGame();
  [isPlaying, isInterrupted, lastName] = [true, false, pass.guest ? "" : pass.account];
}

/** @param {string} reason */
function interrupted(reason) {
  if (isPlaying) {
    if (!isInterrupted) game.log.notice("The connection was lost. Reconnecting…");
    game.setStatus(reason.startsWith("Too many") ? reason : "Reconnecting…", true);
  } else {
    loading.textContent = reason || UNREACHABLE;
    gate.object(reason || UNREACHABLE);
  }
  isInterrupted = true;
}

/**
 * The log stays until the next login, since the game's last words are in it.
 * @param {string} reason
 */
function ended(reason) {
  if (isPlaying) {
    showGame();
    game.end(title);
    if (!byId("log", HTMLElement).lastChild?.textContent?.includes(reason)) game.log.notice(reason);
  } else {
    if (!gate.isOpen) showForm("login", lastName);
    gate.object(reason);
  }
  isPlaying = isInterrupted = false;
}

// A phone's keyboard may cover the page instead of shrinking it.
function fitToKeyboard() {
  const isCovered = visualViewport !== null && visualViewport.scale === 1 && visualViewport.height < innerHeight - 1;
  document.body.style.height = isCovered ? `${visualViewport?.height}px` : "";
  if (isCovered) scrollTo(0, 0);
}

onTap(byId("return", HTMLElement), () => {
  game.log.clear();
  showForm("login", lastName);
});
visualViewport?.addEventListener("resize", fitToKeyboard);
loading.textContent = "Connecting…";
visit.connection.open();
