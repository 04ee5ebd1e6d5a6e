// An open chat: its turns, and sending a message to it.

/** @import { Page } from "../../types" */
/** @import { Chat, Commands, Listing, Turn } from "./types" */
import { attend, get, post, sitePath, wasAborted } from "../../api.js";
import { fill, h } from "../../parts/dom.js";
import { failed, toast } from "../../parts/messages.js";
import { remember } from "../../place.js";
import { Composer } from "./composer.js";
import { TurnView } from "./turn.js";

/** How often a reply that another tab is writing is looked at. */
const POLL_MS = 1000;

/**
 * @param {Page} page
 * @param {string} [id]
 */
export function chatPath({ site }, id) {
  return id ? sitePath(site.host, "chats", id) : sitePath(site.host, "chats");
}

/**
 * @typedef {object} Options
 * @property {string} placeholder
 * @property {(document: string) => void} useDraft
 * @property {() => string} [readFlow] Gives the editor's text, in a chat that drafts into it.
 * @property {() => void} [onStored] Called once a question has been stored.
 * @property {(turn: Turn, flow: string | undefined) => void} [onReplied]
 */

export class Conversation {
  /** @type {AbortController | null} */
  #running = null;
  #trouble = h("div", "stack");
  #log = h("ol", { className: "turns", ariaLabel: "Messages" });

  /**
   * @param {Chat | null} chat Null for a new chat, which is stored with its first message.
   * @param {Listing} listing
   * @param {Page} page
   * @param {Options} options
   */
  constructor(chat, { model }, page, options) {
    this.id = chat?.id;
    this.page = page;
    this.options = options;
    /** @type {Commands} */
    this.commands = {
      isDrafting: Boolean(options.readFlow),
      ask: (text, action) =>
        this.#running ? toast("Wait for the reply, or stop it") : this.#send(text, action),
      useDraft: options.useDraft,
    };
    this.composer = new Composer(
      page.setting.has_token ? model : null,
      options.placeholder,
      (text) => this.#send(text),
      () => this.#running?.abort(),
    );
    this.element = h("div", "stack conversation", this.#log, this.#trouble, this.composer.element);
    const views = (chat?.turns ?? []).map((turn) =>
      this.#append(turn, Boolean(turn.snapshot) && turn.snapshot !== chat?.snapshot),
    );
    const last = views.at(-1);
    if (last?.turn.ending === "running") this.#await(last);
  }

  /** Scrolls to the last question, and gives the position. */
  reveal() {
    const scroller = this.#scroller();
    const top = this.#log.lastElementChild?.getBoundingClientRect().top;
    if (top !== undefined) scroller.scrollTop += top - scroller.getBoundingClientRect().top - 12;
    return scroller.scrollTop;
  }

  #scroller() {
    return (!this.commands.isDrafting && this.element.closest("main")) || this.#log;
  }

  /**
   * @param {Turn} turn
   * @param {boolean} isStale
   */
  #append(turn, isStale) {
    const view = new TurnView(
      turn,
      { index: this.#log.children.length, isStale },
      this.page,
      this.commands,
    );
    this.#log.append(view.element);
    return view;
  }

  /**
   * Shows a reply that is being written for another tab, once it has ended.
   * @param {TurnView} view
   */
  async #await(view) {
    this.composer.status.textContent = "A reply is being written in another tab…";
    try {
      while (view.turn.ending === "running") {
        await new Promise((resume) => setTimeout(resume, POLL_MS));
        view.update((await get(chatPath(this.page, this.id), this.page.signal)).turns[view.index]);
      }
    } catch (error) {
      if (!wasAborted(error)) fill(this.#trouble, failed(error));
    }
    if (!this.#running) this.composer.status.textContent = "";
  }

  /**
   * @param {string} text
   * @param {string} [action] The id of the action that was picked as a flow's next step.
   */
  async #send(text, action) {
    const { page, composer, options } = this;
    const [model, flow] = [action ? null : composer.model, options.readFlow?.()];
    /** @type {Turn} */
    const begun = { question: text, model: model?.name ?? null, parts: [], ending: "running" };
    this.#running = new AbortController();
    const signal = AbortSignal.any([page.signal, this.#running.signal]);
    const view = this.#append(begun, false);
    fill(this.#trouble);
    composer.setBusy(true);
    let [isStored, position, outcome] = [false, this.reveal(), ""];
    /** @param {() => void} change It is kept in view, unless the user has scrolled away. */
    const follow = (change) => {
      const isFollowing = Math.abs(this.#scroller().scrollTop - position) < 2;
      change();
      if (isFollowing) position = this.reveal();
    };
    /** @type {Parameters<typeof attend>[2]} */
    const onProgress = (detail, message) => {
      if (!isStored) options.onStored?.();
      isStored = true;
      if (detail) follow(() => view.setPart(detail.at, detail.part));
      composer.status.textContent = message || "Working…";
    };
    try {
      this.id ??= (await post(chatPath(page), {}, signal)).id;
      remember({ chat: this.id });
      const message = { text, flow, action, disclosure: model?.disclosure };
      /** @type {Turn} */
      const turn = await attend(`${chatPath(page, this.id)}/messages`, message, onProgress, signal);
      follow(() => view.update(turn));
      outcome = turn.ending === "complete" ? "Replied." : "";
      options.onReplied?.(turn, flow);
    } catch (error) {
      if (!isStored) {
        view.element.remove();
        composer.restore(text);
        if (!wasAborted(error)) fill(this.#trouble, failed(error));
      } else if (wasAborted(error)) {
        view.update({ ...begun, ending: "stopped" });
      } else {
        const failure = { error: error instanceof Error ? error.message : String(error) };
        view.update({ ...begun, ending: "cut", failure });
      }
    }
    this.#running = null;
    composer.setBusy(false);
    fill(composer.status, h("span", "unseen", outcome));
  }
}
