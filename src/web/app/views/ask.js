// One search box for "how do I…?" and "where is…?". Both run, and the better answer comes first.

/** @import { Answer, FormEntry, Found, HowTo, Page, View } from "../types" */
import { latestOnly, tool } from "../api.js";
import { linkButton, picks } from "../parts/controls.js";
import { debounced, fill, h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { empty, heading, load, notice, warnings } from "../parts/messages.js";
import { here, linkTo, remember } from "../place.js";
import { counted } from "../words.js";
import { answerCard, answerTitle } from "./ask/answer.js";
import { controlName } from "./ask/route.js";
import { sightings, whereFound } from "./ask/sightings.js";
import { teachButton } from "./ask/teach.js";

const MOST_ANSWERS = 7;
const MOST_IDEAS = 12;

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
 * The indices of the answers to show. An answer that ends at the `wanted` URL comes first. Of those
 * with the same title and destination only the first is kept, which drops the longer routes.
 * @param {Answer[]} all
 * @param {string | null} wanted
 */
function shortlist(all, wanted) {
  /** @param {Answer} answer */
  const end = (answer) => answer.download_url ?? answer.opens_at ?? answer.state_url;
  const tests = [end, (/** @type {Answer} */ answer) => answer.state_url];
  const first = tests.flatMap((url) => [...all.keys()].filter((at) => url(all[at]) === wanted));
  const alike = Map.groupBy([...first.slice(0, 1), ...all.keys()], (at) =>
    [answerTitle(all[at]), end(all[at]).replace(/\?[^#]*/, "")].join("\n"),
  );
  return [...alike.values()].slice(0, MOST_ANSWERS).map(([at]) => at);
}

/**
 * The chosen answer, and the others to choose from.
 * @param {Answer[]} all
 * @param {string} goal
 * @param {Page} page
 * @param {() => void} askAgain
 */
function answers(all, goal, page, askAgain) {
  const isSure = all[0].confidence === "high";
  const [card, nextSignal] = [h("div", ""), latestOnly(page.signal)];
  const shown = isSure ? shortlist(all, here().params.get("to")) : [...all.keys()];
  const labels = shown.map((index) => {
    const trail = all[index].steps.flatMap((step) => controlName(step) ?? []).join(" › ");
    return [
      h("strong", "clamp", answerTitle(all[index])),
      h("span", "help clamp", trail || "The start page"),
    ];
  });
  const { list, choose } = picks(labels, (at) => {
    const index = shown[at];
    const onTaught = isSure && index === 0 ? null : askAgain;
    const own = { ...page, signal: nextSignal() };
    fill(card, answerCard(all[index], { goal, index }, own, onTaught));
  });
  choose(0);
  const title = h("h2", "label", isSure ? "Matches" : "Did you mean");
  const none = !isSure && teachButton({ host: page.site.host, phrase: goal }, askAgain);
  const others = h("div", "rail", title, list, none);
  if (!isSure) return h("div", "split", others, card);
  return shown.length > 1 ? h("div", "split reversed", card, others) : card;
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
  const routes = all.length > 0 && h("section", "stack", doubt, answers(all, text, page, askAgain));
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
      if (text !== here().params.get("q")) remember({ q: text, to: null });
      load(output, signal, async () => {
        if (!text) return ideas(page, signal);
        const { said, parts } = await replies(text, { ...page, signal }, answer);
        status.textContent = said;
        return parts;
      });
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
