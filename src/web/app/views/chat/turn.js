// One question and its reply, which may still be growing.

/** @import { Page } from "../../types" */
/** @import { Commands, Draft, Lookup, Part, Turn } from "./types" */
import { inAppTerms } from "../../advice.js";
import { button } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { icon } from "../../parts/icons.js";
import { badge, notice, prose, warnings } from "../../parts/messages.js";
import { capitalised, counted } from "../../words.js";
import { sightings } from "../ask/sightings.js";
import { placedMessage, reworded } from "../flows/wording.js";
import { markdown } from "./markdown.js";
import { choices, routesToPlaces, sureRoutes } from "./routes.js";

const LOOKUPS = new Map([
  ["howto", "Looked for a route"],
  ["find_content", "Searched the site's text"],
  ["list_actions", "Read the site's actions"],
  ["list_forms", "Read the site's forms"],
  ["list_content", "Read the site's lists"],
  ["graph_summary", "Read the crawl's summary"],
  ["flow_schema", "Read the format of flows"],
  ["propose_flow", "Checked a draft"],
]);

const MASKED =
  "The flow holds a secret or a session id. It was masked, and a draft has the mask in its place.";

/** @param {Lookup} lookup */
function lookupLine({ tool, subject, error, is_refused }) {
  const text = is_refused
    ? [badge("Refused", "warn"), " The model asked for ", h("code", "", tool), `, but ${error}.`]
    : [LOOKUPS.get(tool) ?? tool, subject && `: ${subject}`, error && `. That failed: ${error}`];
  return h("p", "help lookup", icon(error ? "warning" : "ask"), h("span", "", text));
}

/**
 * @param {Draft} draft
 * @param {Commands} commands
 */
function draftCard(draft, { isDrafting, useDraft }) {
  const { name, steps } = JSON.parse(draft.document);
  const use = () => useDraft(draft.document);
  const head = h(
    "div",
    "toolbar",
    h("strong", { dir: "auto" }, `Draft: ${name}`),
    badge(counted(steps.length, "step")),
    draft.may_write && badge("May write to the site", "warn"),
    h("div", "actions", button(isDrafting ? "Put in the editor" : "Open in Flows", "flows", use)),
  );
  const json = h("details", "", h("summary", "", "JSON"), h("pre", "", draft.document));
  return h("section", "card stack tight draft", head, warnings(draft.warnings.map(reworded)), json);
}

/** @param {Turn} turn */
function endingNotice({ ending, failure }) {
  if (ending === "stopped") return notice("info", "Stopped before the end.");
  if (!failure) return null;
  const { error: message, path, hint } = failure;
  return notice(
    ending === "cut" ? "warn" : "bad",
    h("strong", "", ending === "cut" ? "This reply was cut short" : "No reply"),
    h("p", "", path === undefined ? capitalised(message) : placedMessage({ path, message })),
    hint && h("p", "", prose(inAppTerms(hint))),
  );
}

export class TurnView {
  /** Each part as it was drawn, so that an unchanged card keeps its walk and its pick. */
  #drawn = /** @type {{ text: string, element: HTMLElement }[]} */ ([]);
  #words = h("div", "stack");
  #ending = h("div", "stack");
  /** Cards are tall. They come last, so that the prose and any warning stay in view. */
  #cards = h("div", "stack");

  /**
   * @param {Turn} turn
   * @param {{ index: number, isStale: boolean }} about Stale if the site has been crawled since.
   * @param {Page} page
   * @param {Commands} commands
   */
  constructor(turn, { index, isStale }, page, commands) {
    this.index = index;
    this.turn = turn;
    this.page = page;
    this.commands = commands;
    const author = h(
      "p",
      "help",
      turn.model ?? "From the graph",
      isStale && [" ", badge("From an earlier crawl", "warn")],
    );
    const question = h("p", { className: "asked", dir: "auto" }, turn.question);
    this.element = h("li", "stack turn", question, author, this.#words, this.#ending, this.#cards);
    this.update(turn);
  }

  /** @param {Turn} turn */
  update(turn) {
    this.turn = turn;
    turn.parts.forEach((part, at) => this.setPart(at, part));
    const again = turn.ending !== "complete" && turn.ending !== "running";
    fill(
      this.#ending,
      turn.is_flow_masked && notice("warn", MASKED),
      endingNotice(turn),
      again && button("Ask again", null, () => this.commands.ask(turn.question)),
    );
  }

  /**
   * @param {number} at
   * @param {Part} part
   */
  setPart(at, part) {
    const [text, old] = [JSON.stringify(part), this.#drawn[at]];
    if (old?.text === text) return;
    const element = this.#draw(part, `${this.index}.${at}`);
    this.#drawn[at] = { text, element };
    if (old) old.element.replaceWith(element);
    else if (["routes", "places", "flow"].includes(part.kind)) this.#cards.append(element);
    else this.#words.append(element);
  }

  /**
   * @param {Part} part
   * @param {string} place
   */
  #draw(part, place) {
    const { page, commands } = this;
    switch (part.kind) {
      case "text":
        return h("div", { className: "written", dir: "auto" }, part.nodes.map(markdown));
      case "note":
        return notice("info", prose(capitalised(inAppTerms(part.text))));
      case "lookup":
        return lookupLine(part);
      case "flow":
        return draftCard(part, commands);
      case "routes":
        if (part.is_sure) return sureRoutes({ ...part, place }, page, commands);
        return choices({ ...part, place }, this.turn, page, commands);
      case "places": {
        const places = sightings(part.found, part.found.query, page.site.host);
        return h("div", "stack", places, routesToPlaces({ ...part, place }, page));
      }
    }
  }
}
