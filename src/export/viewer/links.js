// Finds what a link to the map names. A link may be older than the crawl, so it can name nothing.

/** The id of the group of screens that no route reaches, which has no member of its own. */
const NO_ROUTE = "no-route";

/**
 * A group is named by one of its members.
 * @param {Branch} branch
 */
function groupId(branch) {
  return branch.places[0]?.id ?? NO_ROUTE;
}

/**
 * @param {string} id
 * @param {Tree} tree
 */
function linkedGroup(id, { all }) {
  return all.find((branch) => groupId(branch) === id || branch.places.some((it) => it.id === id));
}

/**
 * Where a control leads, or its own place if it ends a route.
 * @param {MapControl} control
 * @param {Place[]} places
 */
function placeOf(control, places) {
  if (control.to !== null) return places[control.to];
  const own = places.filter((place) => !place.isScreen);
  // The site-wide controls of one name share a place.
  /** @param {Place} place */
  const isShared = ({ control: other }) =>
    control.siteWide &&
    other?.siteWide &&
    other.kind === control.kind &&
    other.name === control.name;
  return own.find((place) => place.control === control) ?? own.find(isShared);
}

/**
 * @param {string} id
 * @param {Place[]} places
 * @param {SiteMap} map
 */
function placeWithId(id, places, map) {
  const named = places.find((place) => place.id === id);
  if (named) return named;
  // A control is drawn under the nearest screen that has it, which another crawl may change.
  const [, screenId, key] = /^(.*)\/([^/]+)$/s.exec(id) ?? [];
  const controls = map.screens.find((screen) => screen.id === screenId)?.controls ?? [];
  const control = controls.map((at) => map.controls[at]).find((it) => it.key === key);
  return control && placeOf(control, places);
}

/**
 * The place that `at` names. With `control`, it is where that control of the screen leads; `to` (a
 * URL) and `in` (a row or section) tell namesakes apart. The screen itself stands for a control that
 * the map does not draw.
 * @param {URLSearchParams} params
 * @param {Place[]} places
 * @param {SiteMap} map
 */
function linkedPlace(params, places, map) {
  const place = placeWithId(params.get("at") ?? "", places, map);
  if (!place?.isScreen || !params.has("control")) return place;
  const [url, context] = [params.get("to"), params.get("in")];
  const controls = place.screen.controls.map((at) => map.controls[at]);
  const named = controls.filter((control) => control.name === params.get("control"));
  const leading = named.filter(
    ({ to, href }) => !url || url === (to === null ? (href ?? url) : map.screens[to].url),
  );
  const control =
    leading.find((it) => it.context === context) ?? (leading.length === 1 ? leading[0] : null);
  const page = () => places.find((it) => it.isScreen && it.screen.url === url);
  return (control && placeOf(control, places)) ?? page() ?? place;
}
