// Work on the server that goes on when the user moves to another view. If it ends meanwhile, a
// notice says so. Closing the page stops it, so the browser asks first.

/** @import { Tone } from "./messages.js" */
import { attend, Failure, wasAborted } from "../api.js";
import { button, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { notice } from "./messages.js";

/** @typedef {{ result?: any, error?: unknown }} Ending */
/** @typedef {{ tone: Tone, title: string }} Verdict */

/**
 * @typedef {object} Order
 * @property {string} link Where the work is shown. Each place has one at a time.
 * @property {string} name What a notice calls it.
 * @property {string} path
 * @property {object} args
 * @property {(ending: Ending) => Verdict} judge
 */

/** @type {Map<string, Work>} The latest work of each place. */
const latest = new Map();
const notices = h("div", { className: "work-notices", role: "status" });

addEventListener("beforeunload", (event) => {
  if ([...latest.values()].some((work) => !work.ending)) event.preventDefault();
});

/** @param {string} link */
export function workAt(link) {
  return latest.get(link);
}

/**
 * Says how work has ended, until that is dismissed or the result is removed.
 * @param {Pick<Order, "link" | "name">} work
 * @param {Verdict} verdict
 */
export function announce({ link, name }, { tone, title }) {
  const text = [h("strong", "", title), h("p", "", h("a", { href: link, dir: "auto" }, name))];
  const shown = notice(tone, text);
  shown.append(iconButton("Dismiss", "close", () => shown.remove()));
  document.body.append(notices);
  notices.append(shown);
  return shown;
}

export class Work {
  /** @type {Ending | null} */
  ending = null;
  #stopper = new AbortController();
  /** @type {{ onend: () => void, onstep?: () => void, signal: AbortSignal } | null} */
  #watcher = null;
  /** @type {HTMLElement | null} */
  #notice = null;
  #message = h("p", { role: "status" }, "Opening a browser…");
  #bar = h("progress", { ariaLabel: "Progress" });

  /** @param {Order} order */
  constructor(order) {
    this.order = order;
    latest.set(order.link, this);
    this.ended = this.#run();
  }

  /** A card with the progress, and a button that stops the work. */
  progress() {
    const stop = button("Stop", "stop", () => this.#stopper.abort());
    const bar = h("div", "toolbar", this.#message, h("div", "actions", stop));
    return h("div", "card pad stack tight", bar, this.#bar);
  }

  /**
   * Says that a view shows the work until `signal` fires, so that no notice is needed.
   * @param {() => void} onend Not called if the work has ended already.
   * @param {AbortSignal} signal
   * @param {() => void} [onstep] Called on each report of progress.
   */
  watch(onend, signal, onstep) {
    if (signal.aborted) return;
    this.#watcher = { onend, onstep, signal };
    this.#notice?.remove();
  }

  async #run() {
    /** @type {(detail: { done: number, total: number } | null, message: string) => void} */
    const advance = (detail, message) => {
      const total = detail?.total;
      this.#message.textContent = message + (total ? ` (${detail.done + 1} of ${total})` : "");
      if (total) Object.assign(this.#bar, { max: total, value: detail.done });
      if (!this.#watcher?.signal.aborted) this.#watcher?.onstep?.();
    };
    const { path, args } = this.order;
    try {
      this.ending = { result: await attend(path, args, advance, this.#stopper.signal) };
    } catch (error) {
      if (!(error instanceof Failure || wasAborted(error))) reportError(error);
      this.ending = { error };
    }
    if (this.#watcher?.signal.aborted === false) this.#watcher.onend();
    else this.#notice = announce(this.order, this.order.judge(this.ending));
    return this.ending;
  }
}
