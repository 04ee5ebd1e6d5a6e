// Renders an article from the pieces that the server reads out of its Markdown.

/** @import { Piece } from "./types" */
import { h } from "../../parts/dom.js";

/** @param {Exclude<Piece, "end">} piece */
function elementOf({ element = "span", link = "", picture }) {
  if (picture) return h("img", { src: picture });
  if (!/^https?:\/\//i.test(link)) return h(element, "");
  return h("a", { className: "url", href: link, target: "_blank", rel: "noreferrer" });
}

/** @param {Piece[]} pieces */
export function articleText(pieces) {
  /** @type {HTMLElement[]} */
  const open = [h("article", "card pad guide-text")];
  for (const piece of pieces) {
    const parent = open[open.length - 1];
    if (piece === "end") open.pop();
    else if (piece.text === undefined) open.push(parent.appendChild(elementOf(piece)));
    else if (parent instanceof HTMLImageElement) parent.alt += piece.text;
    else parent.append(piece.text);
  }
  return open[0];
}
