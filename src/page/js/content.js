// The page's text content: blocks of text, and the collections among them.

/** @typedef {{text: string, navigation?: boolean, live?: boolean, typed?: boolean, listed?: boolean}} Block */

/** The most text that is kept of one page, in characters. */
const MAX_TEXT = 2000000;
/** A list that takes less than this share of the window's width is a side list. */
const SIDE_WIDTH = 0.35;

/** @param {VisibleNode} container */
const isSideList = (container) => !isTable(container) && !container.layer?.dialog && container.el.offsetWidth < innerWidth * SIDE_WIDTH;

/**
 * @param {VisibleNode} root
 * @param {string[]} cuts Receives messages about what was left out.
 * @returns {{blocks: Block[], runs: {node: VisibleNode, run: Run}[]}}
 */
function readContent(root, cuts) {
  /** @type {Block[]} */
  const blocks = [];
  /** @type {{node: VisibleNode, run: Run}[]} */
  const runs = [];
  /** @type {Set<VisibleNode>} */
  const shortItems = new Set();
  let line = "";
  let prose = false;
  let total = 0;
  /** Whether the text is in a short list. */
  let listed = false;

  /** @param {VisibleNode} node */
  function endLine({ navigation, live }) {
    const text = line && squash(line);
    // Skip a navigation line that has only links and buttons: they are already reported as controls.
    if (text && (prose || !navigation)) {
      if (total < MAX_TEXT) blocks.push({ text: shorten(text, MAX_TEXT - total), navigation: navigation || undefined, live: live || undefined, listed: listed || undefined });
      total += text.length;
    }
    line = "";
    prose = false;
  }

  /**
   * @param {VisibleNode} node
   * @param {boolean} linked
   */
  function visit(node, linked) {
    if (node.item || node.size === 0) {
      if (node.spaced) line += " ";
      return;
    }
    const run = runOf(node);
    const short = run || listed ? null : shortRun(node);
    const breaks = node.block || node.live !== node.parent?.live;
    if (breaks) endLine(node.parent ?? node);
    else if (node.spaced) line += " ";
    if (run) {
      if (isToolbar(node, run)) blocks.push(...run.entries.map(({ item }) => ({ text: item.text ?? "", live: node.live || undefined })));
      else runs.push({ node, run });
      for (const item of run.nodes) item.item = true;
    } else if (short && !isToolbar(node, short)) {
      runs.push({ node, run: short });
      for (const item of short.nodes) shortItems.add(item);
    }
    const opensItem = !listed && node.block && shortItems.has(node);
    listed ||= opensItem;
    const inLink = linked || node.tag === "a" || node.tag === "button";
    for (const kid of node.kids) {
      if (typeof kid !== "string") visit(kid, inLink);
      else {
        line += kid;
        prose ||= !inLink && /[\p{L}\d]/u.test(kid);
      }
    }
    if (breaks) endLine(node);
    else if (node.spaced) line += " ";
    if (opensItem) listed = false;
  }

  visit(root, false);
  endLine(root);
  if (total > MAX_TEXT) cuts.push(`Only the first ${MAX_TEXT} characters of text were kept.`);
  return { blocks, runs };
}

/**
 * @param {{node: VisibleNode, run: Run}[]} runs
 * @param {{rows: number, scroll: boolean}} options The most rows to keep of each, and whether to
 *   scroll through virtual lists.
 * @param {string[]} cuts
 * @returns {Promise<Collection[]>}
 */
async function readCollections(runs, { rows, scroll }, cuts) {
  /** @type {Collection[]} */
  const collections = [];
  for (const { node, run } of runs) {
    const box = scroll ? virtualBox(node, run) : undefined;
    const { items, whole } = box ? await gatherRows(node.el, box, rows) : { items: linkedItems(run.entries.slice(0, rows)), whole: true };
    const count = box ? items.length : run.entries.length;
    let { columns } = run;
    if (count === 0 && !columns.some(Boolean)) continue;
    // A table with a fixed header is often drawn as two tables.
    const before = collections.at(-1);
    const width = run.entries[0]?.item.cells?.length ?? Infinity;
    if (before?.count === 0 && columns.length === 0 && [0, 1].includes(before.columns.length - width)) {
      columns = before.columns.slice(0, width);
      collections.pop();
    }
    const title = run.nodes[0].section;
    if (count > rows || !whole) cuts.push(`Only ${Math.min(rows, count)} of ${whole ? count : "more"} rows were kept${title && ` in “${title}”`}.`);
    collections.push({ kind: run.kind, title, shape: shapeOfRun(node, run), secondary: isSideList(node), columns, count, items: items.slice(0, rows) });
  }
  return collections;
}
