// The folded part of the crawl form: limits, scope and login.

/** @import { Setup } from "./types" */
import { FIELDS } from "../../advice.js";
import { field } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";

const LINES_HELP = "Patterns of addresses, one to a line.";

/**
 * @param {string} placeholder
 * @param {Partial<HTMLInputElement>} [bounds]
 */
function numberInput(placeholder, bounds) {
  return h("input", { type: "number", min: "1", max: "1000000000", placeholder, ...bounds });
}

/** @param {HTMLInputElement} input */
function numberIn(input) {
  return input.value === "" ? null : input.valueAsNumber;
}

/** @param {HTMLTextAreaElement} area */
function linesIn(area) {
  return area.value.split("\n").flatMap((line) => line.trim() || []);
}

/**
 * The settings that decide where a crawl goes. A crawl can be resumed only with its own.
 * @param {Partial<Setup>} setup
 */
function scopeOf({ max_depth = null, max_cross_host = null, include = [], exclude = [] }) {
  return { max_depth, max_cross_host, include, exclude };
}

export class CrawlOptions {
  /** Whether the user has typed in these fields since they were last filled in. */
  isEdited = false;
  #screens = numberInput("500");
  #minutes = numberInput("No limit", { min: "0.01", step: "any" });
  #depth = numberInput("No limit", { min: "0" });
  #visits = numberInput("5000");
  #elsewhere = numberInput("None", { min: "0" });
  #workers = numberInput("Automatic", { max: "64" });
  #include = h("textarea", { rows: 2, placeholder: "*/admin/*" });
  #exclude = h("textarea", { rows: 2, placeholder: "*/archive/*" });
  #login = h("input", { placeholder: "login.json" });
  #visitor = h("input", { type: "checkbox" });

  constructor() {
    const fields = h(
      "div",
      "fields",
      field(FIELDS.max_states, this.#screens),
      field(FIELDS.time_budget, this.#minutes),
      field(FIELDS.max_depth, this.#depth),
      field(FIELDS.max_visits, this.#visits),
      field(FIELDS.max_cross_host, this.#elsewhere),
      field(FIELDS.workers, this.#workers),
      field(FIELDS.include, this.#include, LINES_HELP),
      field(FIELDS.exclude, this.#exclude, LINES_HELP),
      field(FIELDS.login_config, this.#login, "A file that the server was started with."),
      field(FIELDS.no_session, this.#visitor, "No saved login is used."),
    );
    this.element = h("details", "", h("summary", "", "Limits and login"), fields);
    fields.oninput = () => (this.isEdited = true);
    // The browser cannot point at a wrong value in a folded field.
    fields.addEventListener("invalid", () => (this.element.open = true), true);
  }

  /** The fields as arguments of the `crawl` tool. */
  read() {
    const [minutes, elsewhere] = [numberIn(this.#minutes), numberIn(this.#elsewhere)];
    return {
      max_states: numberIn(this.#screens),
      time_budget: minutes && Math.round(minutes * 60),
      max_depth: numberIn(this.#depth),
      max_visits: numberIn(this.#visits),
      cross_host: elsewhere !== null,
      max_cross_host: elsewhere,
      workers: numberIn(this.#workers),
      include: linesIn(this.#include),
      exclude: linesIn(this.#exclude),
      login_config: this.#login.value.trim() || null,
      no_session: this.#visitor.checked,
    };
  }

  /**
   * Replaces the limits and the scope, and unfolds the fields if any differs from its default.
   * @param {Partial<Setup>} setup
   */
  fill(setup) {
    const { max_depth, max_cross_host, include, exclude } = scopeOf(setup);
    /** @type {[HTMLInputElement | HTMLTextAreaElement, unknown][]} */
    const values = [
      [this.#screens, setup.max_states],
      [this.#minutes, setup.time_budget && Number((setup.time_budget / 60).toFixed(2))],
      [this.#depth, max_depth],
      [this.#visits, setup.max_visits],
      [this.#elsewhere, max_cross_host],
      [this.#workers, setup.workers],
      [this.#include, include.join("\n")],
      [this.#exclude, exclude.join("\n")],
    ];
    for (const [input, value] of values) input.value = String(value ?? "");
    this.#visitor.checked = setup.no_session ?? false;
    this.element.open ||= this.#visitor.checked || values.some(([input]) => input.value);
    this.isEdited = false;
  }

  /**
   * Replaces only what a crawl must keep in order to be resumed.
   * @param {Setup} setup
   */
  fillScope(setup) {
    this.fill({ ...this.read(), ...scopeOf(setup), no_session: setup.no_session });
  }

  /** @param {Setup} setup */
  hasScopeOf(setup) {
    return JSON.stringify(scopeOf(this.read())) === JSON.stringify(scopeOf(setup));
  }
}
