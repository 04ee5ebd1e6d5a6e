// The queries that the user has written, which this browser keeps for all sites.

import { fill, h } from "../../parts/dom.js";

const KEY = "pwg-queries";
const KEPT = 20;

/** @returns {string[]} The latest first. */
const stored = () => JSON.parse(localStorage.getItem(KEY) ?? "[]");

export class OwnQueries {
  /** The kept text that the editor is changing, if it shows one. */
  #editing = "";

  /** @param {(text: string) => void} onchoose */
  constructor(onchoose) {
    this.onchoose = onchoose;
    this.element = h("section", { className: "stack own", ariaLabel: "Your queries" });
  }

  /**
   * Notes that the editor was given a text. Editing one that is not kept adds a query.
   * @param {string} text
   */
  opened(text) {
    this.#editing = text;
    this.#draw();
  }

  /** @param {string} text */
  edited(text) {
    const others = stored().filter((kept) => kept !== this.#editing && kept !== text);
    // Clearing the editor begins a new query, and leaves the last one as it was.
    if (text.trim()) localStorage.setItem(KEY, JSON.stringify([text, ...others].slice(0, KEPT)));
    this.opened(text);
  }

  #draw() {
    const picks = stored().map((text) =>
      h(
        "button",
        { onclick: () => this.onchoose(text), ariaCurrent: text === this.#editing ? "true" : null },
        h("code", "", text.replace(/\s+/g, " ").slice(0, 60)),
      ),
    );
    this.element.hidden = picks.length === 0;
    fill(this.element, h("h2", "label", "Your queries"), h("div", "picks", picks));
  }
}
