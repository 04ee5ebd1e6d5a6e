// The message box, with the choice of who answers and a line that says what is sent where.

/** @import { Listing } from "./types" */
import { button, field } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { capitalised } from "../../words.js";

const GRAPH_ONLY = "pwg-chat-graph-only";

export class Composer {
  #input = h("textarea", { ariaLabel: "Message", rows: 2, dir: "auto" });
  #usesModel = h("input", { type: "checkbox" });
  #send = button("Send", null, null, "primary");
  #stop;
  #model;

  /**
   * @param {Listing["model"]} model The model, if there is one that this user may ask.
   * @param {string} placeholder
   * @param {(text: string) => void} onsend
   * @param {() => void} onstop
   */
  constructor(model, placeholder, onsend, onstop) {
    this.#model = model;
    this.#stop = button("Stop", "stop", onstop);
    this.#stop.hidden = true;
    this.#input.placeholder = placeholder;
    this.#input.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.element.requestSubmit();
    };
    const sent = h("p", "help disclosure");
    const disclose = () => {
      sent.textContent = this.model
        ? `${capitalised(this.model.disclosure)}.`
        : "Answers come from the crawl's graph, with no model. Nothing leaves the server.";
    };
    this.#usesModel.checked = !localStorage.getItem(GRAPH_ONLY);
    this.#usesModel.onchange = () => {
      localStorage.setItem(GRAPH_ONLY, this.#usesModel.checked ? "" : "yes");
      disclose();
    };
    disclose();
    this.status = h("span", { className: "help", role: "status" });
    const bar = h(
      "div",
      "toolbar",
      model && field(`Ask ${model.name}`, this.#usesModel),
      this.status,
      h("div", "actions", this.#stop, this.#send),
    );
    this.element = h("form", "stack tight composer", this.#input, bar, sent);
    this.element.onsubmit = (event) => {
      event.preventDefault();
      const text = this.#input.value.trim();
      if (!text || this.#send.hidden) return;
      this.#input.value = "";
      onsend(text);
    };
  }

  /** The model that is to be asked, if any. */
  get model() {
    return this.#usesModel.checked ? this.#model : null;
  }

  /** @param {boolean} isBusy */
  setBusy(isBusy) {
    const hadFocus = [this.#send, this.#stop].some((own) => own === document.activeElement);
    [this.#send.hidden, this.#stop.hidden] = [isBusy, !isBusy];
    if (hadFocus) this.focus();
  }

  /**
   * Puts back a message that was not sent.
   * @param {string} text
   */
  restore(text) {
    this.#input.value = [text, this.#input.value].filter(Boolean).join("\n");
  }

  focus() {
    this.#input.focus({ preventScroll: true });
  }
}
