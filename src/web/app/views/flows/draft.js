// What this tab holds of each flow that it has opened: the text, its undo history and the last run.
// It outlives the view, and unsaved text also outlives a reload.

/** @import { Doc } from "../../types" */
/** @import { FlowRun } from "./running.js" */
/** @import { Version } from "./types" */
import { post } from "../../api.js";
import { parse } from "./document.js";

const STORED = "pwg-flow:";
const UNDO_STEPS = 200;
/** Typing that pauses for this many milliseconds begins a new step of the undo history. */
const PAUSE = 1500;

/** @type {Map<string, Draft>} */
export const drafts = new Map();

/** @param {string} id */
export const keyOf = (id) => String(new URLSearchParams({ flow: id }));

/** A number for a new flow's `draft` parameter that no draft with work in it has. */
export function unusedNumber() {
  const used = [...drafts.values()].filter((it) => it.isUnsaved || it.run?.isGoing);
  return Math.max(0, ...used.map(({ place }) => Number(place.draft) || 0)) + 1;
}

export class Draft {
  /** @type {FlowRun | null} */
  run = null;
  /** What the run's form holds. It is never stored, as an input may be a password. */
  choices = { isDry: true, inputs: /** @type {Map<string, string>} */ (new Map()) };
  /** @type {string[]} */
  #earlier = [];
  /** @type {string[]} */
  #later = [];
  /** @type {{ field: unknown, at: number } | null} */
  #typing = null;

  /**
   * @param {string} key The URL parameters that lead to it.
   * @param {Version} base What the edits began from.
   */
  constructor(key, base, text = base.text) {
    this.key = key;
    this.base = base;
    this.text = text;
    drafts.set(key, this);
    this.#store();
  }

  /** The parameters of a link to it. */
  get place() {
    return Object.fromEntries(new URLSearchParams(this.key));
  }

  /** The flow's id, which it has from its first save or real run. */
  get id() {
    return new URLSearchParams(this.key).get("flow");
  }

  get name() {
    try {
      const { name } = parse(this.text);
      return typeof name === "string" && name.trim() ? name : "Unnamed flow";
    } catch {
      return "Unnamed flow";
    }
  }

  get isEdited() {
    return this.text !== this.base.text;
  }

  /** Whether closing the tab would lose something. */
  get isUnsaved() {
    return this.isEdited || (this.id !== null && !this.base.revision);
  }

  get canUndo() {
    return this.#earlier.length > 0;
  }

  get canRedo() {
    return this.#later.length > 0;
  }

  /**
   * @param {string} text
   * @param {unknown} [field] The field that was typed in. Typing in one is undone together.
   */
  edit(text, field) {
    if (text === this.text) return;
    const [last, at] = [this.#typing, performance.now()];
    const goesOn = last !== null && last.field === field && at - last.at < PAUSE;
    if (!goesOn) this.#earlier = [...this.#earlier, this.text].slice(-UNDO_STEPS);
    [this.text, this.#later, this.#typing] = [text, [], field ? { field, at } : null];
    this.#store();
  }

  undo() {
    this.#step(this.#earlier, this.#later);
  }

  redo() {
    this.#step(this.#later, this.#earlier);
  }

  /**
   * Takes the server's version, unless there are edits to keep.
   * @param {Version} saved
   */
  refresh(saved) {
    if (this.isUnsaved || saved.revision === this.base.revision) return;
    [this.base, this.text, this.#earlier, this.#later] = [saved, saved.text, [], []];
  }

  /**
   * Makes a version the one that the next save overwrites.
   * @param {Version} base
   */
  rebase(base) {
    this.base = base;
    this.#store();
  }

  /** Saves the text. It fails with `conflict` if the saved flow is no longer the base. */
  async save() {
    const { text } = this;
    const asked = { doc: parse(text), replaces: this.id, revision: this.base.revision };
    const { id, revision } = await post("/app/flows", asked);
    this.base = { text, revision };
    this.#moveTo(id);
  }

  /**
   * The flow's id, which is reserved now if it has none.
   * @param {Doc} doc
   * @returns {Promise<string>}
   */
  async identify(doc) {
    const id = this.id ?? (await post("/app/flow-ids", { doc })).id;
    this.#moveTo(this.id ?? id);
    return this.id ?? id;
  }

  /** Forgets the text, and stops the run. */
  discard() {
    this.run?.stop();
    this.#forget();
  }

  #forget() {
    drafts.delete(this.key);
    sessionStorage.removeItem(STORED + this.key);
  }

  /** @param {string} id */
  #moveTo(id) {
    this.#forget();
    this.key = keyOf(id);
    drafts.set(this.key, this);
    this.#store();
  }

  /**
   * @param {string[]} from
   * @param {string[]} to
   */
  #step(from, to) {
    const text = from.pop();
    if (text === undefined) return;
    to.push(this.text);
    [this.text, this.#typing] = [text, null];
    this.#store();
  }

  #store() {
    const { key, base, text } = this;
    sessionStorage.removeItem(STORED + key);
    try {
      if (this.isUnsaved) sessionStorage.setItem(STORED + key, JSON.stringify({ base, text }));
    } catch {
      // The storage is full. The text stays in memory, and leaving the page asks first.
    }
  }
}

for (const key of Object.keys(sessionStorage).filter((key) => key.startsWith(STORED))) {
  const { base, text } = JSON.parse(sessionStorage[key]);
  new Draft(key.slice(STORED.length), base, text);
}

// Closing the tab loses its storage, and closing or reloading it stops its runs.
addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some((it) => it.isUnsaved || it.run?.isGoing)) event.preventDefault();
});
