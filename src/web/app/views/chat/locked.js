// What a user without the server's token is missing.

/** @import { Page } from "../../types" */
/** @import { Listing } from "./types" */
import { h } from "../../parts/dom.js";
import { tokenForm } from "../../parts/token.js";
import { counted } from "../../words.js";

/**
 * @param {Listing} listing
 * @param {Page} page
 */
export function tokenOffer({ model, hidden }, { setting }) {
  const gains = [model && `ask ${model.name}`, hidden > 0 && `see ${counted(hidden, "more chat")}`];
  if (setting.has_token || !gains.some(Boolean)) return null;
  const offer = `Give the server's token to ${gains.filter(Boolean).join(" and ")}`;
  return h("details", "", h("summary", "", offer), tokenForm());
}
