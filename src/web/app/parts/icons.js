// Line icons, as SVG paths on a 24×24 grid.

/** @type {(x: number, y: number, r: number) => string} */
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** @type {Record<string, string>} */
const PATHS = {
  ask: `${ring(11, 11, 6.5)}M16 16l4.5 4.5`,
  graph: `${ring(5.5, 12, 2.5)}${ring(18, 6, 2.5)}${ring(18, 18, 2.5)}M8 11l7.5-4M8 13l7.5 4`,
  explore: `${ring(12, 12, 9)}M15.5 8.5l-2 5-5 2 2-5z`,
  query: "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  changes: "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5M12 8v4l3 2",
  crawl: `${ring(12, 12, 9)}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18`,
  flows: "M4 4h7v6H4zM13 14h7v6h-7zM7.5 10v4a3 3 0 0 0 3 3H13",
  chat: "M4 5h16v11h-9l-4.5 4v-4H4z",
  actions: "M13 3L5 13.5h6L10.5 21 19 10.5h-6z",
  guides: "M12 6.5C10 5 7 4.5 4 5v13c3-.5 6 0 8 1.5 2-1.5 5-2 8-1.5V5c-3-.5-6 0-8 1.5v13",
  access: "M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6z",
  logins: `${ring(8, 15.5, 4)}M11 12.5L20 4M16.5 7.5l3 3`,
  live: "M3 5h18v12H3zM9 21h6M12 17v4",
  back: "M19 12H5M11 6l-6 6 6 6",
  next: "M5 12h14M13 6l6 6-6 6",
  reload: "M20 12a8 8 0 1 1-2.5-5.8L20 8.5M20 4v4.5h-4.5",
  keyboard: "M3 6h18v12H3zM7 10h.2M12 10h.2M17 10h.2M8 14.5h8",
  pause: "M8.5 5v14M15.5 5v14",
  play: "M7 5v14l12-7z",
  stop: "M6.5 6.5h11v11h-11z",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  save: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  check: "M5 12.5l4.5 4.5L19 7.5",
  menu: "M4 7h16M4 12h16M4 17h16",
  close: "M6 6l12 12M18 6L6 18",
  add: "M12 5v14M5 12h14",
  up: "M6 14.5l6-6 6 6",
  down: "M6 9.5l6 6 6-6",
  remove: "M4 7h16M9.5 7V4h5v3M6.5 7l1 13h9l1-13",
  enlarge: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  info: `${ring(12, 12, 9)}M12 11v5.5M12 7.5v.2`,
  warning: "M12 4l9.5 16h-19zM12 10v4.5M12 17.2v.2",
  lock: "M5.5 11h13v9h-13zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
};

/** @param {string} name */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  path.setAttribute("d", PATHS[name] ?? PATHS.info);
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.classList.add("glyph");
  svg.ariaHidden = "true";
  svg.append(path);
  return svg;
}
