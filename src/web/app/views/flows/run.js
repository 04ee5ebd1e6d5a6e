// Running the flow that is being edited: its inputs, the run's permissions, and its log.

/** @import { Doc, Page } from "../../types" */
import { attend, wasAborted } from "../../api.js";
import { button, field, select } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { failed, prose } from "../../parts/messages.js";
import { asText } from "./arguments.js";
import { Log } from "./log.js";

const WRITES = { allow_submit: "Allow submitting", allow_upload: "Allow uploading" };

export class RunPanel {
  /** @type {{ doc: Doc, host?: string } | null} The flow, while it is known to be valid. */
  #source = null;
  /** @type {AbortController | null} */
  #running = null;
  /** @type {Map<string, string>} What the user has given for each input. */
  #values = new Map();
  #shownInputs = "";
  #inputs = h("div", "fields");
  #output = h("div", "stack");
  #dry = h("input", { type: "checkbox", checked: true, onchange: () => this.#refresh() });
  #start = button("Dry run", "play", null, "primary");
  #stop = button("Stop", "stop", () => this.#running?.abort());
  #switches = Object.entries(WRITES).map(([name, title]) => {
    const [box, why] = [h("input", { type: "checkbox" }), h("span", "")];
    return { name, box, why, element: field(title, box, why) };
  });

  /**
   * @param {Page} page
   * @param {(path: string | undefined) => void} onstep
   */
  constructor(page, onstep) {
    this.page = page;
    this.onstep = onstep;
    this.#dry.disabled = !page.setting.groups.includes("act");
    const help = this.#dry.disabled
      ? "Real runs need `pwg serve --enable-flows`."
      : "Opens no browser.";
    const switches = h(
      "div",
      "switches",
      field("Dry run", this.#dry, prose(help)),
      this.#switches.map((it) => it.element),
    );
    const form = h(
      "form",
      "card pad stack",
      this.#inputs,
      switches,
      h("div", "toolbar", this.#start, this.#stop),
      this.#output,
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#run();
    };
    this.element = h("section", "stack", h("h2", "label", "Run"), form);
    this.#refresh();
  }

  /** Disables running until the edited flow has been validated. */
  wait() {
    this.#source = null;
    this.#start.disabled = true;
  }

  /** @param {{ doc: Doc, host?: string } | null} source Null if the flow is not valid. */
  update(source) {
    this.#source = source;
    const inputs = source?.doc.inputs ?? {};
    if (source && JSON.stringify(inputs) !== this.#shownInputs) {
      this.#shownInputs = JSON.stringify(inputs);
      fill(
        this.#inputs,
        Object.entries(inputs).map(([name, input]) => this.#input(name, input ?? {})),
      );
    }
    this.#refresh();
  }

  /**
   * @param {string} name
   * @param {Doc} input
   */
  #input(name, { type, required, default: usual, description, enum: given }) {
    const [value, placeholder] = [this.#values.get(name) ?? "", asText(usual ?? undefined)];
    /** @type {string[] | undefined} */
    const choices = type === "boolean" ? ["true", "false"] : given?.map(asText);
    const control = choices
      ? select(
          ["", ...choices].map((it) => [it, it || (placeholder && `Default (${placeholder})`)]),
          value,
        )
      : h("input", { value, placeholder });
    control.required = Boolean(required) && usual == null;
    control.oninput = () => this.#values.set(name, control.value);
    const help =
      description ?? (type === "file" && prose("A file in a folder that `--allow-dir` names."));
    return field(name, control, help);
  }

  #refresh() {
    const isBusy = this.#running !== null;
    this.#start.disabled = isBusy || !this.#source;
    this.#start.lastChild?.replaceWith(this.#dry.checked ? "Dry run" : "Run");
    this.#stop.hidden = !isBusy;
    for (const { name, box, why } of this.#switches) {
      const isDeclared = this.#source?.doc.capabilities?.[name] === true;
      box.disabled = !(isDeclared && this.page.setting.writes);
      box.checked &&= !box.disabled;
      const reason = isDeclared
        ? "Needs `pwg serve --allow-writes`."
        : "The flow does not declare it.";
      fill(why, prose(box.disabled ? reason : "This changes the site."));
    }
  }

  async #run() {
    if (!this.#source || this.#running) return;
    const declared = this.#source.doc.inputs ?? {};
    const args = {
      ...this.#source,
      ...Object.fromEntries(this.#switches.map(({ name, box }) => [name, box.checked])),
      inputs: Object.fromEntries(
        [...this.#values].filter(([name, text]) => text && name in declared),
      ),
      dry_run: this.#dry.checked,
    };
    const log = new Log();
    this.#running = new AbortController();
    const signal = AbortSignal.any([this.page.signal, this.#running.signal]);
    this.#refresh();
    this.#stop.focus();
    fill(this.#output, log.element);
    this.#output.scrollIntoView({ block: "nearest" });
    try {
      const run = await attend(
        "/app/run",
        args,
        (event) => {
          log.add(event);
          this.onstep(event.step);
        },
        signal,
      );
      log.finish(run);
    } catch (error) {
      log.cut(wasAborted(error) ? "Stopped" : "Failed");
      if (!wasAborted(error)) this.#output.append(failed(error));
    }
    const hadFocus = document.activeElement === this.#stop;
    this.#running = null;
    this.onstep(undefined);
    this.#refresh();
    if (hadFocus) this.#start.focus();
  }
}
