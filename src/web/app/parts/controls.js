// Buttons, fields and links.

/** @import { Child } from "./dom.js" */
import { h, newId } from "./dom.js";
import { icon } from "./icons.js";
import { toast } from "./messages.js";

/**
 * @param {string} text
 * @param {string | null} glyph
 * @param {(() => unknown) | null} onclick Null makes it a submit button.
 * @param {"" | "primary" | "quiet" | "danger"} [look]
 */
export function button(text, glyph, onclick, look = "") {
  const type = onclick ? "button" : "submit";
  return h("button", { type, className: `button ${look}`, onclick }, glyph && icon(glyph), text);
}

/**
 * @param {string} name
 * @param {string} glyph
 * @param {() => unknown} onclick
 */
export function iconButton(name, glyph, onclick) {
  const made = button("", glyph, onclick, "quiet");
  made.classList.add("square");
  return Object.assign(made, { ariaLabel: name, title: name });
}

/**
 * @param {string} text
 * @param {string | null} glyph
 * @param {string} href
 * @param {"" | "primary" | "quiet"} [look]
 */
export function linkButton(text, glyph, href, look = "") {
  return h("a", { className: `button ${look}`, href }, glyph && icon(glyph), text);
}

/**
 * @param {string} text
 * @param {string} [html] The same content as HTML, for rich-text editors.
 */
export function copy(text, html) {
  // Unlike `navigator.clipboard`, this also works on a page that came over plain HTTP.
  /** @param {ClipboardEvent} event */
  const put = (event) => {
    event.clipboardData?.setData("text/plain", text);
    if (html) event.clipboardData?.setData("text/html", html);
    event.preventDefault();
  };
  document.addEventListener("copy", put);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", put);
  toast(copied ? "Copied" : "The browser did not allow copying");
}

/**
 * A shell command, with a button that copies it.
 * @param {string} line
 */
export function command(line) {
  const copier = iconButton("Copy the command", "copy", () => copy(line));
  return h(
    "div",
    "command",
    h(
      "code",
      "",
      line.split(/(?<= )(?=--)/).map((part) => h("span", "", part)),
    ),
    copier,
  );
}

/**
 * A form control with its label, followed by any help text.
 * @param {string} name
 * @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} control
 * @param {Child} [help]
 */
export function field(name, control, help) {
  control.id = newId();
  const label = h("label", { htmlFor: control.id }, name);
  const note = help ? h("p", { className: "help", id: newId() }, help) : null;
  if (note) control.setAttribute("aria-describedby", note.id);
  if (control.type === "checkbox") return h("div", "field tick", control, label, note);
  return h("div", "field", label, control, note);
}

/**
 * @param {[value: string, text: string][]} choices
 * @param {string} value
 * @param {(value: string) => void} [onchange]
 */
export function select(choices, value, onchange) {
  const options = choices.map(([value, text]) => h("option", { value }, text));
  const made = h("select", { value }, options);
  made.onchange = () => onchange?.(made.value);
  return made;
}

/**
 * A URL of a crawled site. Only HTTP(S) URLs become links, because other schemes could run code.
 * @param {string | null | undefined} url
 * @param {string} [host] The site whose URLs are shown by their path alone.
 */
export function siteLink(url, host) {
  if (!url) return null;
  const [, own, path] = /^https?:\/\/([^/]+)(.*)$/i.exec(url) ?? [];
  if (own === undefined) return h("span", "url", url);
  const link = { className: "url", href: url, target: "_blank", rel: "noreferrer" };
  return h("a", link, own === host ? path || "/" : url);
}

/**
 * A list of buttons of which one is chosen.
 * @param {Child[]} labels
 * @param {(at: number) => void} onchoose
 */
export function picks(labels, onchoose) {
  /** @param {number} chosen */
  const mark = (chosen) =>
    all.forEach((pick, at) => (pick.ariaCurrent = at === chosen ? "true" : null));
  /** @param {number} at */
  const choose = (at) => {
    mark(at);
    onchoose(at);
  };
  const all = labels.map((label, at) => h("button", { onclick: () => choose(at) }, label));
  return { list: h("div", "picks", all), choose, mark };
}

/**
 * Links to the parts of a view.
 * @param {string} name
 * @param {{ text: Child, href: string, current: boolean }[]} parts
 */
export function tabs(name, parts) {
  const links = parts.map(({ text, href, current }) =>
    h("a", { href, ariaCurrent: current ? "page" : null }, text),
  );
  return h("nav", { className: "tabs", ariaLabel: name }, links);
}
