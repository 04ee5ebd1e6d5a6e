// Lays out the shown branches as a mind map: the start page in the middle, and a row per leaf.

const ROW = 29;
const GAP = 36;
const ROOT_GAP = 56;

/**
 * Assigns the root's children to the left (-1) or the right (1), balancing the heights of the two
 * sides. A small tree goes entirely on the right.
 * @param {Branch} root
 * @returns {Map<Branch, number>}
 */
function chooseSides(root) {
  const rows = countRows(shownBranches(root));
  const load = { left: 0, right: 0 };
  const isSmall = (rows.get(root) ?? 0) <= 12;
  const tallestFirst = root.children.toSorted((a, b) => (rows.get(b) ?? 0) - (rows.get(a) ?? 0));
  return new Map(
    tallestFirst.map((child) => {
      const side = load.left < load.right && !isSmall ? "left" : "right";
      load[side] += rows.get(child) ?? 1;
      return [child, side === "left" ? -1 : 1];
    }),
  );
}

/** @param {Branch[]} shown Parents come before their children. */
function countRows(shown) {
  /** @type {Map<Branch, number>} */
  const rows = new Map();
  for (const branch of shown.toReversed()) {
    rows.set(branch, branch.children.reduce((sum, child) => sum + (rows.get(child) ?? 0), 0) || 1);
  }
  return rows;
}

/**
 * The centre of each shown branch, and its side.
 * @param {Branch[]} shown The root first, and parents before their children.
 * @param {Map<Branch, number>} sides
 * @param {(branch: Branch) => number} width
 */
function arrange(shown, sides, width) {
  const rows = countRows(shown);
  const spots = new Map([[shown[0], { x: 0, y: 0, side: 0 }]]);
  for (const [branch, spot] of spots) {
    for (const side of spot.side ? [spot.side] : [-1, 1]) {
      const children = branch.children.filter(
        (child) => child.shown && (sides.get(child) ?? side) === side,
      );
      const edge = spot.x + side * (width(branch) / 2 + (spot.side ? GAP : ROOT_GAP));
      const heights = children.map((child) => (rows.get(child) ?? 1) * ROW);
      let top = spot.y - heights.reduce((sum, height) => sum + height, 0) / 2;
      children.forEach((child, at) => {
        spots.set(child, { x: edge + (side * width(child)) / 2, y: top + heights[at] / 2, side });
        top += heights[at];
      });
    }
  }
  return spots;
}
