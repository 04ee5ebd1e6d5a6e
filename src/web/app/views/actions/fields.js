// The controls of an action's form, made from the schemas of its arguments.

/** @import { ActionField, ActionForm, Values } from "./types" */
import { field, select } from "../../parts/controls.js";
import { h, newId } from "../../parts/dom.js";
import { capitalised, titled } from "../../words.js";

const FILE_HELP = "The path of a file on the server, in a folder that its operator allows.";

/** The label and help of each argument that is pwg's own, and no field of the page. */
const OWN = new Map([
  ["limit", ["Most rows", "50 if empty."]],
  ["page", ["Page of rows", "1 if empty."]],
  ["file", ["File", FILE_HELP]],
  ["start", ["Address of the list", "Only if several lists may hold the record."]],
  ["button", ["Confirming button", "Its name, if the site asks again and offers several."]],
]);

/** The own arguments that few runs need. */
const RARE = ["start", "button"];

/** The kinds of field that are typed in an input of the same type. */
const INPUT_TYPES = ["password", "date", "time", "datetime-local", "month", "week", "tel"];

/**
 * @param {ActionField} field
 * @param {ActionForm} form
 */
export function labelOf({ name, on_page }, { on }) {
  if (on_page) return capitalised(on_page.label.replace(/[\s:*]+$/, "")) || titled(name);
  return name === "on" ? `Which ${on}` : (OWN.get(name)?.[0] ?? titled(name));
}

/** @param {ActionField} field */
function helpOf({ name, schema, on_page }) {
  if (!on_page) return name === "on" ? "Its name, its id or its address." : OWN.get(name)?.[1];
  if (on_page.kind === "file") return FILE_HELP;
  if (schema.items && !schema.items.enum) return "Put commas between several.";
  const { minimum, maximum } = schema;
  const bounds = [
    minimum != null && `at least ${minimum}`,
    maximum != null && `at most ${maximum}`,
  ];
  return capitalised(bounds.filter(Boolean).join(", "));
}

/** @param {ActionField} field */
function controlOf({ schema, required, on_page }) {
  /** @type {(choices: string[]) => [string, string][]} */
  const options = (choices) => choices.map((it) => [it, it]);
  /** @type {[string, string]} */
  const none = ["", required ? "Choose…" : "Leave as it is"];
  if (schema.type === "boolean") return select([none, ["true", "Yes"], ["false", "No"]], "");
  if (schema.enum) return select([none, ...options(schema.enum.filter(Boolean))], "");
  if (schema.items?.enum) {
    return Object.assign(select(options(schema.items.enum), ""), { multiple: true });
  }
  const { kind = "", placeholder = "" } = on_page ?? {};
  const made = kind === "textarea" ? h("textarea", { rows: 3 }) : h("input", {});
  if (INPUT_TYPES.includes(kind)) made.setAttribute("type", kind);
  Object.assign(made, { placeholder, autocomplete: kind === "password" ? "new-password" : "off" });
  // A number stays a text, so that its digits are sent as they were typed.
  if (schema.type === "number") {
    const pattern = "-?(0|[1-9]\\d*)(\\.\\d+)?";
    Object.assign(made, { inputMode: "decimal", pattern, title: "A number, such as 7 or 0.5" });
  }
  if (schema.type === "integer") {
    const title = "A whole number, 1 or more";
    Object.assign(made, { inputMode: "numeric", pattern: "[1-9]\\d{0,8}", title });
  }
  return made;
}

/** @type {Map<string, Values>} What was typed for each action, less passwords. */
const drafts = new Map();

export class Fields {
  /**
   * @param {ActionForm} form
   * @param {string} key Names the form, so that what was typed is there when the user comes back.
   */
  constructor(form, key) {
    this.all = form.fields.map((own) => {
      const [control, label] = [controlOf(own), labelOf(own, form)];
      const isRecord = own.name === "on" && !own.on_page;
      const isSecret = own.on_page?.kind === "password";
      const element = field(label, control, helpOf(own));
      const error = h("p", { className: "field-error", id: newId(), hidden: true });
      control.required = own.required;
      if (own.required) element.classList.add("is-required");
      if (isRecord || control instanceof HTMLTextAreaElement) element.classList.add("is-wide");
      const suggested = new Set(isRecord ? form.records : own.on_page?.options);
      if (suggested.size > 0 && control instanceof HTMLInputElement) {
        const options = [...suggested].map((value) => h("option", { value }));
        const list = element.appendChild(h("datalist", { id: newId() }, options));
        control.setAttribute("list", list.id);
        control.placeholder ||= "Type or choose";
      }
      element.append(error);
      const isRare = !own.on_page && RARE.includes(own.name);
      return { ...own, control, label, element, error, isRare, isSecret };
    });
    this.set(drafts.get(key) ?? {});
    /** @param {boolean} isRare */
    const grid = (isRare) =>
      h(
        "div",
        "fields",
        this.all.filter((it) => it.isRare === isRare).map((it) => it.element),
      );
    const more =
      this.all.some((it) => it.isRare) &&
      h("details", "", h("summary", "", "More options"), grid(true));
    this.element = h("div", "stack", grid(false), more);
    this.element.oninput = () => {
      const values = this.values();
      for (const { name, isSecret } of this.all) if (isSecret) delete values[name];
      drafts.set(key, values);
    };
  }

  /**
   * The values that were given. An empty field is left out, and so left alone on the site.
   * @returns {Values}
   */
  values() {
    const pairs = this.all.map(({ name, control }) => {
      const isList = control instanceof HTMLSelectElement && control.multiple;
      return [name, isList ? [...control.selectedOptions].map((it) => it.value) : control.value];
    });
    return Object.fromEntries(pairs.filter(([, value]) => value.length > 0));
  }

  /** @param {Values} values */
  set(values) {
    for (const { name, control } of this.all.filter((it) => Object.hasOwn(values, it.name))) {
      const given = [values[name]].flat();
      if (!(control instanceof HTMLSelectElement)) control.value = given.join(",");
      else for (const option of control.options) option.selected = given.includes(option.value);
    }
  }

  /** Each given value in words, with its field's label. A password is hidden. */
  summary() {
    const given = this.all.filter(({ control }) => control.value);
    return given.map(({ label, control, isSecret }) => {
      const chosen = control instanceof HTMLSelectElement && [...control.selectedOptions];
      const text = chosen ? chosen.map((it) => it.text).join(", ") : control.value;
      return { label, text: isSecret ? "••••••••" : text };
    });
  }

  /**
   * Shows the site's errors beside their fields, in place of the earlier ones.
   * @param {{ field?: string, message: string }[]} errors
   */
  mark(errors) {
    for (const { on_page, control, error } of this.all) {
      const own = errors.filter(({ field }) => field && field === on_page?.label);
      error.textContent = own.map(({ message }) => message).join(" ");
      error.hidden = own.length === 0;
      control.ariaInvalid = error.hidden ? null : "true";
      control.setAttribute("aria-errormessage", error.id);
    }
  }
}
