// One answer: its route, its form, and what can be done with it.

/** @import { Answer, Page } from "../../types" */
import { linkButton, siteLink } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { badge, notice } from "../../parts/messages.js";
import { linkTo } from "../../place.js";
import { capitalised, counted, reason } from "../../words.js";
import { liveTourLink } from "../live/tour.js";
import { terminalPart } from "./commands.js";
import { formTable, stepList } from "./route.js";
import { teachButton } from "./teach.js";
import { Tour } from "./tour.js";

/** @param {Answer} answer */
export function answerTitle({ form, trigger_label }) {
  return form?.title || trigger_label || "A control with no name";
}

/**
 * Notices about the route's last control: that the crawl skipped it, the requests that it sends,
 * and any message that the page showed.
 * @param {Answer} answer
 */
function cautions({ skipped, sends, note, action_kind, form }) {
  const asks = form && action_kind === "action";
  const isUntried = skipped && action_kind === "action" && !asks;
  return [
    asks && notice("warn", "This asks for a confirmation, which the crawl did not give."),
    isUntried &&
      notice(
        "warn",
        `The crawl did not click this. ${reason(skipped).why} What follows is unseen.`,
      ),
    sends.length > 0 &&
      notice(
        "warn",
        "Clicking this sends ",
        h("code", "", sends.join(", ")),
        ", which the crawl blocked.",
      ),
    note && notice("info", `The page said: ${note}`),
  ];
}

/** @param {Answer} answer */
function formPart({ form }) {
  if (!form || form.fields.length === 0) return null;
  const buttons = form.submitButtons.map((name) => h("span", "key", name));
  const sending =
    buttons.length > 0 && h("p", "sending", h("span", "muted", "Send it with"), buttons);
  return h(
    "section",
    "",
    h("h3", "label", `The form · ${counted(form.fields.length, "field")}`),
    formTable(form),
    sending,
  );
}

/**
 * The URL at which an answer ends.
 * @param {Answer} answer
 */
export function answerEnd({ download_url, opens_at, state_url }) {
  return download_url ?? opens_at ?? state_url;
}

/**
 * A link to what the answer's last control opens, or to that control if it opens nothing.
 * @param {Answer} answer
 * @param {string} host
 */
function mapLink({ state_id, clicks, trigger_label, download_url, opens_at, context }, host) {
  const last = { control: trigger_label, to: download_url ?? opens_at, in: context[0] };
  return linkTo("graph", { host, at: state_id, ...(clicks > 0 && last) });
}

/**
 * @param {Answer} answer
 * @param {{ goal: string, index: number }} asked The question, and this answer's index.
 * @param {Page} page
 * @param {(() => void) | null} onTaught Null if the answer is the one that is given anyway.
 */
export function answerCard(answer, asked, { site: { host }, signal }, onTaught) {
  const [title, steps] = [answerTitle(answer), stepList(answer.steps)];
  const tour = new Tour(title, answer, steps, { host, ...asked }, signal);
  const facts = [
    badge(capitalised(answer.action_kind), "info"),
    badge(counted(answer.clicks, "click")),
    answer.confidence !== "high" && badge("Not sure", "warn"),
  ];
  const live = liveTourLink({ host, ...asked }, answer.steps);
  const actions = h("div", "actions", tour.copier, live, tour.starter);
  const why = h(
    "ul",
    "muted",
    answer.why.map((why) => h("li", "", capitalised(why))),
  );
  const links = h(
    "div",
    "actions",
    linkButton("On the map", "graph", mapLink(answer, host), "quiet"),
    answer.confidence === "high" &&
      linkButton("Make a flow", "flows", linkTo("flows", { host, draft: 1, ...asked }), "quiet"),
  );
  const end = answer.download_url ?? answer.opens_at;
  const leads =
    end && h("p", "leads muted", answer.download_url ? "Fetches " : "Opens ", siteLink(end));
  const { action_id: action, trigger_label: control } = answer;
  return h(
    "article",
    "card answer",
    h("header", "toolbar", h("h2", { dir: "auto" }, title), facts, actions),
    onTaught && action && teachButton({ host, phrase: asked.goal, action, control }, onTaught),
    h("section", "stack", steps, leads, cautions(answer), tour.element),
    formPart(answer),
    terminalPart(answer),
    h("footer", "", h("details", "", h("summary", "", "Why this answer"), why), links),
  );
}
