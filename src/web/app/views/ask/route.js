// Renders a route's steps and its form.

/** @import { Field, Form } from "../../types" */
import { siteLink } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { badge } from "../../parts/messages.js";
import { capitalised } from "../../words.js";

const MOST_OPTIONS = 6;

/** @type {Record<string, string | undefined>} */
const KINDS = {
  select: "Choice",
  dropdown: "Choice",
  radiogroup: "Choice",
  radio: "Choice",
  textarea: "Long text",
  toggle: "Switch",
  tel: "Phone",
  url: "Web address",
  "datetime-local": "Date and time",
};

/**
 * A step, with the control's name in bold, or its URL as a link.
 * @param {string} step
 */
export function sentence(step) {
  const [, before, url] = /^([^“]* )(https?:\/\/\S+)$/.exec(step) ?? [];
  if (url) return [before, siteLink(url)];
  const [, verb, name, rest] = /^(.*?)“(.*?)”(.*)$/s.exec(step) ?? [];
  return name ? [verb, h("strong", { dir: "auto" }, name), rest] : [step];
}

/** @param {string} step */
export function controlName(step) {
  return /“(.*?)”/s.exec(step)?.[1];
}

/** @param {string[]} steps */
export function stepList(steps) {
  return h(
    "ol",
    "steps",
    steps.map((step) => h("li", "", h("span", "", sentence(step)))),
  );
}

/** @param {Field} field */
export function fieldName({ label, placeholder, name }) {
  return label || placeholder || name || "No label";
}

/** @param {Field} field */
function fieldKind({ type }) {
  return KINDS[type] ?? capitalised(type);
}

/**
 * A field's options or accepted file types, or "" if it declares neither.
 * @param {Field} field
 */
export function fieldValues({ options, accept }) {
  const named = options?.filter((option) => /[\p{L}\p{N}]/u.test(option)) ?? [];
  const more = named.length - MOST_OPTIONS;
  return (
    named.slice(0, MOST_OPTIONS).join(", ") + (more > 0 ? ` and ${more} more` : "") || accept || ""
  );
}

/** @param {Form} form */
export function formTable({ fields }) {
  const heads = ["Field", "Type", "Takes"].map((name) => h("th", { scope: "col" }, name));
  const rows = fields.map((field) => {
    const name = h(
      "th",
      { scope: "row" },
      fieldName(field),
      " ",
      field.required && badge("Required", "info"),
    );
    return h("tr", "", name, h("td", "", fieldKind(field)), h("td", "muted", fieldValues(field)));
  });
  return h(
    "table",
    { ariaLabel: "Fields" },
    h("thead", "", h("tr", "", heads)),
    h("tbody", "", rows),
  );
}
