// A flow as nested cards, each with the form of its op.

/** @import { Doc, FlowFormat, Op } from "../../types" */
import { button, iconButton, select } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { capitalised, titled } from "../../words.js";
import { about } from "./about.js";
import { argumentField, asText, isObject } from "./arguments.js";

/**
 * A one-line summary of a step's arguments.
 * @param {Doc} step
 * @returns {string}
 */
function gist(step) {
  const given = Object.entries(step).filter(
    ([key, value]) => key !== "op" && !Array.isArray(value),
  );
  return given
    .map(([key, value], at) => {
      if (isObject(value)) return gist(value);
      if (value === true) return key;
      return at === 0 && typeof value === "string"
        ? value
        : `${key.replaceAll("_", " ")} ${asText(value)}`;
    })
    .filter(Boolean)
    .join(" · ");
}

export class Outline {
  /** @type {Doc} */
  #doc = {};
  /** The steps whose forms are shown. */
  #opened = new WeakSet();
  /** @type {Map<string, HTMLElement>} Step cards by path, as in `steps[1].body[0]`. */
  #cards = new Map();
  /** @type {Map<unknown, HTMLElement>} The element to focus for each step or list of steps. */
  #handles = new Map();

  /**
   * @param {FlowFormat} format
   * @param {(doc: Doc) => void} onedit
   */
  constructor(format, onedit) {
    this.format = format;
    this.changed = () => onedit(this.#doc);
    this.element = h("section", "stack outline");
  }

  /** @param {Doc} doc The flow, which the outline edits in place. */
  show(doc) {
    this.#doc = doc;
    this.#cards.clear();
    this.#handles.clear();
    this.element.inert = false;
    const steps = this.#list(doc, "steps", "steps");
    fill(
      this.element,
      h("h2", "label", "Flow"),
      about(doc, this.format, this.changed),
      h("h2", "label", "Steps"),
      steps,
    );
  }

  /**
   * Shows an error on the innermost step in `path`, and clears the errors of all other steps.
   * @param {string | undefined} path
   * @param {string} message
   */
  mark(path, message) {
    const place = /^steps\[\d+\](\.body\[\d+\])*/.exec(path ?? "")?.[0];
    for (const [own, card] of this.#cards) {
      card.classList.toggle("wrong", own === place);
      const fault = card.querySelector(".fault");
      if (fault) fault.textContent = own === place ? capitalised(message) : "";
    }
  }

  /** @param {string | undefined} path The step that a run has reached. */
  point(path) {
    for (const [own, card] of this.#cards) card.classList.toggle("reached", own === path);
  }

  /**
   * Redraws the outline after a step has been added, moved or removed.
   * @param {unknown} focused
   */
  #reshape(focused) {
    this.show(this.#doc);
    this.#handles.get(focused)?.focus();
    this.changed();
  }

  /**
   * @param {Doc} holder
   * @param {string} key
   * @param {string} path
   * @returns {HTMLElement}
   */
  #list(holder, key, path) {
    const steps = Array.isArray(holder[key]) ? holder[key] : [];
    const chooser = select(
      this.format.ops.map(({ op }) => [op, titled(op)]),
      this.format.ops[0].op,
    );
    chooser.ariaLabel = "Kind of step";
    const add = () => {
      const step = { op: chooser.value };
      holder[key] = [...steps, step];
      this.#opened.add(step);
      this.#reshape(step);
    };
    this.#handles.set(steps, chooser);
    const cards = steps.map((_, at) => this.#card(steps, at, `${path}[${at}]`));
    return h(
      "div",
      "stack tight",
      cards.length > 0 && h("ol", "stack tight", cards),
      h("div", "adder", chooser, button("Add step", "add", add)),
    );
  }

  /**
   * @param {unknown[]} steps
   * @param {number} at
   * @param {string} path
   */
  #card(steps, at, path) {
    const given = steps[at];
    const step = isObject(given) ? given : {};
    const op = this.format.ops.find(({ op }) => op === step.op);
    const [name, line] = [op ? titled(op.op) : "Unknown", h("span", "gist", gist(step))];
    const form = op ? this.#form(step, op, line) : h("p", "help", "Correct this step in the JSON.");
    const toggle = h("button", "toggle", h("span", "op", name), line);
    /** @param {boolean} open */
    const setOpen = (open) => {
      this.#opened[open ? "add" : "delete"](step);
      [form.hidden, toggle.ariaExpanded] = [!open, String(open)];
    };
    toggle.onclick = () => setOpen(form.hidden);
    setOpen(this.#opened.has(step));

    const movers = /** @type {const} */ ([
      ["up", -1],
      ["down", 1],
    ]).map(([way, by]) => {
      const mover = iconButton(`Move ${name} ${way}`, way, () => {
        steps.splice(at + by, 0, ...steps.splice(at, 1));
        this.#reshape(step);
      });
      return Object.assign(mover, { disabled: !(at + by in steps) });
    });
    const remover = iconButton(`Remove ${name}`, "remove", () => {
      steps.splice(at, 1);
      this.#reshape(steps[at] ?? steps);
    });
    const loop = op?.arguments.find(({ type }) => type === "steps")?.name;
    const card = h(
      "li",
      "card step",
      h("div", "head", toggle, movers, remover),
      h("p", "fault"),
      form,
    );
    this.#cards.set(path, card);
    this.#handles.set(step, toggle);
    if (loop) card.append(h("div", "loop", this.#list(step, loop, `${path}.${loop}`)));
    return card;
  }

  /**
   * @param {Doc} step
   * @param {Op} op
   * @param {HTMLElement} line The element that shows the step's one-line summary.
   */
  #form(step, op, line) {
    const changed = () => {
      line.textContent = gist(step);
      this.changed();
    };
    const own = op.arguments.filter(({ type }) => type !== "steps");
    const needs = op.one_of?.length ? ` Give one of: ${op.one_of.join(", ")}.` : "";
    const fields = own.map((argument) => argumentField(step, argument, changed));
    return h("div", "stack form", h("p", "muted", op.summary, needs), h("div", "fields", fields));
  }
}
