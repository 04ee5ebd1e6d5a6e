// The routes in a reply, as the Ask view's cards.

/** @import { Page } from "../../types" */
/** @import { Commands, Route, Turn } from "./types" */
import { latestOnly } from "../../api.js";
import { button, picks } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { notice } from "../../parts/messages.js";
import { here, remember } from "../../place.js";
import { answerCard, answerTitle } from "../ask/answer.js";
import { controlName } from "../ask/route.js";

/** @typedef {{ routes: Route[], place: string }} Routes `place` names their part of the chat. */

/** @param {Route} route */
const isPlainGoal = ({ asked }) => Object.keys(asked).every((key) => /^(goal|index)$/.test(key));

/**
 * @param {Route} route
 * @param {Page} page
 * @param {(() => void) | null} onTaught
 */
function routeCard(route, page, onTaught) {
  const card = answerCard(route.answer, route.asked, page, onTaught);
  // "Make a flow" passes on only a goal, so its flow would act on another record or control.
  if (!isPlainGoal(route)) card.querySelector("a[href^='#/flows']")?.remove();
  return card;
}

/**
 * Routes to pick from, and the card of the one that is picked. The URL keeps the latest pick.
 * @param {Routes} listed
 * @param {Page} page
 * @param {(route: Route, page: Page) => Node | Node[]} draw
 */
function picker({ routes, place }, page, draw) {
  const [card, nextSignal] = [h("div", "stack"), latestOnly(page.signal)];
  const labels = routes.map(({ answer }) => {
    const trail = answer.steps.flatMap((step) => controlName(step) ?? []).join(" › ");
    return [
      h("strong", "clamp", answerTitle(answer)),
      h("span", "help clamp", trail || "The start page"),
    ];
  });
  /** @param {number} at */
  const show = (at) => {
    mark(at);
    fill(card, draw(routes[at], { ...page, signal: nextSignal() }));
  };
  const { list, mark } = picks(labels, (at) => {
    remember({ pick: `${place}.${at}` });
    show(at);
  });
  const picked = routes.findIndex((_, at) => here().params.get("pick") === `${place}.${at}`);
  if (picked >= 0) show(picked);
  return { element: h("div", "stack", list, card), hasPick: picked >= 0, show };
}

/**
 * @param {Routes} listed
 * @param {Page} page
 * @param {Commands} commands
 */
export function sureRoutes(listed, page, { isDrafting }) {
  const { routes } = listed;
  const { element, hasPick, show } = picker(listed, page, (route, own) =>
    routeCard(route, own, null),
  );
  if (routes.length > 1 && !hasPick) show(0);
  const shown = routes.length > 1 ? element : routeCard(routes[0], page, null);
  if (!isDrafting) return shown;
  return h("details", "", h("summary", "", `The route to ${answerTitle(routes[0].answer)}`), shown);
}

/**
 * The choices for a goal that has no sure answer.
 * @param {Routes} listed
 * @param {Turn} turn
 * @param {Page} page
 * @param {Commands} commands
 */
export function choices(listed, { model, question }, page, { isDrafting, ask }) {
  const { element } = picker(listed, page, (route, own) => {
    const { action_id: action } = route.answer;
    // A goal that a model worded is not the user's phrase, so it is not taught.
    const card = routeCard(route, own, model || isDrafting ? null : () => ask(question));
    if (model || !isDrafting || !action) return card;
    const add = () => ask(answerTitle(route.answer), action);
    return [button("Add this step", "add", add, "primary"), card];
  });
  const doubt = model
    ? h("p", "help", "A search had no sure answer. These came close:")
    : notice("warn", "There is no sure answer. Pick the one that you mean.");
  return h("div", "stack tight", doubt, element);
}

/**
 * The routes to the screens that hold a text.
 * @param {Routes} listed
 * @param {Page} page
 */
export function routesToPlaces(listed, page) {
  const { element } = picker(listed, page, (route, own) => routeCard(route, own, null));
  return listed.routes.length > 0 && [h("h2", "label", "Routes to these screens"), element];
}
