// An answer as a help article, to paste or to save.

/** @import { Answer } from "../../types" */
import { copy } from "../../parts/controls.js";
import { h, saveFile } from "../../parts/dom.js";
import { fieldName, fieldValues, sentence } from "./route.js";

const STYLE =
  "body{font:16px/1.5 system-ui;max-width:52rem;margin:2rem auto;padding:0 1rem}" +
  "img{display:block;max-width:100%;margin:.5rem 0 1.5rem;border:1px solid #ccc;border-radius:6px}";

/**
 * The guide's steps, each with its sub-items (the form's fields).
 * @param {Answer} answer
 * @returns {{ text: string, items: string[] }[]}
 */
function outline({ steps, form }) {
  const all = steps.map((text) => ({ text, items: /** @type {string[]} */ ([]) }));
  if (!form || form.fields.length === 0) return all;
  const items = form.fields.map((field) => {
    const values = fieldValues(field);
    return fieldName(field) + (field.required ? " (required)" : "") + (values && `: ${values}`);
  });
  const last = form.submitButtons
    .slice(0, 1)
    .map((name) => ({ text: `Click “${name}”`, items: [] }));
  return [...all, { text: "Fill in the form:", items }, ...last];
}

/**
 * @param {string} title
 * @param {Answer} answer
 * @param {(string | undefined)[]} pictures Data URLs, by step.
 */
function markup(title, answer, pictures) {
  const steps = outline(answer).map(({ text, items }, at) => {
    const list =
      items.length > 0 &&
      h(
        "ul",
        "",
        items.map((item) => h("li", "", item)),
      );
    return h(
      "li",
      "",
      sentence(text),
      list,
      pictures[at] && h("img", { src: pictures[at], alt: text }),
    );
  });
  return h("article", "", h("h2", "", title), h("ol", "", steps)).outerHTML;
}

/**
 * Copies the guide as formatted text, and as Markdown for editors that take only plain text.
 * @param {string} title
 * @param {Answer} answer
 */
export function copyGuide(title, answer) {
  /** @param {string} text */
  const plain = (text) => text.replace(/\s+/g, " ").replace(/[\\`*_[\]<&]/g, "\\$&");
  const lines = outline(answer).flatMap(({ text, items }, at) => [
    `${at + 1}. ${at === 0 ? text : plain(text).replace(/“(.+?)”/, "**$1**")}`,
    ...items.map((item) => `   - ${plain(item)}`),
  ]);
  copy([`## ${plain(title)}`, "", ...lines, ""].join("\n"), markup(title, answer, []));
}

/**
 * Saves the guide as one HTML file with its screenshots embedded.
 * @param {string} title
 * @param {Answer} answer
 * @param {(string | undefined)[]} pictures
 */
export function saveGuide(title, answer, pictures) {
  const head = `<!doctype html><meta charset="utf-8">${h("title", "", title).outerHTML}<style>${STYLE}</style>`;
  saveFile(
    `${title}.html`,
    new Blob([head, markup(title, answer, pictures)], { type: "text/html" }),
  );
}
