// The forms, which are the only place for a password: to log in, to make or keep a character, and to change one.

import { byId, onTap } from "./dom.js";
import { Lines } from "./log.js";

/** @typedef {"login" | "create" | "keep" | "password"} Purpose */

/** @type {Record<Purpose, {form: string, message: string, title: string}>} */
const PURPOSES = {
  login: { form: "login", message: "Char.Login.Credentials", title: "" },
  create: { form: "create", message: "Ilk.Login.Create", title: "" },
  keep: { form: "create", message: "Ilk.Login.Create", title: "Keep this character, under a name of your own" },
  password: { form: "password", message: "Ilk.Login.Password", title: "Change your password" },
};

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 */
function field(form, name) {
  return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
}

export class Gate {
  #view = byId("gate", HTMLElement);
  #objection = byId("objection", HTMLElement);
  #forms = [...this.#view.querySelectorAll("form")];
  /** @type {Purpose} */
  #purpose = "login";
  #admitsGuests = false;
  #request;

  /**
   * @param {(name: string, body: unknown) => void} request
   * @param {() => void} cancel
   */
  constructor(request, cancel) {
    this.#request = request;
    for (const form of this.#forms) {
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        this.#submit(form);
      });
    }
    onTap(byId("show-login", HTMLElement), () => this.open("login", field(this.#form, "account").value));
    onTap(byId("show-create", HTMLElement), () => this.open("create", field(this.#form, "account").value));
    onTap(byId("guest", HTMLElement), () => this.#ask("Ilk.Login.Guest", {}));
    onTap(byId("cancel", HTMLElement), cancel);
    this.#view.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && this.isOverGame) cancel();
    });
  }

  get isOpen() {
    return !this.#view.hidden;
  }

  get isOverGame() {
    return this.isOpen && PURPOSES[this.#purpose].title !== "";
  }

  get #form() {
    return byId(PURPOSES[this.#purpose].form, HTMLFormElement);
  }

  get #isBusy() {
    return this.#view.getAttribute("aria-busy") === "true";
  }

  /**
   * @param {import("./log.js").Span[][]} lines
   * @param {{guests: boolean, rules: string}} game
   */
  greet(lines, { guests, rules }) {
    const greeting = byId("greeting", HTMLElement);
    greeting.replaceChildren();
    const writer = new Lines(greeting);
    for (const line of lines) writer.add(line);
    byId("rules", HTMLElement).textContent = rules;
    this.#admitsGuests = guests;
    this.#arrange();
  }

  /**
   * @param {Purpose} purpose
   * @param {string} name
   */
  open(purpose, name = "") {
    if (this.#isBusy) return;
    this.#purpose = purpose;
    this.#view.hidden = false;
    this.#arrange();
    this.object("");
    if (name) field(this.#form, "account").value = name;
    field(this.#form, purpose === "password" || (name && purpose === "login") ? "password" : "account").focus();
  }

  close() {
    this.#view.hidden = true;
    this.#view.setAttribute("aria-busy", "false");
    // After a moment, since a password manager reads the form as it goes away.
    setTimeout(() => {
      if (!this.isOpen) for (const form of this.#forms) form.reset();
    }, 500);
  }

  /** @param {string} objection */
  object(objection) {
    this.#view.setAttribute("aria-busy", "false");
    this.#objection.textContent = objection;
    if (objection) this.#objection.scrollIntoView({ block: "nearest" });
  }

  #arrange() {
    const { title } = PURPOSES[this.#purpose];
    for (const form of this.#forms) form.hidden = form !== this.#form;
    byId("form-title", HTMLElement).textContent = title;
    byId("form-title", HTMLElement).hidden = byId("cancel", HTMLElement).hidden = !title;
    byId("ways-in", HTMLElement).hidden = byId("greeting", HTMLElement).hidden = title !== "";
    byId("guest", HTMLElement).hidden = title !== "" || !this.#admitsGuests;
    byId("rules", HTMLElement).hidden = this.#purpose === "login";
    byId("show-login", HTMLElement).setAttribute("aria-pressed", String(this.#purpose === "login"));
    byId("show-create", HTMLElement).setAttribute("aria-pressed", String(this.#purpose === "create"));
  }

  /** @param {HTMLFormElement} form */
  #submit(form) {
    const { again, ...body } = Object.fromEntries(new FormData(form));
    if (again !== undefined && again !== (body.new ?? body.password)) {
      this.object("The two passwords differ.");
      field(form, "again").select();
    } else if (!String(body.account).trim() || !String(body.password).trim()) {
      this.object("A name or a password needs more than spaces.");
    } else {
      this.#ask(PURPOSES[this.#purpose].message, body);
    }
  }

  /**
   * @param {string} name
   * @param {unknown} body
   */
  #ask(name, body) {
    if (this.#isBusy) return;
    this.object("");
    this.#view.setAttribute("aria-busy", "true");
    this.#request(name, body);
  }
}
