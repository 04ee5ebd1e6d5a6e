// The graph drawing. It keeps Cytoscape's elements in sync with the shown branches.

/** Below this zoom, labels are too small to read comfortably. */
const READABLE = 0.7;
const OVERVIEW_ZOOM = 0.82;
const LONGEST_NAME = 24;
const MARGIN = 24;

/** @typedef {{ from: Branch, to: Branch }} CrossLink */

class Canvas {
  /** @type {Map<string, Branch>} */
  #drawn = new Map();
  #ruler = /** @type {CanvasRenderingContext2D} */ (element("canvas", {}).getContext("2d"));

  /**
   * @param {HTMLElement} container
   * @param {(branch: Branch | undefined) => void} onTap
   */
  constructor(container, onTap) {
    this.container = container;
    this.#ruler.font = `${FONT.size}px ${FONT.family}`;
    const fixed = { autoungrabify: true, autounselectify: true, boxSelectionEnabled: false };
    this.cy = cytoscape({
      container,
      style: canvasStyle(container),
      minZoom: 0.05,
      maxZoom: 2.5,
      ...fixed,
    });
    this.cy.on("tap", ({ target }) =>
      onTap(target === this.cy ? undefined : this.#drawn.get(target.id())),
    );
    this.cy.on("mouseover mouseout", "node", ({ target, type }) => {
      const over = type === "mouseover";
      target.toggleClass("hover", over);
      container.style.cursor = over ? "pointer" : "";
      container.title = over ? (this.#drawn.get(target.id())?.name ?? "") : "";
    });
  }

  restyle() {
    this.cy.style(canvasStyle(this.container));
  }

  /** @param {Branch} branch */
  #label(branch) {
    const letters = [...branch.name.replace(/\s+/g, " ")];
    const name =
      letters.slice(0, LONGEST_NAME).join("") + (letters.length > LONGEST_NAME ? "…" : "");
    const [members, hidden] = [branch.places.length, hiddenBelow(branch)];
    return name + (members > 1 ? ` ×${members}` : "") + (hidden ? `  +${hidden}` : "");
  }

  /** @param {Branch} branch */
  #width = (branch) => this.#ruler.measureText(this.#label(branch)).width + ICON_ROOM + TEXT_ROOM;

  /** How many rows fit in the overview, and a test of whether a branch fits in its width. */
  room() {
    const { clientWidth, clientHeight } = this.container;
    const [width, height] = [clientWidth, clientHeight].map(
      (size) => (size - 2 * MARGIN) / OVERVIEW_ZOOM,
    );
    /** @param {Branch} branch */
    const fits = (branch) => {
      const [root, ...rest] = lineage(branch).map(this.#width);
      return rest.reduce((reach, next) => reach + GAP + next, root / 2) <= width / 2;
    };
    return { rows: 2 * Math.max(12, Math.floor(height / ROW)), fits };
  }

  /**
   * Redraws the graph. If the chosen branch was already drawn, it keeps its screen position.
   * @param {Branch[]} shown
   * @param {Map<Branch, number>} sides
   * @param {CrossLink[]} links
   * @param {Branch | undefined} chosen
   */
  draw(shown, sides, links, chosen) {
    const { cy } = this;
    const spots = arrange(shown, sides, this.#width);
    const before = chosen &&
      this.#drawn.get(chosen.id) === chosen && { ...cy.$id(chosen.id).position() };
    const route = new Set(chosen ? lineage(chosen) : []);
    const linked = new Set(links.filter((link) => link.from === chosen).map((link) => link.to));
    /** @param {Record<string, unknown>} flags */
    const classes = (flags) => Object.keys(flags).filter((name) => flags[name]);

    /** @type {import("cytoscape").ElementDefinition[]} */
    const elements = [];
    for (const [branch, { x, y }] of spots) {
      const { id, kind, parent, places } = branch;
      const marks = {
        "on-route": route.has(branch),
        chosen: branch === chosen,
        linked: linked.has(branch),
      };
      elements.push({
        data: { id, kind, label: this.#label(branch), width: this.#width(branch) },
        position: { x, y },
        classes: classes({ [kind]: true, root: !parent, group: places.length > 1, ...marks }),
      });
      if (!parent) continue;
      const line = classes({ route: true, "on-route": route.has(branch) });
      elements.push({ data: { source: parent.id, target: id }, classes: line });
    }
    for (const { from, to } of links) {
      const line = classes({ link: true, linked: from === chosen });
      elements.push({ data: { source: from.id, target: to.id }, classes: line });
    }
    this.#drawn = new Map(shown.map((branch) => [branch.id, branch]));
    cy.batch(() => {
      cy.elements().remove();
      cy.add(elements);
    });
    const after = chosen && spots.get(chosen);
    if (before && after) {
      cy.panBy({ x: (before.x - after.x) * cy.zoom(), y: (before.y - after.y) * cy.zoom() });
    }
  }

  /** Zooms to show the whole drawing. */
  fit() {
    this.cy.stop(true).resize().fit(this.cy.nodes(), MARGIN);
    if (this.cy.zoom() > 1.1) this.cy.zoom(1.1).center();
  }

  /** @param {number} factor */
  zoom(factor) {
    const renderedPosition = { x: this.cy.width() / 2, y: this.cy.height() / 2 };
    this.cy.zoom({ level: this.cy.zoom() * factor, renderedPosition });
  }

  /**
   * Pans as little as possible to show a branch, with its children and its route if they fit.
   * @param {Branch} branch
   */
  bringIntoView(branch) {
    const { cy } = this;
    const zoom = cy.zoom() < READABLE ? 0.9 : cy.zoom();
    const scale = zoom / cy.zoom();
    const [width, height] = [cy.width(), cy.height()];
    const pan = {
      x: width / 2 - (width / 2 - cy.pan().x) * scale,
      y: height / 2 - (height / 2 - cy.pan().y) * scale,
    };
    /** @type {(pan: number, from: number, to: number, room: number) => number} */
    const within = (pan, from, to, room) => {
      const [least, most] = [MARGIN - from * zoom, room - MARGIN - to * zoom];
      return least > most ? (least + most) / 2 : Math.min(Math.max(pan, least), most);
    };
    for (const wanted of [lineage(branch), [branch, ...branch.children], [branch]]) {
      const ids = new Set(wanted.map(({ id }) => id));
      const box = cy
        .nodes()
        .filter((node) => ids.has(node.id()))
        .boundingBox();
      pan.x = within(pan.x, box.x1, box.x2, width);
      pan.y = within(pan.y, box.y1, box.y2, height);
    }
    const duration = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 250;
    cy.stop(true).animate({ zoom, pan }, { duration, easing: "ease-out" });
  }
}
