// The results of a text search: the screens that contain the text.

/** @import { Found, FoundView } from "../../types" */
import { siteLink } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { here, linkTo, remember } from "../../place.js";
import { capitalised, counted } from "../../words.js";
import { stepList } from "./route.js";

const MOST_SCREENS = 6;
const MOST_ITEMS = 3;

/**
 * @param {string} text
 * @param {string} typed
 */
function marked(text, typed) {
  const words = typed.match(/[\p{L}\p{N}]{3,}/gu) ?? typed.match(/[\p{L}\p{N}]+/gu);
  if (!words) return text;
  const parts = text.split(new RegExp(`(${words.join("|")})`, "iu"));
  return parts.map((part, at) => (at % 2 ? h("mark", "", part) : part));
}

/**
 * @param {FoundView} view
 * @param {string} typed
 * @param {string} host
 */
function sighting(view, typed, host) {
  const href = linkTo("graph", { host, at: view.state_id });
  const name = h("h3", "", h("a", { href, dir: "auto" }, view.view_title || view.view_label));
  const items = view.items
    .slice(0, MOST_ITEMS)
    .map(({ text }) => h("li", "clamp", marked(text, typed)));
  const distance = view.distance_clicks
    ? `${counted(view.distance_clicks, "click")} from the start`
    : "On the start page";
  const route = view.steps
    ? h("details", "", h("summary", "", distance), stepList(view.steps))
    : h("p", "help", "No route from the start is known.");
  return h(
    "li",
    "",
    h("div", "toolbar", name, siteLink(view.view_url, host)),
    h("ul", "quotes", items),
    route,
  );
}

/**
 * How many screens have the exact text, and how many only something like it.
 * @param {Found} found
 */
export function whereFound({ exact_views, loose_views }) {
  const exact = `this text is on ${counted(exact_views, "screen")}`;
  if (loose_views === 0) return exact;
  if (exact_views === 0) return `something like this is on ${counted(loose_views, "screen")}`;
  return `${exact}, and something like it on ${loose_views} more`;
}

/**
 * @param {Found} found
 * @param {string} typed
 * @param {string} host
 */
export function sightings(found, typed, host) {
  /** @param {FoundView[]} some */
  const list = (some) =>
    h(
      "ul",
      "card sightings",
      some.map((view) => sighting(view, typed, host)),
    );
  const { views } = found;
  const rest = views.slice(MOST_SCREENS);
  const more = h("details", "", h("summary", "", `Show ${rest.length} more`), list(rest));
  more.open = here().params.has("more");
  more.ontoggle = () => more.isConnected && remember({ more: more.open ? 1 : null });
  return h(
    "section",
    "stack",
    h("h2", "label", capitalised(whereFound(found))),
    list(views.slice(0, MOST_SCREENS)),
    rest.length > 0 && more,
  );
}
