// The page's text content: blocks of text, and the collections among them.

/** @typedef {{text: string, navigation?: boolean, live?: boolean, typed?: boolean}} Block */

/** The most text that is kept of one page, in characters. */
const MAX_TEXT = 2000000;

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
  let line = "";
  let prose = false;
  let total = 0;

  /** @param {VisibleNode} node */
  function endLine({ navigation, live }) {
    const text = line && squash(line);
    // Skip a navigation line that has only links and buttons: they are already reported as controls.
    if (text && (prose || !navigation)) {
      if (total < MAX_TEXT) blocks.push({ text: shorten(text, MAX_TEXT - total), navigation: navigation || undefined, live: live || undefined });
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
    if (run) {
      runs.push({ node, run });
      for (const item of run.nodes) item.item = true;
    }
    const breaks = node.block || node.live !== node.parent?.live;
    if (breaks) endLine(node.parent ?? node);
    else if (node.spaced) line += " ";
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
  const collections = [];
  for (const { node, run } of runs) {
    const box = scroll ? virtualBox(node, run) : undefined;
    const { items, whole } = box ? await gatherRows(node.el, box, rows) : { items: run.items, whole: true };
    if (items.length === 0) continue;
    const title = run.nodes[0].section;
    if (items.length > rows || !whole) {
      const of = whole ? items.length : "more";
      cuts.push(`Only ${Math.min(rows, items.length)} of ${of} rows were kept${title && ` in “${title}”`}.`);
    }
    collections.push({ kind: run.kind, title, columns: run.columns, count: items.length, items: items.slice(0, rows) });
  }
  return collections;
}
