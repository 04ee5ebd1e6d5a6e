// Builds the tree of shortest routes, groups similar places, and chooses the branches to show.

/**
 * How many similar siblings it takes to form a group. The number is higher at the root, because the
 * start page's links are usually the app's sections even when they look similar.
 */
const SMALLEST_GROUP = { atRoot: 10, elsewhere: 2 };

/**
 * A screen with at least `screens` child pages is a section and stays out of its group, unless the
 * group has more than `most` sections.
 */
const SECTION = { screens: 4, most: 12 };

/** A group with up to this many distinct names may be named by listing them. */
const LISTED = 3;

/**
 * Lists the places: the screens in the map's order, then the controls that end a route. Each such
 * control is a child of the screen nearest to the start that has it.
 * @param {SiteMap} map
 */
function readPlaces(map) {
  /** @type {Place[]} */
  const places = map.screens.map((screen) => {
    const { id, kind, name, from } = screen;
    const control = from && map.controls[from[1]];
    return { id, kind, name, screen, control, isScreen: true, parent: null, children: [] };
  });
  const seen = new Set();
  map.screens.forEach((screen, at) => {
    if (screen.from) places[at].parent = places[screen.from[0]];
    for (const index of screen.controls) {
      const control = map.controls[index];
      const { kind, siteWide } = control;
      const name = control.name || control.href || "Unnamed";
      const key = siteWide ? `${kind} ${name}` : index;
      if (kind === "link" || seen.has(key)) continue;
      seen.add(key);
      const id = `${screen.id}/${control.key}`;
      const place = { id, kind, name, screen, control, isScreen: false };
      places.push({ ...place, parent: places[at], children: [] });
    }
  });
  for (const place of places) place.parent?.children.push(place);
  return places;
}

/**
 * The folder of a screen's URL, like `/library/`.
 * @param {Place} place
 */
function folderOf({ screen }) {
  return /^\w+:\/\/[^/]*([^?#]*\/)/.exec(screen.url)?.[1] ?? "/";
}

/**
 * Whether a screen's URL differs from its parent's only in the query, as when a list is sorted.
 * @param {Place} place
 */
function isView({ screen: { url }, parent }) {
  return url !== parent?.screen.url && url.split("?")[0] === parent?.screen.url.split("?")[0];
}

/**
 * Splits the screens of one template by section and URL folder, where a single group would hide the
 * site's structure, as in a manual.
 * @param {Place[]} alike
 * @returns {Place[][]}
 */
function sections(alike) {
  /** @param {Place} place */
  const isPage = (place) => place.kind === "page" && !isView(place);
  /** @param {Place} place */
  const isSection = (place) => place.children.filter(isPage).length >= SECTION.screens;
  const found = alike.filter(isSection);
  const apart = found.length <= SECTION.most ? found : [];
  const rest = alike.filter((place) => !apart.includes(place));
  const folders = [...Map.groupBy(rest, folderOf).values()];
  // Screens spread over many folders are records of one kind, so they stay in one group.
  const groups = folders.length * 3 <= rest.length ? folders : [rest];
  return [...apart.map((place) => [place]), ...groups];
}

/**
 * Splits siblings into groups, each of which is drawn as one node.
 * @param {Place[]} places
 * @param {number} smallest How many places of one template it takes to form a group. Those that
 *   also share a name are always grouped.
 * @returns {Place[][]}
 */
function lookAlikes(places, smallest) {
  /** @param {Place} place Tested for being a control or panel, which are grouped by kind alone. */
  const isMixed = ({ kind, isScreen }) => !isScreen || kind === "panel";
  /** @param {Place} place */
  const likeness = (place) =>
    isMixed(place) ? place.kind : `${place.kind} ${place.screen.template ?? place.id}`;
  return [...Map.groupBy(places, likeness).values()]
    .flatMap((alike) => (isMixed(alike[0]) ? [alike] : sections(alike)))
    .flatMap((alike) =>
      alike.length >= smallest + (isMixed(alike[0]) ? 1 : 0) && alike[0].kind !== "dialog"
        ? [alike]
        : [...Map.groupBy(alike, (place) => place.name).values()],
    );
}

/**
 * Names a group by what its members share: a name, a part of a title, a folder or their kind.
 * @param {Place[]} places
 */
function groupName(places) {
  const names = [...new Set(places.map((place) => place.name))];
  const [{ kind, isScreen, screen }] = places;
  if (names.length === 1) return names[0];
  if (!isScreen || kind === "panel") return KINDS[kind].plural;
  if (places.every(isView)) return "Other views";
  /** @param {string} part */
  const isShared = (part) =>
    places.every(
      ({ screen, parent }) => screen.title.includes(part) && !parent?.screen.title.includes(part),
    );
  const lead = names[0].split(": ")[0];
  if (names.every((name) => name.startsWith(`${lead}: `))) return lead;
  const shared = screen.title.find(isShared);
  if (shared || names.length <= LISTED) return shared ?? names.join(", ");
  const [folder, ...others] = new Set(places.map(folderOf));
  const last = others.length === 0 && folder.split("/").at(-2);
  return last ? `${last}/…` : KINDS[kind].plural;
}

/**
 * @param {Place[]} places The root first.
 * @param {boolean} grouped
 * @returns {Tree}
 */
function growTree(places, grouped) {
  /** @type {Branch[]} */
  const all = [];
  /** @type {Map<Place, Branch>} */
  const branchOf = new Map();
  /**
   * @param {Place[]} members
   * @param {Branch | null} parent
   */
  const add = (members, parent, name = groupName(members)) => {
    const kind = members[0]?.kind ?? "broken";
    const sizes = { below: 0, interest: KINDS[kind].interest + Math.log2(members.length || 1) };
    /** @type {Branch} */
    const branch = {
      id: `b${all.length}`,
      kind,
      name,
      places: members,
      parent,
      children: [],
      ...sizes,
      shown: !parent,
    };
    all.push(branch);
    parent?.children.push(branch);
    for (const place of members) branchOf.set(place, branch);
    return branch;
  };
  const root = add([places[0]], null);
  const strays = places.slice(1).filter((place) => !place.parent);
  const noRoute = strays.length > 0 && add([], root, "No known route");
  // `all` grows during the loop. Recursion could overflow the stack on a deep site.
  for (const branch of all) {
    const next = branch === noRoute ? strays : branch.places.flatMap((place) => place.children);
    const smallest = branch === root ? SMALLEST_GROUP.atRoot : SMALLEST_GROUP.elsewhere;
    const groups = grouped ? lookAlikes(next, smallest) : next.map((place) => [place]);
    for (const members of groups) add(members, branch);
    branch.children.sort(
      (a, b) =>
        KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind) || a.name.localeCompare(b.name),
    );
  }
  for (const { parent, below, places, interest } of all.toReversed()) {
    if (!parent) continue;
    parent.below += below + places.length;
    parent.interest += interest;
  }
  return { root, all, branchOf };
}

/**
 * Shows the branches with the highest interest, until the drawing has `rows` rows.
 * @param {Tree} tree
 * @param {number} rows
 * @param {(branch: Branch) => boolean} fits Whether a branch fits in the drawing's width.
 */
function showOverview({ root, all }, rows, fits) {
  for (const branch of all) branch.shown = branch === root;
  /** @param {Branch} branch */
  const worth = (branch) =>
    branch.interest * (branch.parent === root ? 16 : branch.parent?.parent === root ? 2 : 1);
  const waiting = [...root.children];
  const forked = new Set();
  while (waiting.length > 0 && rows > 0) {
    const best = waiting.reduce((a, b) => (worth(b) > worth(a) ? b : a));
    waiting.splice(waiting.indexOf(best), 1, ...best.children.slice(0, 1000).filter(fits));
    best.shown = true;
    // A first child shares its parent's row, except under the root.
    if (best.parent === root || forked.has(best.parent)) rows -= 1;
    forked.add(best.parent);
  }
}

/**
 * A tree node and its ancestors, the root first.
 * @template {{ parent: T | null }} T
 * @param {T} last
 */
function lineage(last) {
  const line = [last];
  for (let above = last.parent; above; above = above.parent) line.push(above);
  return line.reverse();
}

/**
 * How many places lie in and below a branch's hidden children.
 * @param {Branch} branch
 */
function hiddenBelow(branch) {
  const hidden = branch.children.filter((child) => !child.shown);
  return hidden.reduce((sum, child) => sum + child.places.length + child.below, 0);
}

/**
 * The shown branches, each before its children.
 * @param {Branch} root
 */
function shownBranches(root) {
  const shown = [root];
  for (const branch of shown)
    for (const child of branch.children) if (child.shown) shown.push(child);
  return shown;
}
