// A flow's document as text, and reading the saved one.

/** @import { Doc } from "../../types" */
/** @import { Version } from "./types" */
import { request } from "../../api.js";

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;

/**
 * @param {unknown} value
 * @returns {value is Doc}
 */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** @param {Doc} doc */
export const printed = (doc) => JSON.stringify(doc, null, 2);

/**
 * JSON in which a number that would be written back differently, such as 1.10, has become a text,
 * which every argument that takes a number accepts.
 * @param {string} text
 */
export function withExactNumbers(text) {
  /** @param {string} token */
  const kept = (token) =>
    token.startsWith('"') || String(Number(token)) === token ? token : `"${token}"`;
  return text.replace(STRING_OR_NUMBER, kept);
}

/** @param {string} text */
export function parseExactly(text) {
  JSON.parse(text); // Its errors name places in the text as it was typed.
  return JSON.parse(withExactNumbers(text));
}

/** @param {string} text */
export function parse(text) {
  const doc = parseExactly(text);
  if (!isObject(doc)) throw new SyntaxError("a flow is one object, in braces");
  return doc;
}

/** @param {string} id */
export const flowPath = (id) => `/app/flows/${encodeURIComponent(id)}`;

/**
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<Version>}
 */
export async function savedVersion(id, signal) {
  const response = await request(flowPath(id), { signal });
  const text = printed(parseExactly(await response.text()));
  return { text, revision: response.headers.get("pwg-revision") ?? "" };
}
