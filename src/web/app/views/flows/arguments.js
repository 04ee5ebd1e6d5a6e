// Form fields generated from the op schema. Each edits its part of the flow document in place.

/** @import { Argument, Doc } from "../../types" */
import { button, field, iconButton, select } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { isObject, parseExactly } from "./document.js";
import { choiceName, labelOf, reworded } from "./wording.js";

/** @param {unknown} value */
export function asText(value) {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

/**
 * A one-line summary of a step's arguments.
 * @param {Doc} step
 * @returns {string}
 */
export function gist(step) {
  const given = Object.entries(step).filter(
    ([key, value]) => key !== "op" && !Array.isArray(value),
  );
  return given
    .map(([key, value], at) => {
      if (key === "set" && isObject(value)) return Object.keys(value).join(", ");
      if (isObject(value)) return gist(value);
      const label = labelOf(key).toLowerCase();
      if (value === true) return label;
      if (key === "dedupe") return `${label} ${choiceName(String(value)).toLowerCase()}`;
      return at === 0 && typeof value === "string" ? value : `${label} ${asText(value)}`;
    })
    .filter(Boolean)
    .join(" · ");
}

/**
 * The value of a typed text. It stays a text, unless `type` is one that JSON has a value for and
 * the text is such a value.
 * @param {string} text
 * @param {string} type
 */
export function fromText(text, type) {
  if (!["count", "switch", "number", "integer", "boolean", "json"].includes(type)) return text;
  try {
    return parseExactly(text);
  } catch {
    return text;
  }
}

/**
 * Sets a key, or deletes it if the value is empty.
 * @param {Doc} holder
 * @param {string} key
 * @param {unknown} value
 */
export function put(holder, key, value) {
  const isEmpty =
    value === undefined || value === "" || (isObject(value) && Object.keys(value).length === 0);
  if (isEmpty) delete holder[key];
  else holder[key] = value;
}

/**
 * An editor for an object with user-defined keys, with one row per entry.
 * @param {object} options
 * @param {Doc} options.holder
 * @param {string} options.key The property of `holder` that contains the object.
 * @param {string} options.noun The word for a row in the Add and Remove buttons.
 * @param {string} options.named The label of the input for a row's key.
 * @param {() => unknown} options.fresh The value of a new row.
 * @param {(row: { value: any }, changed: () => void) => HTMLElement[]} options.controls
 * @param {() => void} options.changed
 */
export function namedRows({ holder, key, noun, named, fresh, controls, changed }) {
  const given = isObject(holder[key]) ? holder[key] : {};
  const rows = new Set(Object.entries(given).map(([name, value]) => ({ name, value })));
  const write = () => {
    const entries = [...rows].filter(({ name }) => name).map(({ name, value }) => [name, value]);
    put(holder, key, Object.fromEntries(entries));
    changed();
  };
  /** @param {{ name: string, value: any }} row */
  const draw = (row) => {
    const name = h("input", { value: row.name, ariaLabel: named, placeholder: named });
    name.oninput = () => {
      row.name = name.value;
      write();
    };
    const remover = iconButton(`Remove this ${noun}`, "close", () => {
      rows.delete(row);
      line.remove();
      adder.focus();
      write();
    });
    const line = h("div", "row", name, controls(row, write), remover);
    return line;
  };
  const adder = button(
    `Add ${noun}`,
    "add",
    () => {
      const row = { name: "", value: fresh() };
      const line = draw(row);
      rows.add(row);
      adder.before(line);
      line.querySelector("input")?.focus();
    },
    "quiet",
  );
  return h("div", "rows", [...rows].map(draw), adder);
}

/**
 * @param {Doc} holder
 * @param {Argument} argument
 * @param {() => void} changed
 */
function pairs(holder, { name: key }, changed) {
  /** @type {Parameters<typeof namedRows>[0]["controls"]} */
  const controls = (row, write) => {
    const input = h("input", {
      value: asText(row.value),
      ariaLabel: "Value",
      placeholder: "Value",
    });
    input.oninput = () => {
      row.value = input.value;
      write();
    };
    return [input];
  };
  return namedRows({
    holder,
    key,
    noun: "field",
    named: "Label",
    fresh: () => "",
    controls,
    changed,
  });
}

/**
 * @param {Doc} holder
 * @param {Argument} argument
 * @param {() => void} changed
 */
function control(holder, { name, type, default: usual, enum: choices }, changed) {
  const value = holder[name];
  /** @param {unknown} value */
  const set = (value) => {
    put(holder, name, value);
    changed();
  };
  if (type === "switch" && typeof value !== "string") {
    const box = h("input", { type: "checkbox", checked: Boolean(value ?? usual) });
    box.onchange = () => set(box.checked === Boolean(usual) ? undefined : box.checked);
    return box;
  }
  if (choices?.length && (value === undefined || choices.includes(value))) {
    const none = usual == null ? "Any" : `Default (${choiceName(String(usual))})`;
    return select(
      ["", ...choices].map((it) => [it, it ? choiceName(it) : none]),
      value ?? "",
      set,
    );
  }
  const input = h("input", {
    value: asText(value),
    placeholder: asText(usual ?? undefined),
    spellcheck: false,
  });
  // A list or an object that was written in the JSON is edited as JSON here too.
  const isStructure = typeof value === "object" && value !== null;
  input.oninput = () => set(fromText(input.value, isStructure ? "json" : type));
  return input;
}

/**
 * @param {Doc} holder
 * @param {Argument} argument
 * @param {() => void} changed
 * @returns {HTMLElement}
 */
export function argumentField(holder, argument, changed) {
  const { name, type, required, fields } = argument;
  const [title, description] = [labelOf(name), reworded(argument.description)];
  /** @param {HTMLElement} content */
  const group = (content) =>
    h("fieldset", "", h("legend", "", title), h("p", "help", description), content);
  if (type === "map") return group(pairs(holder, argument, changed));
  if (type === "object") {
    const inner = isObject(holder[name]) ? holder[name] : {};
    const innerChanged = () => {
      holder[name] = inner;
      changed();
    };
    return group(
      h(
        "div",
        "fields",
        (fields ?? []).map((it) => argumentField(inner, it, innerChanged)),
      ),
    );
  }
  return field(
    required ? `${title} (required)` : title,
    control(holder, argument, changed),
    description,
  );
}
