// Running the flow that is being edited: its inputs, the run's permissions, and its log.

/** @import { Doc, Page } from "../../types" */
/** @import { Draft } from "./draft.js" */
import { button, field, select } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { prose, toast } from "../../parts/messages.js";
import { asText } from "./arguments.js";
import { drafts } from "./draft.js";
import { FlowRun } from "./running.js";
import { CAPABILITIES, PERMISSIONS } from "./wording.js";

/** Each run holds one of the six connections that a browser opens to a server. */
const MOST_RUNS = 3;

export class RunPanel {
  /** @type {{ doc: Doc, host?: string } | null} The flow, while it is known to be valid. */
  #source = null;
  #shownInputs = "";
  #inputs = h("div", "fields");
  #output = h("div", "stack");
  #dry = h("input", { type: "checkbox", onchange: () => this.#refresh() });
  #start = button("Dry run", "play", null, "primary");
  #stop = button("Stop", "stop", () => this.#halt());
  #switches = Object.entries(PERMISSIONS).map(([name, title]) => {
    const [box, why] = [h("input", { type: "checkbox" }), h("span", "")];
    return { name, box, why, element: field(title, box, why) };
  });

  /**
   * @param {Draft} draft
   * @param {Page} page
   * @param {(path: string | undefined) => void} onstep
   */
  constructor(draft, page, onstep) {
    this.draft = draft;
    this.page = page;
    this.onstep = onstep;
    this.#dry.disabled = !page.setting.groups.includes("act");
    this.#dry.checked = draft.choices.isDry;
    const profile = page.profile && h("span", "muted", `As the profile ${page.profile}`);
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
      h("div", "toolbar", this.#start, this.#stop, profile),
      this.#output,
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#run();
    };
    this.element = h("section", "stack", h("h2", "label", "Run"), form);
    this.#follow();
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
    const values = this.draft.choices.inputs;
    const [value, placeholder] = [values.get(name) ?? "", asText(usual ?? undefined)];
    /** @type {string[] | undefined} */
    const choices = type === "boolean" ? ["true", "false"] : given?.map(asText);
    const control = choices
      ? select(
          ["", ...choices].map((it) => [it, it || (placeholder && `Default (${placeholder})`)]),
          value,
        )
      : h("input", { value, placeholder });
    control.required = Boolean(required) && usual == null;
    control.oninput = () => values.set(name, control.value);
    const help =
      description ?? (type === "file" && "A file's path, in a folder that the server allows.");
    return field(name, control, help);
  }

  #refresh() {
    const isBusy = this.draft.run?.isGoing === true;
    this.draft.choices.isDry = this.#dry.checked;
    this.#start.disabled = isBusy || !this.#source;
    this.#start.lastChild?.replaceWith(this.#dry.checked ? "Dry run" : "Run");
    this.#stop.hidden = !isBusy;
    for (const { name, box, why } of this.#switches) {
      const isDeclared = this.#source?.doc.capabilities?.[name] === true;
      box.disabled = !(isDeclared && this.page.setting.writes);
      box.checked &&= !box.disabled;
      const reason = isDeclared
        ? "Needs `pwg serve --allow-writes`."
        : `Tick “${CAPABILITIES[name]}” first.`;
      fill(why, this.#source && prose(box.disabled ? reason : "This changes the site."));
    }
  }

  /** Shows the flow's last run, which may have begun before this panel was made. */
  #follow() {
    const [{ run }, { signal }] = [this.draft, this.page];
    fill(this.#output, run?.log.element);
    run?.watch(signal);
    run?.addEventListener("change", () => this.onstep(run.step), { signal });
    run?.addEventListener("end", () => this.#refresh(), { signal });
    this.#refresh();
  }

  #halt() {
    this.draft.run?.log.focus();
    this.draft.run?.stop();
  }

  #run() {
    const { draft, page } = this;
    if (!this.#source || draft.run?.isGoing) return;
    if ([...drafts.values()].filter(({ run }) => run?.isGoing).length >= MOST_RUNS) {
      return toast(`${MOST_RUNS} flows are running. Wait for one to end.`);
    }
    const declared = this.#source.doc.inputs ?? {};
    const args = {
      ...this.#source,
      ...Object.fromEntries(this.#switches.map(({ name, box }) => [name, box.checked])),
      inputs: Object.fromEntries(
        [...draft.choices.inputs].filter(([name, text]) => text && name in declared),
      ),
      dry_run: this.#dry.checked,
      profile: page.profile,
    };
    // Permission to write is for one run, so that no stray key or click sends a form again.
    if (!args.dry_run) this.#switches.forEach(({ box }) => (box.checked = false));
    draft.run = new FlowRun(draft, args);
    this.#follow();
    draft.run.log.focus();
    this.#output.scrollIntoView({ block: "nearest" });
  }
}
