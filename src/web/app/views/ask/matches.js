// The answers to a goal, of which one is shown. The URL names that one.

/** @import { Answer, Page } from "../../types" */
import { latestOnly } from "../../api.js";
import { picks, siteLink } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { notice } from "../../parts/messages.js";
import { here, remember } from "../../place.js";
import { answerCard, answerEnd, answerTitle } from "./answer.js";
import { controlName } from "./route.js";
import { teachButton } from "./teach.js";

const MOST_ANSWERS = 7;

/**
 * Names an answer by what it is, since its position changes with a crawl or a taught phrase.
 * @param {Answer} answer
 */
function matchId(answer) {
  const { state_id, trigger_label, context } = answer;
  return [state_id, trigger_label, context[0], answerTitle(answer), answerEnd(answer)].join("|");
}

/**
 * The index of the answer that ends at a URL, else of one whose control is on that page, else -1.
 * @param {Answer[]} all
 * @param {string | null} url
 */
function indexAt(all, url) {
  const ending = all.findIndex((answer) => answerEnd(answer) === url);
  return ending >= 0 ? ending : all.findIndex((answer) => answer.state_url === url);
}

/**
 * The indices of the answers to list, beginning with `first` unless that is -1. Of those with the
 * same title and destination only the first is kept, which drops the longer routes.
 * @param {Answer[]} all
 * @param {number} first
 */
function shortlist(all, first) {
  const alike = Map.groupBy([...(first < 0 ? [] : [first]), ...all.keys()], (at) =>
    [answerTitle(all[at]), answerEnd(all[at]).replace(/\?[^#]*/, "")].join("\n"),
  );
  return [...alike.values()].slice(0, MOST_ANSWERS).map(([at]) => at);
}

/**
 * Says that the answer which a link names is not the one that is shown.
 * @param {string | null} url Where that answer ends, if the link says so.
 * @param {string} host
 */
function missingNotice(url, host) {
  const lost = url
    ? ["No match leads to ", siteLink(url, host)]
    : "The match that this link names is no longer among the answers";
  return notice("warn", lost, ". This is the best one for the same words.");
}

/**
 * The chosen answer, and the others to choose from.
 * @param {Answer[]} all
 * @param {string} goal
 * @param {Page} page
 * @param {() => void} askAgain
 */
export function matches(all, goal, page, askAgain) {
  const [{ host }, { params }] = [page.site, here()];
  const [url, match] = [params.get("to"), params.get("match")];
  const isSure = all[0].confidence === "high";
  const linked = indexAt(all, url);
  const wanted = match ? all.findIndex((answer) => matchId(answer) === match) : linked;
  const shown = isSure ? shortlist(all, linked) : [...all.keys()];
  if (wanted >= 0 && !shown.includes(wanted)) shown.push(wanted);

  const [card, nextSignal] = [h("div", "stack"), latestOnly(page.signal)];
  /** @param {number} index */
  const show = (index) => {
    const onTaught = isSure && index === 0 ? null : askAgain;
    const own = { ...page, signal: nextSignal() };
    fill(card, answerCard(all[index], { goal, index }, own, onTaught));
  };
  const labels = shown.map((index) => {
    const trail = all[index].steps.flatMap((step) => controlName(step) ?? []).join(" › ");
    return [
      h("strong", "clamp", answerTitle(all[index])),
      h("span", "help clamp", trail || "The start page"),
    ];
  });
  const { list, mark } = picks(labels, (at) => {
    remember({ match: matchId(all[shown[at]]) });
    show(shown[at]);
  });
  const first = Math.max(0, shown.indexOf(wanted));
  mark(first);
  show(shown[first]);
  if (wanted < 0 && (match || url)) card.prepend(missingNotice(match ? null : url, host));

  const title = h("h2", "label", isSure ? "Matches" : "Did you mean");
  const none = !isSure && teachButton({ host, phrase: goal }, askAgain);
  const others = h("div", "rail", title, list, none);
  if (!isSure) return h("div", "split", others, card);
  return shown.length > 1 ? h("div", "split reversed", card, others) : card;
}
