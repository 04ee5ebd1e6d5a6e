// Form fields generated from the op schema. Each edits its part of the flow document in place.

/** @import { Argument, Doc } from "../../types" */
import { button, field, iconButton, select } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { titled } from "../../words.js";

/** @type {Record<string, string | undefined>} */
const NAMES = {
  url: "URL",
  href: "URL",
  ms: "Milliseconds",
  timeout_ms: "Timeout",
  var: "Variable",
};

/**
 * @param {unknown} value
 * @returns {value is Doc}
 */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** @param {unknown} value */
export function asText(value) {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

/**
 * Parses typed text as JSON, such as a number. Returns the text unchanged if `type` is a string
 * type or the text is not valid JSON.
 * @param {string} text
 * @param {string} type
 */
export function fromText(text, type) {
  if (["text", "regex", "file", "name", "string"].includes(type)) return text;
  try {
    return JSON.parse(text);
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
    const none = usual == null ? "Any" : `Default (${usual})`;
    return select(
      [["", none], ...choices.map((it) => /** @type {[string, string]} */ ([it, it]))],
      value ?? "",
      set,
    );
  }
  const input = h("input", {
    value: asText(value),
    placeholder: asText(usual ?? undefined),
    spellcheck: false,
  });
  input.oninput = () => set(fromText(input.value, type));
  return input;
}

/**
 * @param {Doc} holder
 * @param {Argument} argument
 * @param {() => void} changed
 * @returns {HTMLElement}
 */
export function argumentField(holder, argument, changed) {
  const { name, type, description, required, fields } = argument;
  const title = NAMES[name] ?? titled(name);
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
