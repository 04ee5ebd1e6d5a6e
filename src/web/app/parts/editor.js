// A code editor: a text area over a syntax-highlighted copy of its text. The copy also provides the
// height and the line numbers.

import { fill, h } from "./dom.js";

/** Token patterns, matched line by line. A capture group's name selects the token's CSS class. */
const LANGUAGES = {
  sparql:
    /(?<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|<[^<>\s]*>)|(?<comment>#.*)|(?<name>[?$]\w+)|(?<term>\w*:[\w-]*)|(?<word>\b(?:[A-Z][A-Z_]+|a|true|false|\d+)\b)/g,
  json: /(?<name>"(?:[^"\\]|\\.)*"(?=\s*:))|(?<text>"(?:[^"\\]|\\.)*")|(?<word>true|false|null|-?\d[\d.]*)/g,
};

/**
 * @param {string} line
 * @param {RegExp} tokens
 */
function coloured(line, tokens) {
  const [made, found] = [h("div", ""), line.matchAll(tokens)];
  let done = 0;
  for (const { 0: text, index, groups = {} } of found) {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined);
    made.append(line.slice(done, index), h("span", `token-${kind}`, text));
    done = index + text.length;
  }
  made.append(line.slice(done) || (done === 0 ? " " : ""));
  return made;
}

export class Editor {
  /**
   * @param {string} name
   * @param {keyof typeof LANGUAGES} language
   * @param {() => void} onedit Called when the user edits the text, but not when `text` is set.
   */
  constructor(name, language, onedit) {
    this.tokens = LANGUAGES[language];
    this.copy = h("div", { className: "copy", ariaHidden: "true" });
    this.area = h("textarea", { ariaLabel: name, spellcheck: false, autocapitalize: "off" });
    this.area.oninput = () => {
      this.#paint();
      onedit();
    };
    this.area.onkeydown = (event) => this.#keepIndent(event);
    this.element = h("div", "editor", h("div", "", this.copy, this.area));
  }

  get text() {
    return this.area.value;
  }

  set text(text) {
    this.area.value = text;
    this.#paint();
  }

  /**
   * Inserts text at the cursor, in a way that the user can undo.
   * @param {string} text
   */
  insert(text) {
    this.area.focus();
    document.execCommand("insertText", false, text);
  }

  /** @param {string} message An error that may name a line. */
  markLineOf(message) {
    const [, line] = /\bline (\d+)/.exec(message) ?? [];
    this.copy.children[Number(line) - 1]?.classList.add("wrong");
  }

  #paint() {
    fill(
      this.copy,
      this.text.split("\n").map((line) => coloured(line, this.tokens)),
    );
  }

  /** @param {KeyboardEvent} event */
  #keepIndent(event) {
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.isComposing) return;
    const line = this.text.slice(0, this.area.selectionStart).split("\n").pop() ?? "";
    event.preventDefault();
    this.insert(`\n${/^ */.exec(line)?.[0]}${/[{[]$/.test(line) ? "  " : ""}`);
  }
}
