// A query's rows, and saving them.

/** @import { Rows } from "../../types" */
import { request } from "../../api.js";
import { button, siteLink } from "../../parts/controls.js";
import { h, saveFile } from "../../parts/dom.js";
import { empty, notice, toast, warnings } from "../../parts/messages.js";
import { rememberedTable } from "../../parts/table.js";
import { currentProfile } from "../../place.js";

/** A query that gives triples: CONSTRUCT or DESCRIBE, after any comments and declarations. */
const GIVES_TRIPLES = /^(?:\s|#.*\n|(?:PREFIX\s[^<]*|BASE\s*)<[^>]*>)*(?:CONSTRUCT|DESCRIBE)/i;

const CSV = { name: "CSV", accept: "text/csv", ending: "csv" };
const TURTLE = { name: "Turtle", accept: "text/turtle", ending: "ttl" };

/**
 * Saves the whole answer, and not only the rows that are shown.
 * @param {string} query
 * @param {string | undefined} host
 */
function saveButton(query, host) {
  const { name, accept, ending } = GIVES_TRIPLES.test(query) ? TURTLE : CSV;
  const path = host ? `/sparql/${encodeURIComponent(host)}` : "/sparql";
  const body = new URLSearchParams({ query, profile: currentProfile() ?? "" });
  return button(`Save as ${name}`, "save", () =>
    request(path, { method: "POST", headers: { accept }, body })
      .then(async (response) => saveFile(`${host ?? "sites"}.${ending}`, await response.blob()))
      .catch((error) => toast(`Not saved: ${error.message}`)),
  );
}

/**
 * @param {Rows} answer
 * @param {string} query
 * @param {string | undefined} host
 */
export function results({ columns, rows, truncated, warnings: said }, query, host) {
  const shown = columns.map((name) => {
    /** @param {Rows["rows"][number]} row */
    const value = (row) => (typeof row[name] === "boolean" ? String(row[name]) : row[name]);
    /** @param {Rows["rows"][number]} row */
    const cell = (row) => {
      const text = value(row);
      if (typeof text !== "string") return text;
      return /^https?:\/\/\S+$/.test(text) ? siteLink(text, host) : h("span", "clamp", text);
    };
    return { name, value, cell };
  });
  const body =
    rows.length === 0
      ? empty("query", "No rows", "The query ran, and nothing in the graph fits it.")
      : rememberedTable("results", shown, rows, saveButton(query, host));
  const cut = truncated && notice("info", `These are the first ${rows.length} rows.`);
  return [...warnings(said), cut, body];
}
