// Lists, trees and cards, and telling them from toolbars. Tables are read in tables.js.

/**
 * @typedef {{text?: string, cells?: string[], level?: number, links?: Link[]}} Item
 * @typedef {{item: Item, parts: VisibleNode[]}} Entry An item, and the nodes that draw it.
 * @typedef {{kind: string, title: string, shape: string, secondary: boolean, columns: string[], count: number, items: Item[]}} Collection
 * @typedef {{kind: string, nodes: VisibleNode[], columns: string[], entries: Entry[]}} Run
 */

const LIST_ROLES = new Set(["list", "tree", "listbox", "feed"]);
const ITEM_ROLES = new Set(["listitem", "treeitem", "option", "article"]);
const CARD_TAGS = /^(div|article|a|li|label|button|.+-.+)$/;
const TOOLBAR_ROLES = new Set(["tablist", "menu", "toolbar"]);
const TOOLBAR_NAME = /tool-?bar|(btn|button)s?[-_]?(group|bar|row)|pagina|pager|paging|breadcrumb|(^|[\s_-])(buttons|tools|actions|tabs|menu|filters)(\s|$)/i;
const LIST_NAME = /list(ing)?(\s|$|[-_]group)|(results|items|feed|cards|entries|rows)(\s|$)/i;
const ITEM_NAME = /(item|row|card|entry|result|record)(\s|$)/i;

/** An item with more text than this is a section of prose. */
const LONGEST_ITEM = 1500;
const LONGEST_CARD = 600;
/** The most text of one control in a toolbar. */
const LONGEST_TOOL = 40;
/** More siblings with one class than this are cards, however they are built. */
const MOST_SECTIONS = 5;

/** @param {VisibleNode} node */
const isList = (node) => node.tag === "ul" || node.tag === "ol" || LIST_ROLES.has(node.role) || node.role === "group";
/** @param {VisibleNode} node */
const isListItem = (node) => node.tag === "li" || ITEM_ROLES.has(node.role);

/**
 * @param {VisibleNode} list
 * @returns {Run | null}
 */
function listRun(list) {
  const nodes = findAll(list, isListItem);
  /** @type {Entry[]} */
  const entries = [];
  /** @type {(node: VisibleNode, level: number) => void} */
  const add = (node, level) => {
    const text = squash(rawText(node, isList));
    const stated = Number(node.el.getAttribute("aria-level"));
    if (text) entries.push({ item: { text, level: stated > 0 && stated < 100 ? Math.floor(stated) - 1 : level }, parts: [node] });
    for (const inner of findAll(node, isList)) for (const kid of findAll(inner, isListItem)) add(kid, level + 1);
  };
  for (const node of nodes) add(node, 0);
  if (entries.some(({ item }) => (item.text?.length ?? 0) > LONGEST_ITEM)) return null;
  return { kind: `aria:${LIST_ROLES.has(list.role) ? list.role : "list"}`, nodes, columns: [], entries };
}

/**
 * @param {VisibleNode[]} nodes Siblings with one signature.
 * @returns {Run}
 */
function runOfCards(nodes) {
  return { kind: `repeated:${nodes[0].tag}`, nodes, columns: [], entries: nodes.map((node) => ({ item: { text: textOf(node) }, parts: [node] })) };
}

/**
 * Cards are built alike. The sections of a page, such as its header, its tabs and its content, share only a class.
 * @param {VisibleNode[]} nodes Siblings with one signature.
 * @returns {boolean} Whether each holds boxes, and no kind of box is in more than half of them.
 */
function areSections(nodes) {
  if (nodes.length > MOST_SECTIONS || nodes[0].tag !== "div") return false;
  const boxes = nodes.map((node) => [...new Set(childrenOf(node).filter((kid) => kid.spaced && kid.size > 0).map(signatureOf))]);
  const kinds = Map.groupBy(boxes.flat(), (signature) => signature);
  return boxes.every((own) => own.length > 0) && [...kinds.values()].every((same) => same.length * 2 <= nodes.length);
}

/**
 * @param {VisibleNode} box
 * @returns {Run | null}
 */
function cardRun(box) {
  const kids = childrenOf(box).filter((kid) => kid.size > 0);
  if (kids.length < 3) return null;
  const sample = kids[kids.length >> 1];
  if (!sample.spaced || !CARD_TAGS.test(sample.tag)) return null;
  const signature = signatureOf(sample);
  const nodes = kids.filter((kid) => signatureOf(kid) === signature);
  const needed = signature === "div" ? 6 : 3; // Plain sibling divs are mostly layout.
  if (nodes.length < Math.max(needed, kids.length * 0.6)) return null;
  return nodes.some((node) => node.rich || node.size > LONGEST_CARD) || areSections(nodes) ? null : runOfCards(nodes);
}

/**
 * @param {VisibleNode} node
 * @returns {boolean} Whether the node may be the container of a collection.
 */
function mayHoldItems(node) {
  return node.spaced && node.size > 0 && !node.navigation && !TOOLBAR_ROLES.has(node.role);
}

/**
 * @param {VisibleNode} node
 * @returns {Run | null} The items that this node is the container of, if their markup or their number shows that.
 */
function runOf(node) {
  if (!mayHoldItems(node)) return null;
  if (isTable(node)) return tableRun(node);
  const run = isList(node) && node.role !== "group" ? listRun(node) : node.kids.length > 2 ? cardRun(node) : null;
  return run && run.entries.length > 1 ? run : null;
}

/**
 * @param {Entry[]} entries Two cards.
 * @returns {boolean} Whether they are built alike, and link to two pages whose URLs differ in one part.
 */
function areSiblingRecords(entries) {
  const [one, other] = entries.map(({ parts }) => childrenOf(parts[0]).map(signatureOf).slice(0, 2).join());
  if (entries.length !== 2 || one !== other) return false;
  const [first, second] = linkedItems(entries).map(({ links }) => links?.[0].href.split(/[/?&]/) ?? []);
  const isMoreThanLink = (/** @type {Entry} */ { parts }) => findAll(parts[0], (node) => node.tag === "a").every((link) => link.size < parts[0].size);
  const differing = first.filter((part, at) => part !== second[at]);
  return first.length === second.length && differing.length === 1 && (/\d/.test(differing[0]) || entries.every(isMoreThanLink));
}

/**
 * A list of one entry or of one or two cards. So few are mostly layout, so names or links must show that they are records.
 * `Collection::is_short` has the same numbers.
 * @param {VisibleNode} box
 * @returns {Run | null}
 */
function shortRun(box) {
  if (!mayHoldItems(box) || box.live || box.rich || box.size > LONGEST_CARD * 2 || isTable(box)) return null;
  if (isList(box) && box.role !== "group") {
    const run = listRun(box);
    return run?.entries.length === 1 && (LIST_ROLES.has(box.role) || box.el.querySelector(INTERACTIVE)) ? run : null;
  }
  const kids = childrenOf(box).filter((kid) => kid.size > 0);
  const last = kids.at(-1);
  if (!last?.spaced || !CARD_TAGS.test(last.tag) || kids.length > 3) return null;
  // A heading may come before the cards.
  const nodes = kids.filter((kid, at) => at > 0 || !isHeading(kid));
  const signature = signatureOf(last);
  if (nodes.length > 2 || nodes.some((node) => signatureOf(node) !== signature || node.size > LONGEST_CARD)) return null;
  const run = runOfCards(nodes);
  const named = LIST_NAME.test(namesOf(box.el)) && (last.tag === "article" || ITEM_NAME.test(namesOf(last.el)));
  if (named && (nodes.length === 2 || last.el.matches(INTERACTIVE) || last.el.querySelector(INTERACTIVE))) return run;
  return nodes.length === 2 && signature !== "div" && areSiblingRecords(run.entries) ? run : null;
}

/**
 * @param {VisibleNode} container
 * @param {Run} run
 * @returns {boolean} Whether the run is a toolbar, a pager or a group of buttons, whose items are no records.
 */
function isToolbar(container, { nodes, entries }) {
  if (isTable(container) || container.role === "tree" || entries.some(({ parts }) => parts[0].size > LONGEST_TOOL)) return false;
  const isNamed = (/** @type {VisibleNode | null} */ at) => at && at.size < container.size * 3 && (TOOLBAR_ROLES.has(at.role) || TOOLBAR_NAME.test(namesOf(at.el)));
  const isControl = (/** @type {VisibleNode} */ at) => at.el.matches(INTERACTIVE) || at.cursor === "pointer";
  const isOnlyControl = (/** @type {VisibleNode} */ node) => isControl(node) || findAll(node, isControl).some((control) => control.size === node.size);
  const share = nodes.filter(isOnlyControl).length / nodes.length;
  if (share > 0.3 && (isNamed(container) || isNamed(container.parent))) return true;
  if (share < 0.6) return false;
  if (nodes.length === 1) return !nodes[0].el.matches("a[href]") && !nodes[0].el.querySelector("a[href]") && !LIST_ROLES.has(container.role);
  // Tools stand side by side, and each is one line high.
  const [first, second] = nodes.map((node, at) => (at < 2 ? node.el.getBoundingClientRect() : undefined));
  return Boolean(first && second && second.top < first.bottom - first.height / 2 && first.height < 60);
}

/**
 * @param {VisibleNode} container
 * @param {Run} run
 * @returns {string} Where the run's items sit in the page's structure, which does not depend on their number.
 */
function shapeOfRun(container, { kind, nodes }) {
  return `${kind.startsWith("repeated:") ? signatureOf(nodes[0]).toWellFormed() : ""}<${shapeOf(container)}`;
}

/**
 * @param {VisibleNode} container
 * @param {Run} run
 * @returns {HTMLElement | undefined} The scroll box of a list that draws only the rows in view.
 */
function virtualBox(container, { nodes }) {
  if (nodes.length < 3) return undefined;
  const last = nodes[nodes.length - 1];
  const box = closest(last.parent, (node) => node.scrolls && node.el.scrollHeight > node.el.clientHeight * 1.5);
  if (!box || box.tag === "body" || box.size > container.size * 1.5) return undefined;
  const drawn = last.el.getBoundingClientRect().bottom - nodes[0].el.getBoundingClientRect().top;
  return drawn < box.el.scrollHeight * 0.7 ? box.el : undefined;
}

/**
 * Scrolls through a virtual list and gathers each row once.
 * @param {HTMLElement} container
 * @param {HTMLElement} box
 * @param {number} limit
 * @returns {Promise<{items: Item[], whole: boolean}>}
 */
async function gatherRows(container, box, limit) {
  /** @type {Map<string, Item>} */
  const rows = new Map();
  const start = box.scrollTop;
  const deadline = native.now() + 10000;
  let top = 0;
  for (; top < box.scrollHeight && rows.size <= limit && native.now() < deadline; top += Math.max(box.clientHeight, 20)) {
    box.scrollTo({ top, behavior: "instant" });
    await nextFrame();
    await quiet({ patience: 300, idle: [], skips: false });
    const visible = see(container, null, 0);
    const entries = (visible && runOf(visible))?.entries ?? [];
    // Which link comes first depends on the other rows in view, so a row is known by its text.
    linkedItems(entries).forEach((item, at) => rows.set(native.stringify(entries[at].item), item));
  }
  box.scrollTo({ top: start, behavior: "instant" });
  await nextFrame();
  return { items: [...rows.values()], whole: top >= box.scrollHeight };
}
