// How Cytoscape draws nodes and edges. The colours come from viewer.css.

const FONT = { size: 13, family: "system-ui, sans-serif" };

/** Room in a node for its icon, and around its text. */
const ICON_ROOM = 18;
const TEXT_ROOM = 16;

/**
 * @param {Element} themed
 * @returns {import("cytoscape").StylesheetJson}
 */
function canvasStyle(themed) {
  const computed = getComputedStyle(themed);
  /** @param {string} name */
  const colour = (name) => computed.getPropertyValue(`--${name}`).trim();
  /** @type {Record<string, object>} */
  const rules = {
    node: {
      shape: "round-rectangle",
      width: "data(width)",
      height: 23,
      label: "data(label)",
      color: colour("text"),
      "font-size": FONT.size,
      "font-family": FONT.family,
      "text-valign": "center",
      "text-margin-x": ICON_ROOM / 2 - 1,
      "min-zoomed-font-size": 5,
      "border-width": 1,
      "border-opacity": 0.45,
      "background-width": 14,
      "background-height": 14,
      "background-position-x": "6px",
      "overlay-opacity": 0,
    },
    "node.group": { ghost: "yes", "ghost-offset-x": 3, "ghost-offset-y": 3, "ghost-opacity": 0.8 },
    "node.skipped": { "border-style": "dashed", "border-opacity": 0.8 },
    "node.root": { height: 34, "border-width": 2, "border-opacity": 1 },
    "node.hover, node.linked": { "border-opacity": 1 },
    edge: { width: 1.25, "line-color": colour("edge"), events: "no" },
    "edge.route": {
      "curve-style": "round-taxi",
      "taxi-direction": "horizontal",
      "taxi-turn": `${GAP / 2}px`,
      "taxi-turn-min-distance": 2,
      "taxi-radius": 8,
    },
    "edge.link": {
      "curve-style": "straight",
      "line-style": "dashed",
      "line-dash-pattern": [4, 3],
      "line-color": colour("link"),
      "target-arrow-color": colour("link"),
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.7,
      width: 1,
      opacity: 0.35,
    },
    "edge.linked": { opacity: 0.75 },
    "edge.on-route": { width: 3, "line-color": colour("accent"), "z-index": 1 },
  };
  for (const kind of KIND_ORDER) {
    rules[`node[kind = "${kind}"]`] = {
      "background-color": colour(`${kind}-fill`),
      "border-color": colour(kind),
      "background-image": iconUrl(kind, colour(kind)),
    };
  }
  rules["node.on-route"] = {
    "border-width": 2,
    "border-opacity": 1,
    "border-color": colour("accent"),
  };
  rules["node.chosen"] = {
    "underlay-color": colour("accent"),
    "underlay-opacity": 0.25,
    "underlay-padding": 5,
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
