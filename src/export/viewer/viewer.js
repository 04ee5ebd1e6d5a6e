// The viewer: it joins the search box, the drawing and the panel, and holds what is selected.

/**
 * The links between shown branches that are not edges of the tree. `wanted` selects them: the
 * chosen place's links, and the kinds that the user has turned on.
 * @param {SiteMap} map
 * @param {Place[]} places
 * @param {Tree} tree
 * @param {Branch[]} shown
 * @param {(from: Place, control: MapControl) => boolean} wanted
 * @returns {CrossLink[]}
 */
function crossLinks(map, places, tree, shown, wanted) {
  const drawn = new Set(shown);
  return shown.flatMap((from) => {
    const targets = from.places.flatMap((place) => {
      const controls = place.isScreen ? place.screen.controls.map((at) => map.controls[at]) : [];
      return controls.flatMap((control) =>
        control.to !== null && wanted(place, control)
          ? (tree.branchOf.get(places[control.to]) ?? [])
          : [],
      );
    });
    /** @param {Branch} to */
    const isNew = (to) => drawn.has(to) && to !== from && to.parent !== from && to !== from.parent;
    return [...new Set(targets)].filter(isNew).map((to) => ({ from, to }));
  });
}

/**
 * @param {string} name
 * @param {boolean} checked
 * @param {() => void} onchange
 */
function toggle(name, checked, onchange) {
  const input = element("input", { type: "checkbox", checked, onchange });
  return { input, label: element("label", {}, input, name) };
}

/**
 * Fills an element, which must have a height, with a viewer.
 * @param {HTMLElement} host
 * @param {SiteMap} map
 * @param {(id: string | null, state: ViewerState) => void} [onSelect] Called after each change, with
 *   the selected place's id or null, and with all that `restore` needs to show the same again.
 */
function mount(host, map, onSelect) {
  host.classList.add("pwg-viewer");
  if (map.screens.length === 0) {
    host.replaceChildren(element("p", { className: "notice" }, "This graph has no screens."));
    return { select() {}, restore() {}, destroy: () => host.replaceChildren() };
  }
  const places = readPlaces(map);
  /** @type {Tree} */
  let tree;
  /** @type {Map<Branch, number>} */
  let sides;
  /** @type {{ branch?: Branch, place?: Place, kind?: Kind }} */
  let chosen = {};
  let isUnfolded = false;

  const report = () => {
    const { branch, place, kind } = chosen;
    /** @param {boolean} isOn */
    const flag = (isOn) => (isOn ? "1" : null);
    onSelect?.(place?.id ?? null, {
      at: place?.id ?? null,
      group: branch && !place ? groupId(branch) : null,
      kind: kind ?? null,
      apart: flag(!grouped.input.checked),
      cross: flag(cross.input.checked),
      navigation: flag(navigation.input.checked),
      unfolded: flag(isUnfolded),
    });
  };

  const draw = () => {
    const shown = shownBranches(tree.root);
    const links = crossLinks(map, places, tree, shown, (from, { siteWide }) =>
      siteWide ? navigation.input.checked : cross.input.checked || from === chosen.place,
    );
    canvas.draw(shown, sides, links, chosen.branch);
  };
  /**
   * @param {Branch} [branch]
   * @param {Place} [place]
   */
  const select = (branch, place = branch?.places.length === 1 ? branch.places[0] : undefined) => {
    chosen = { branch, place };
    for (const near of branch ? [...lineage(branch), ...branch.children] : []) near.shown = true;
    if (place) panel.showPlace(place);
    else if (branch) panel.showGroup(branch);
    else panel.showSite();
    draw();
    if (branch) canvas.bringIntoView(branch);
    report();
  };
  /** @param {Kind} kind */
  const listKind = (kind) => {
    chosen = { kind };
    panel.showKind(kind);
    draw();
    report();
  };
  /** @param {Place} [place] */
  const choose = (place) => select(place && tree.branchOf.get(place), place);
  /** @param {Branch} [branch] */
  const tap = (branch) => {
    if (!branch || branch !== chosen.branch || hiddenBelow(branch) > 0) return select(branch);
    for (const child of branch.children) child.shown = false;
    draw();
  };
  const overview = () => {
    [chosen, isUnfolded] = [{}, false];
    tree = growTree(places, grouped.input.checked);
    const { rows, fits } = canvas.room();
    showOverview(tree, rows, fits);
    sides = chooseSides(tree.root);
    panel.showSite();
    draw();
    canvas.fit();
  };
  const regroup = () => {
    const { place } = chosen;
    overview();
    choose(place);
  };
  const unfold = () => {
    isUnfolded = true;
    for (const branch of tree.all) branch.shown = true;
    sides = chooseSides(tree.root);
    draw();
    canvas.fit();
  };
  /**
   * Makes a change, and then reports it.
   * @param {() => void} change
   */
  const reported = (change) => () => {
    change();
    report();
  };
  // Nothing is reported, so that a link keeps its notice when it is loaded again.
  const showMissing = () => {
    chosen = {};
    panel.showSite();
    panel.warn("What this link names is not on the map. The site may have changed since.");
    draw();
  };
  /** @param {Place} [place] */
  const chooseLinked = (place) => (place ? choose(place) : showMissing());
  /** @param {URLSearchParams} params */
  const restore = (params) => {
    const needsOverview = isUnfolded || grouped.input.checked === params.has("apart");
    grouped.input.checked = !params.has("apart");
    cross.input.checked = params.has("cross");
    navigation.input.checked = params.has("navigation");
    if (needsOverview) overview();
    if (params.has("unfolded")) unfold();
    const [group, kind] = [params.get("group"), KIND_ORDER.find((it) => it === params.get("kind"))];
    if (params.has("at")) return chooseLinked(linkedPlace(params, places, map));
    if (kind) return listKind(kind);
    if (group === null) return select();
    const branch = linkedGroup(group, tree);
    return branch ? select(branch) : showMissing();
  };

  const panel = new Panel(map, places, choose);
  const search = searchBox(makeFinder(places, map), choose);
  const grouped = toggle("Group look-alikes", true, regroup);
  const cross = toggle("Cross links", false, reported(draw));
  const navigation = toggle("Site-wide navigation", false, reported(draw));
  const legend = KIND_ORDER.map((kind) => {
    const count = places.filter((place) => place.kind === kind).length;
    const onclick = () => listKind(kind);
    const number = element("span", { className: "note" }, String(count));
    return count > 0 && element("button", { onclick }, icon(kind), KINDS[kind].plural, number);
  });
  const tools = [
    element("button", { onclick: reported(overview) }, "Overview"),
    element("button", { onclick: reported(unfold) }, "Unfold all"),
    element("button", { onclick: () => canvas.zoom(1 / 1.3), ariaLabel: "Zoom out" }, "−"),
    element("button", { onclick: () => canvas.zoom(1.3), ariaLabel: "Zoom in" }, "+"),
  ];
  const drawing = element("div", {
    className: "drawing",
    role: "img",
    ariaLabel: `Map of ${map.host}`,
  });
  host.replaceChildren(
    element(
      "div",
      { className: "bar top" },
      element("h1", {}, map.host),
      search.box,
      grouped.label,
      cross.label,
      navigation.label,
    ),
    drawing,
    panel.element,
    element(
      "div",
      { className: "bar bottom" },
      ...legend,
      element("div", { className: "tools" }, ...tools),
    ),
  );
  const canvas = new Canvas(drawing, tap);
  overview();

  const mounted = new AbortController();
  const { signal } = mounted;
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => canvas.restyle(), {
    signal,
  });
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const isTyping =
      event.target instanceof Element &&
      event.target.matches("input:not([type=checkbox]), textarea");
    if (event.key === "Escape") select();
    if (event.key !== "/" || isTyping) return;
    event.preventDefault();
    search.input.focus();
    search.input.select();
  };
  document.addEventListener("keydown", onKey, { signal });
  return {
    /** @param {string} id A state's id, or an id that was passed to `onSelect`. */
    select: (id) => chooseLinked(placeWithId(id, places, map)),
    restore,
    destroy() {
      mounted.abort();
      canvas.cy.destroy();
      host.replaceChildren();
    },
  };
}
