// The outline's first part: a flow's name, its inputs and its capabilities.

/** @import { Doc, FlowFormat } from "../../types" */
import { field, select } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { titled } from "../../words.js";
import { argumentField, asText, fromText, namedRows, put } from "./arguments.js";
import { isObject } from "./document.js";
import { CAPABILITIES } from "./wording.js";

const NAMING = [
  { name: "name", type: "text", description: "" },
  { name: "host", type: "text", description: "" },
  { name: "description", type: "text", description: "" },
];

/**
 * @param {Doc} doc
 * @param {FlowFormat} format
 * @param {() => void} changed
 */
function inputs(doc, { input_types }, changed) {
  /** @type {Parameters<typeof namedRows>[0]["controls"]} */
  const controls = (row, write) => {
    const input = isObject(row.value) ? row.value : {};
    const update = () => {
      row.value = Object.assign(input, { type: type.value });
      put(input, "default", fromText(usual.value, type.value));
      put(input, "required", required.checked || undefined);
      write();
    };
    const type = select(
      input_types.map((it) => [it, titled(it)]),
      input.type ?? "string",
      update,
    );
    const usual = h("input", {
      value: asText(input.default),
      placeholder: "Default",
      oninput: update,
    });
    const required = h("input", {
      type: "checkbox",
      checked: input.required === true,
      onchange: update,
    });
    [type.ariaLabel, usual.ariaLabel] = ["Type", "Default"];
    return [type, usual, field("Required", required)];
  };
  const fresh = () => ({ type: "string" });
  return namedRows({
    holder: doc,
    key: "inputs",
    noun: "input",
    named: "Input name",
    fresh,
    controls,
    changed,
  });
}

/**
 * @param {Doc} doc
 * @param {FlowFormat} format
 * @param {() => void} changed
 */
function capabilities(doc, format, changed) {
  const declared = isObject(doc.capabilities) ? doc.capabilities : {};
  return Object.entries(format.capabilities).map(([name, usual]) => {
    const box = h("input", { type: "checkbox", checked: declared[name] ?? usual });
    box.onchange = () => {
      put(declared, name, box.checked === usual ? undefined : box.checked);
      put(doc, "capabilities", declared);
      changed();
    };
    return field(CAPABILITIES[name] ?? titled(name), box);
  });
}

/**
 * @param {Doc} doc
 * @param {FlowFormat} format
 * @param {() => void} changed
 */
export function about(doc, format, changed) {
  const help = h("p", "help", "Values to ask for at each run. A step uses one as ${name}.");
  return h(
    "div",
    "card pad stack",
    h(
      "div",
      "fields",
      NAMING.map((argument) => argumentField(doc, argument, changed)),
    ),
    h("fieldset", "", h("legend", "", "Inputs"), help, inputs(doc, format, changed)),
    h(
      "fieldset",
      "",
      h("legend", "", "This flow may"),
      h("div", "toolbar", capabilities(doc, format, changed)),
    ),
  );
}
