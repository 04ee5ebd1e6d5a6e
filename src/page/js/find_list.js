// Reading a list that the caller knows by its shape or by a selector, however few items it has.

/** The names of an entry that stands in for the rows of an empty list. */
const PLACEHOLDER_NAME = /(^|[\s_-])(empty|placeholder|no[-_]?(results?|data|items?|records?))([\s_-]|$)/i;

/** @typedef {{node: VisibleNode, run: Run}} Found */

/**
 * @param {VisibleNode} node
 * @param {(node: VisibleNode) => boolean} test
 * @returns {VisibleNode[]} Every node below `node` that passes a test, also those inside one that does.
 */
function findEvery(node, test) {
  return findAll(node, test).flatMap((found) => [found, ...findEvery(found, test)]);
}

/**
 * @param {VisibleNode} node
 * @param {string} [signature] That of its cards. Without it, the node is read as a table or a list.
 * @returns {Found[]} The node with its items, if it has any, or column headers.
 */
function itemsOf(node, signature) {
  const cards = signature ? childrenOf(node).filter((kid) => kid.size > 0 && signatureOf(kid) === signature) : [];
  const run = cards.length > 0 ? runOfCards(cards) : signature ? null : isTable(node) ? tableRun(node) : listRun(node);
  if (!run || run.nodes.length === 0) return [];
  if (run.entries.length === 1 && PLACEHOLDER_NAME.test(namesOf(run.entries[0].parts[0].el))) run.entries = [];
  return [{ node, run }];
}

/**
 * @param {VisibleNode} root
 * @param {string} shape As `shapeOfRun` gives it.
 * @returns {Found[]}
 */
function listsWithShape(root, shape) {
  const at = shape.indexOf("<");
  const [signature, boxes] = [shape.slice(0, at), shape.slice(at + 1)];
  const containers = findEvery(root, (node) => mayHoldItems(node) && boxes.startsWith(node.tag) && shapeOf(node) === boxes);
  return containers.flatMap((node) => itemsOf(node, signature)).filter(({ node, run }) => run.entries.length < 2 || !isToolbar(node, run));
}

/**
 * @param {VisibleNode} root
 * @param {string} selector It matches the rows, their list, or a box around the list.
 * @returns {Found[]}
 */
function listsAt(root, selector) {
  const deep = selector.includes(" >>> ");
  const elements = new Set(deep ? [referred[select(selector) ?? -1]?.deref()] : document.querySelectorAll(selector));
  const matches = elements.has(root.el) ? [root] : findAll(root, (node) => elements.has(node.el) && node.size > 0);
  const { runs } = readContent(root, []);
  const isMatch = new Set(matches);
  const rows = runs.flatMap(({ node, run }) => {
    const entries = run.entries.filter(({ parts }) => isMatch.has(parts[0]));
    return entries.length > 0 ? [{ node, run: { ...run, entries } }] : [];
  });
  if (rows.length > 0 || matches.length === 0) return rows;
  const isContainer = (/** @type {VisibleNode} */ node) => isTable(node) || isList(node);
  if (matches.every(isContainer)) return matches.flatMap((node) => itemsOf(node));
  const bodies = runs.filter(({ run }) => run.entries.some(({ parts }) => parts[0].parent && isMatch.has(parts[0].parent)));
  const inside = runs.filter(({ node }) => closest(node, (at) => isMatch.has(at)));
  if (matches.length === 1 && inside.length > 0) return inside;
  if (bodies.length > 0) return bodies;
  const kids = childrenOf(matches[0]).filter((kid) => kid.size > 0);
  const holdsCards = matches.length === 1 && kids.length > 0 && kids.every((kid) => kid.spaced && signatureOf(kid) === signatureOf(kids[0]));
  return [holdsCards ? { node: matches[0], run: runOfCards(kids) } : { node: matches[0].parent ?? root, run: runOfCards(matches) }];
}

/**
 * @param {{rows: number, shape?: string, selector?: string}} wanted The most rows of each list, and which lists.
 * @returns {Promise<{collections: Collection[], cuts: string[]}>} A part of `page::Observation`.
 */
async function readLists({ rows, shape, selector }) {
  const root = seePage();
  if (!root) return { collections: [], cuts: [] };
  readStructure(root);
  /** @type {string[]} */
  const cuts = [];
  const found = selector ? listsAt(root, selector) : listsWithShape(root, shape ?? "");
  const collections = await readCollections(found, { rows, scroll: true }, cuts);
  limitObservation({ controls: [], forms: [], collections, headings: [], features: [], layers: [], cuts }, rows);
  return { collections, cuts };
}
