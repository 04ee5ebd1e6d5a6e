// Sends a person's input to a session, in order and one request at a time.

/** @import { PersonEvent } from "./types" */
import { post, wasAborted } from "../../api.js";
import { sessionPath } from "./session.js";

/** @param {PersonEvent | undefined} event */
function isMove(event) {
  return event?.kind === "pointer" && event.change === "move";
}

/** @param {PersonEvent} event */
function isDeliberate(event) {
  return event.kind !== "pointer" || event.change === "press";
}

export class InputQueue {
  /** The number of the tab in the picture. */
  tab = 0;
  /** @type {{ tab: number, events: PersonEvent[] }[]} */
  #waiting = [];
  #isSending = false;

  /**
   * @param {string} name
   * @param {AbortSignal} signal
   * @param {(error: unknown) => void} onanswer Gets null for input that was taken.
   */
  constructor(name, signal, onanswer) {
    this.path = `${sessionPath(name)}/input`;
    this.signal = signal;
    this.onanswer = onanswer;
  }

  /** @param {PersonEvent} event */
  push(event) {
    if (this.#waiting.at(-1)?.tab !== this.tab) this.#waiting.push({ tab: this.tab, events: [] });
    const { events } = this.#waiting[this.#waiting.length - 1];
    const last = events.at(-1);
    if (event.kind === "wheel" && last?.kind === "wheel") {
      last.across += event.across;
      last.down += event.down;
    } else {
      if (isMove(event) && isMove(last)) events.pop();
      events.push(event);
    }
    if (!this.#isSending) this.#sendAll();
  }

  async #sendAll() {
    this.#isSending = true;
    for (let batch; (batch = this.#waiting.shift());) {
      try {
        await post(this.path, batch, this.signal);
        if (batch.events.some(isDeliberate)) this.onanswer(null);
      } catch (error) {
        // What follows was meant for a page on which this had worked.
        const lost = [batch, ...this.#waiting.splice(0)].flatMap(({ events }) => events);
        if (lost.some(isDeliberate) && !wasAborted(error)) this.onanswer(error);
      }
    }
    this.#isSending = false;
  }
}
