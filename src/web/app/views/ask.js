// One search box for "how do I…?" and "where is…?". Both run, and the better answer comes first.

/** @import { FormEntry, Found, HowTo, Page, View } from "../types" */
import { latestOnly, tool } from "../api.js";
import { linkButton } from "../parts/controls.js";
import { debounced, fill, h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { empty, heading, load, notice, warnings } from "../parts/messages.js";
import { here, linkTo, remember } from "../place.js";
import { counted } from "../words.js";
import { matches } from "./ask/matches.js";
import { sightings, whereFound } from "./ask/sightings.js";

const MOST_IDEAS = 12;

/** The URL's parameters that hold for one question only. */
const NO_CHOICE = { to: null, match: null, more: null };

/**
 * Suggested questions: the site's forms, those with the fewest clicks first.
 * @param {Page} page
 * @param {AbortSignal} signal
 */
async function ideas({ site: { host } }, signal) {
  /** @type {FormEntry[]} */
  const forms = (await tool("list_forms", { host }, signal)).forms;
  const reached = forms.filter((form) => form.clicks !== null);
  reached.sort((a, b) => Number(a.clicks) - Number(b.clicks));
  const byName = Map.groupBy(reached, (form) => form.title || form.label);
  const cards = [...byName]
    .filter(([q]) => q)
    .slice(0, MOST_IDEAS)
    .map(([q, [form]]) => {
      const what = form.field_count === null ? "Download" : counted(form.field_count, "field");
      const note = h("span", "help", `${what} · ${counted(Number(form.clicks), "click")}`);
      return h(
        "a",
        { className: "card", href: linkTo("ask", { host, q, to: form.opens_at }) },
        h("strong", "clamp", q),
        note,
      );
    });
  if (cards.length === 0)
    return empty("ask", "Ask about this site", "Name a page, a button or any text in it.");
  return [h("h2", "label", "Things that can be done here"), h("div", "ideas", cards)];
}

/**
 * @param {string} text
 * @param {Page} page
 * @param {() => void} askAgain
 */
async function replies(text, page, askAgain) {
  const [{ host }, { signal }] = [page.site, page];
  /** @type {[HowTo, Found]} */
  const [how, found] = await Promise.all([
    tool("howto", { host, goal: text, all: true }, signal),
    tool("find_content", { host, text }, signal),
  ]);
  const isSure = how.results.length > 0;
  const all = [...how.results, ...(how.low_confidence ?? [])];
  const places = found.views.length > 0 && sightings(found, text, host);
  const noRoute =
    how.status === "unreachable"
      ? notice(
          "warn",
          `The site has this (${how.candidates?.join(", ")}), but the crawl found no route to it.`,
        )
      : how.taught && !isSure && notice("info", how.hint);
  if (all.length === 0 && !places && !noRoute) {
    const advice =
      "The crawl saw no control and no text like this. Try the app's own words, or fewer of them.";
    const browse = linkButton("Browse the site's forms", "explore", linkTo("explore", { host }));
    return { said: "Nothing found", parts: [empty("ask", "Nothing found", advice, browse)] };
  }
  const doubt = !isSure && notice("warn", "There is no sure answer. Pick the one that you mean.");
  const routes = all.length > 0 && h("section", "stack", doubt, matches(all, text, page, askAgain));
  const ordered = !isSure && found.views[0]?.exact ? [places, routes] : [routes, places];
  const said = `${isSure ? "A route" : "No sure route"}, and ${whereFound(found)}`;
  return { said, parts: [...warnings(how.warnings), noRoute, ...ordered] };
}

/** @type {View} */
export const ask = {
  name: "ask",
  title: "Ask",
  about: "How to do something, or where some text is",
  needsSite: true,
  show(page) {
    const [output, nextSignal] = [h("div", "replies"), latestOnly(page.signal)];
    const status = h("span", { className: "unseen", role: "status" });
    const answer = () => {
      const [text, signal] = [input.value.trim(), nextSignal()];
      soon.cancel();
      if (text !== here().params.get("q")?.trim()) remember({ q: text, ...NO_CHOICE });
      load(output, signal, async () => {
        if (!text) return ideas(page, signal);
        const { said, parts } = await replies(text, { ...page, signal }, askAgain);
        status.textContent = said;
        return parts;
      });
    };
    const askAgain = () => {
      remember(NO_CHOICE);
      answer();
    };
    const soon = debounced(answer, page.signal);
    const input = h("input", {
      type: "search",
      value: page.params.get("q") ?? "",
      ariaLabel: "A goal, or some text",
      placeholder: "Type a goal such as “add a user”, or any text to find",
      autocomplete: "off",
      oninput: soon,
    });
    const form = h("form", { className: "question", role: "search" }, icon("ask"), input, status);
    form.onsubmit = (event) => {
      event.preventDefault();
      answer();
    };
    fill(page.root, heading(this.title, this.about), form, output);
    if (document.activeElement?.tagName !== "SELECT") input.focus();
    answer();
  },
};
