// Renders the tree that the server made of a model's Markdown.

/** @import { MarkdownNode } from "./types" */
import { h } from "../../parts/dom.js";

/** @type {(keyof HTMLElementTagNameMap)[]} */
const TAGS = [
  "p",
  "h3",
  "blockquote",
  "pre",
  "code",
  "ul",
  "li",
  "table",
  "tr",
  "td",
  "em",
  "strong",
  "del",
  "br",
  "hr",
];

/**
 * @param {MarkdownNode} node
 * @returns {Node | string}
 */
export function markdown(node) {
  if (typeof node === "string") return node;
  const children = node.children.map(markdown);
  if (node.tag === "ol") return h("ol", { start: node.start ?? 1 }, children);
  return h(TAGS.find((tag) => tag === node.tag) ?? "span", "", children);
}
