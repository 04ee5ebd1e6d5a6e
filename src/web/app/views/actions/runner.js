// One action: its form, the buttons that run it, and the result.

/** @import { Ending, Work } from "../../parts/work.js" */
/** @import { Page } from "../../types" */
/** @import { ActionForm, Mode, Values } from "./types" */
import { attend, sitePath } from "../../api.js";
import { button, command } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { badge, notice } from "../../parts/messages.js";
import { workAt } from "../../parts/work.js";
import { linkTo } from "../../place.js";
import { capitalised } from "../../words.js";
import { Fields } from "./fields.js";
import { resultView } from "./result.js";
import { confirmSend, startSend } from "./sending.js";
import { judge, judgeSend } from "./verdict.js";

/**
 * What the operator must do before the action can be carried out, if anything.
 * @param {ActionForm} form
 * @param {Page} page
 */
function missingPermission({ writes }, { setting }) {
  const mayRun = setting.groups.includes("act");
  if (mayRun && (setting.writes || !writes)) return null;
  const what = mayRun ? "send anything to a site" : "run actions, so only a dry run works";
  return notice(
    "info",
    h("p", "", `This server may not ${what}. Its operator can start it again with:`),
    command(`pwg serve --enable-flows${writes ? " --allow-writes" : ""}`),
  );
}

export class Runner {
  #output = h("section", { className: "stack action-output", ariaLabel: "Result", tabIndex: -1 });
  #buttons = h("fieldset", "toolbar");

  /**
   * @param {ActionForm} form
   * @param {Page} page Its signal fires when another action is chosen.
   */
  constructor(form, page) {
    const { site, setting } = page;
    this.form = form;
    this.page = page;
    this.link = linkTo("actions", { host: site.host, action: form.id });
    this.path = sitePath(site.host, "actions", form.id);
    this.fields = new Fields(form, this.link);

    const mayRun = setting.groups.includes("act");
    // Enter in a field uses the form's one submit button, which never writes.
    const usual = form.writes || !mayRun ? "dry_run" : "run";
    /** @type {(mode: Mode, text: string, glyph: string | null, look?: "primary") => HTMLButtonElement} */
    const starter = (mode, text, glyph, look) => {
      const made = button(text, glyph, mode === usual ? null : () => this.#start(mode), look);
      made.disabled = mode !== "dry_run" && !(mayRun && (mode === "run" || setting.writes));
      return made;
    };
    const hasInputs = form.labels.length > 0;
    fill(
      this.#buttons,
      starter("dry_run", "Dry run", null),
      form.writes
        ? [
            starter("run", hasInputs ? "Fill without sending" : "Try without sending", null),
            starter("send", "Send…", "play", "primary"),
          ]
        : starter("run", "Run", "play", "primary"),
    );
    const facts = [badge(capitalised(form.kind), "info"), form.writes && badge("Writes", "warn")];
    const help =
      form.writes && hasInputs && "A field that you leave empty stays as the site has it.";
    this.card = h(
      "form",
      "card pad stack action-form",
      h("header", "toolbar", h("h2", { dir: "auto", tabIndex: -1 }, form.name), facts),
      h("p", "muted", h("code", "", form.url)),
      help && h("p", "help", help),
      this.fields.element,
      missingPermission(form, page),
      this.#buttons,
    );
    this.card.onsubmit = (event) => {
      event.preventDefault();
      this.#start(usual);
    };
    this.element = h("div", "stack", this.card, this.#output);
    const earlier = workAt(this.link);
    if (earlier) this.#follow(earlier);
  }

  /** @param {Mode} mode */
  #start(mode) {
    if (this.#buttons.disabled || !this.card.reportValidity()) return;
    const args = { mode, values: this.fields.values() };
    if (mode !== "send") return this.#try(args);
    const earlier = workAt(this.link);
    const isRepeat =
      JSON.stringify(earlier?.order.args) === JSON.stringify(args) &&
      judgeSend(earlier?.ending ?? {}).tone !== "bad";
    confirmSend(this.form, this.fields.summary(), isRepeat, this.page, () => {
      const { link, path, form } = this;
      this.#follow(startSend({ link, path, args, name: form.name, judge: judgeSend }));
      this.#output.focus();
    });
  }

  /**
   * Runs without writing. Leaving stops it.
   * @param {{ mode: Mode, values: Values }} args
   */
  async #try(args) {
    const stopper = new AbortController();
    const stop = button("Stop", "stop", () => stopper.abort());
    if (args.mode === "dry_run") this.#wait("Listing the steps…", null);
    else this.#wait("Working in a browser…", stop);
    this.#output.focus();
    const signal = AbortSignal.any([this.page.signal, stopper.signal]);
    const ending = await attend(this.path, args, () => {}, signal).then(
      (result) => ({ result }),
      (error) => ({ error }),
    );
    this.#show(ending, args.mode);
  }

  /**
   * Shows a send. It has no Stop, since stopping a write halfway leaves its outcome unknown.
   * @param {Work} work
   */
  #follow(work) {
    work.watch(() => this.#show(work.ending ?? {}, "send"), this.page.signal);
    if (!work.ending)
      return this.#wait("Sending… You will be told how it ends, in any view.", null);
    this.#draw(work.ending, "send");
    this.#output.prepend(h("h3", "label", "Your last send"));
  }

  /**
   * @param {string} text
   * @param {HTMLElement | null} stop
   */
  #wait(text, stop) {
    this.#buttons.disabled = true;
    this.fields.mark([]);
    const bar = h("div", "toolbar", h("p", { role: "status" }, text), h("div", "actions", stop));
    fill(this.#output, h("div", "card pad stack tight", bar, h("progress", { ariaLabel: text })));
  }

  /**
   * @param {Ending} ending
   * @param {Mode} mode
   */
  #show(ending, mode) {
    const hadFocus = this.#output.contains(document.activeElement);
    this.#draw(ending, mode);
    if (!hadFocus) return;
    this.#output.focus({ preventScroll: true });
    this.#output.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Ending} ending
   * @param {Mode} mode
   */
  #draw(ending, mode) {
    /** @param {number} page */
    const turn = (page) => {
      this.fields.set({ page: String(page) });
      this.#start("run");
    };
    const { form, page } = this;
    this.#buttons.disabled = false;
    this.fields.mark(ending.result?.validation_errors ?? []);
    fill(this.#output, resultView(ending, judge(ending, mode, form), form, page, turn));
    this.#output.firstElementChild?.setAttribute("role", "alert");
  }
}
