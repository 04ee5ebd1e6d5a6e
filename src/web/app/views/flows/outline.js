// A flow as nested cards, each with the form of its op.

/** @import { Doc, FlowFormat, Op } from "../../types" */
import { button, iconButton, select } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { titled } from "../../words.js";
import { about } from "./about.js";
import { argumentField, gist } from "./arguments.js";
import { isObject } from "./document.js";
import { inserters, newStep } from "./variables.js";
import { labelOf, reworded, stepNumber } from "./wording.js";

export class Outline {
  /** @type {Doc} */
  #doc = {};
  /** The steps whose forms are shown. */
  #opened = new WeakSet();
  /** @type {Map<string, HTMLElement>} Step cards by path, as in `steps[1].body[0]`. */
  #cards = new Map();
  /** @type {Map<unknown, HTMLElement>} The element to focus for each step or list of steps. */
  #handles = new Map();
  /** @type {Map<string, Doc>} The steps by path. */
  #steps = new Map();
  /** @type {(() => void)[]} Each updates the values that a step's form offers. */
  #refreshers = [];
  /** The offer to bring back the step that has just been removed. */
  #removal = h("li", "removal");

  /**
   * @param {FlowFormat} format
   * @param {(doc: Doc) => void} onedit
   * @param {() => void} onundo
   */
  constructor(format, onedit, onundo) {
    this.format = format;
    this.onundo = onundo;
    this.changed = () => {
      this.#removal.remove();
      this.#refreshers.forEach((refresh) => refresh());
      onedit(this.#doc);
    };
    this.element = h("section", "stack outline");
  }

  /** @param {Doc} doc The flow, which the outline edits in place. */
  show(doc) {
    // In another document, the forms at the same places stay open.
    const opened = [...this.#steps].filter(([, step]) => this.#opened.has(step));
    const paths = doc === this.#doc ? [] : opened.map(([path]) => path);
    this.#doc = doc;
    this.#cards.clear();
    this.#handles.clear();
    this.#steps.clear();
    this.#refreshers = [];
    this.element.inert = false;
    const steps = this.#list(doc, "steps", "steps", []);
    fill(
      this.element,
      h("h2", "label", "Flow"),
      about(doc, this.format, this.changed),
      h("h2", "label", "Steps"),
      steps,
    );
    for (const path of paths) this.#handles.get(this.#steps.get(path))?.click();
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
      if (fault) fault.textContent = own === place ? reworded(message) : "";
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
   * Removes a step, and offers Undo in its place.
   * @param {unknown[]} steps
   * @param {number} at
   * @param {string} path
   * @param {string} name
   */
  #remove(steps, at, path, name) {
    steps.splice(at, 1);
    this.#reshape(steps[at] ?? steps);
    const undo = () => {
      this.onundo();
      this.#handles.get(this.#steps.get(path))?.focus();
    };
    fill(this.#removal, `${name} was removed.`, button("Bring it back", null, undo, "quiet"));
    const list = this.#handles.get(steps)?.parentElement?.previousElementSibling;
    list?.insertBefore(this.#removal, list.children[at] ?? null);
  }

  /**
   * @param {Doc} holder
   * @param {string} key
   * @param {string} path
   * @param {Doc[]} loops The loops that the list is in, the innermost last.
   * @returns {HTMLElement}
   */
  #list(holder, key, path, loops) {
    const steps = Array.isArray(holder[key]) ? holder[key] : [];
    const chooser = select(
      this.format.ops.map(({ op }) => [op, titled(op)]),
      this.format.ops[0].op,
    );
    chooser.ariaLabel = "Kind of step";
    const add = () => {
      const step = newStep(chooser.value, loops);
      holder[key] = [...steps, step];
      this.#opened.add(step);
      this.#reshape(step);
    };
    this.#handles.set(steps, chooser);
    const cards = steps.map((_, at) => this.#card(steps, at, `${path}[${at}]`, loops));
    return h(
      "div",
      "stack tight",
      h("ol", "stack tight", cards),
      h("div", "adder", chooser, button("Add step", "add", add)),
    );
  }

  /**
   * @param {unknown[]} steps
   * @param {number} at
   * @param {string} path
   * @param {Doc[]} loops
   */
  #card(steps, at, path, loops) {
    const given = steps[at];
    const step = isObject(given) ? given : {};
    const op = this.format.ops.find(({ op }) => op === step.op);
    const [name, line] = [op ? titled(op.op) : "Unknown", h("span", "gist", gist(step))];
    const form = op
      ? this.#form(step, op, line, loops)
      : h("p", "help form", "Correct this step in the JSON.");
    const number = h("span", "number", stepNumber(path));
    const toggle = h("button", "toggle", number, h("span", "op", name), line);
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
    const remover = iconButton(`Remove ${name}`, "remove", () =>
      this.#remove(steps, at, path, name),
    );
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
    this.#steps.set(path, step);
    if (loop) {
      card.append(h("div", "loop", this.#list(step, loop, `${path}.${loop}`, [...loops, step])));
    }
    return card;
  }

  /**
   * @param {Doc} step
   * @param {Op} op
   * @param {HTMLElement} line The element that shows the step's one-line summary.
   * @param {Doc[]} loops
   */
  #form(step, op, line, loops) {
    const changed = () => {
      line.textContent = gist(step);
      this.changed();
    };
    const own = op.arguments.filter(({ type }) => type !== "steps");
    const needs = op.one_of?.length ? ` Give one of: ${op.one_of.map(labelOf).join(", ")}.` : "";
    const fields = own.map((argument) => argumentField(step, argument, changed));
    const grid = h("div", "fields", fields);
    const { element, refresh } = inserters(grid, this.#doc, loops, step);
    this.#refreshers.push(refresh);
    return h("div", "stack form", h("p", "muted", reworded(op.summary), needs), grid, element);
  }
}
