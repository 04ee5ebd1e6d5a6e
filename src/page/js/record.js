// The labelled values and the text of a page that shows one record.

/** @typedef {[label: string, value: string]} Pair */

const LONGEST_LABEL = 60;
/** The names of a label, and of the value after it. A badge is often called a label too. */
const LABEL_NAME = /(label|key|term|name)(\s|$)/i;
const VALUE_NAME = /(value|content|data|val)(\s|$)/i;
const PASSWORD_LABEL = /^(\w+ )?(password|passphrase)\W*$/i;
/** The names of fields whose values are credentials, even if they are shown as plain text. */
const CREDENTIAL_FIELD = /passw|passphrase|pwd|secret|token|(api|access|private).?key|cvc|cvv|(^|[^a-z])otp/i;
/** The most pairs and lines that are reported, and the longest. The caller keeps less, after it has masked secrets. */
const MAX_PARTS = 2000;
const MAX_PART = 10000;

/**
 * @param {VisibleNode} list A `<dl>`.
 * @returns {Pair[]}
 */
function definitionPairs(list) {
  /** @type {Pair[]} */
  const pairs = [];
  for (const node of findAll(list, ({ tag }) => tag === "dt" || tag === "dd")) {
    const last = pairs.at(-1);
    if (node.tag === "dt") pairs.push([textOf(node), ""]);
    else if (last) last[1] = [last[1], cellText(node)].filter(Boolean).join(", ");
  }
  return pairs;
}

/**
 * @param {VisibleNode} table
 * @returns {Pair[]} Its rows, if each is a label and a value, or several of those with header cells as labels.
 */
function tablePairs(table) {
  if (tableRun(table)?.columns.length !== 0) return [];
  const rows = findAll(table, isRow).map((row) => findAll(row, isCell)).filter((cells) => cells.length > 1);
  const pairsUp = (/** @type {VisibleNode[]} */ cells) => cells.length === 2 || (cells.length % 2 === 0 && cells.every((cell, at) => (cell.tag === "th") === (at % 2 === 0)));
  if (!rows.every(pairsUp)) return [];
  const cells = rows.flat();
  return cells.flatMap((cell, at) => (at % 2 === 0 && !cells[at + 1].rich ? [/** @type {Pair} */ ([textOf(cell), cellText(cells[at + 1])])] : []));
}

/**
 * @param {VisibleNode} node
 * @returns {Pair[]} Its label and its value, if it is a label and then a value that cannot be edited.
 */
function labelledPair(node) {
  if (!node.spaced || node.rich || node.size > LONGEST_ITEM || isHeading(node)) return [];
  const [first, ...rest] = node.kids.filter((kid) => (typeof kid === "string" ? kid.trim() : kid.size > 0 || iconText(kid)));
  if (typeof first === "string") {
    const [, label, value] = (node.size <= 120 && textOf(node).match(/^(\p{L}[\p{L}-]*(?: [\p{L}-]+){0,2})[:：] (.+)$/u)) || [];
    return label && first.includes(label) ? [[label, value]] : [];
  }
  const isValue = typeof rest[0] === "object" && VALUE_NAME.test(namesOf(rest[0].el));
  const isLabel = (/** @type {VisibleNode | string} */ at) =>
    typeof at !== "string" && at.size <= LONGEST_LABEL && ((at.tag === "label" && !Reflect.get(at.el, "control")) || (at.tag !== "label" && /[:：]$/.test(textOf(at))) || (isValue && LABEL_NAME.test(namesOf(at.el))));
  if (!first || rest.length === 0 || !isLabel(first) || rest.some(isLabel) || findAll(node, isField).length > 0) return [];
  const value = squash(rest.map((kid) => rawText(kid)).join(" ")) || squash(rest.map((kid) => (typeof kid === "string" ? "" : iconText(kid))).join(" "));
  return [[textOf(first), value]];
}

/**
 * @param {VisibleNode} node
 * @param {Set<VisibleNode>} used The nodes to leave out. It receives those that were read as pairs.
 * @returns {Pair[]} The labelled values in it that are not fields.
 */
function shownPairs(node, used) {
  if (node.navigation || node.size === 0 || node.tag === "pre" || used.has(node)) return [];
  const pairs = node.tag === "dl" ? definitionPairs(node) : isTable(node) ? tablePairs(node) : labelledPair(node);
  if (pairs.length > 0 && pairs.every(([label]) => label.length <= LONGEST_LABEL)) {
    used.add(node);
    return pairs.filter(([label]) => !PASSWORD_LABEL.test(label));
  }
  return isTable(node) && tableRun(node) ? [] : childrenOf(node).flatMap((kid) => shownPairs(kid, used));
}

/**
 * @param {VisibleNode} node
 * @returns {string} What a field holds, as a person sees it.
 */
function heldValue(node) {
  const input = /** @type {HTMLInputElement} */ (node.el);
  const kind = fieldKind(node);
  if (/^(checkbox|toggle|radio)$/.test(kind)) return input.checked || input.getAttribute("aria-checked") === "true" ? "yes" : "no";
  if (node.tag === "select") return [.../** @type {HTMLSelectElement} */ (node.el).selectedOptions].map((option) => squash(option.textContent)).filter(hasWords).join(", ");
  if (node.standIn && editorIn(node.standIn.el)?.isContentEditable) return squash(editorIn(node.standIn.el)?.innerText);
  return kind === "file" ? "" : FIELD_TAGS.has(node.tag) ? input.value.trim().toWellFormed() : textOf(node);
}

/**
 * @param {VisibleNode} root
 * @returns {Pair[]} The fields that hold something, but for search boxes, credentials and the boxes that select rows.
 */
function fieldPairs(root) {
  const picksRow = (/** @type {VisibleNode} */ node) => fieldKind(node) === "checkbox" && closest(node, isRow) && !Reflect.get(node.el, "labels")?.length;
  const nodes = gatherFields(root, []).filter((node) => !node.navigation && !isSearchBox(node) && !isPrivate(node.el) && !picksRow(node));
  const groups = Map.groupBy(nodes.slice(0, MAX_PARTS), (node) => (fieldKind(node) === "radio" ? (node.el.getAttribute("name") ?? node) : node));
  return [...groups.values()].flatMap((group) => {
    const { label, kind, name } = group.length > 1 ? describeRadios(group, () => "") : describeField(group[0], () => "");
    if (label === kind || CREDENTIAL_FIELD.test(`${label} ${name} ${group[0].el.id}`)) return [];
    const { el } = group[0];
    // A dropdown with no form or label is a menu.
    if (kind === "dropdown" && !el.closest("form") && !el.parentElement?.querySelector("label")) return [];
    const chosen = group.length > 1 && group.find((radio) => heldValue(radio) === "yes");
    const value = chosen ? fieldLabel(chosen, "radio") : group.length > 1 ? "" : heldValue(group[0]);
    return value && value !== label ? [/** @type {Pair} */ ([columnHeader(group[0]) || label, value])] : [];
  });
}

/**
 * @param {VisibleNode} node
 * @param {Set<VisibleNode>} used The nodes to leave out.
 * @returns {string} Its text outside navigation, labels and buttons, with a line for each block.
 */
function recordText(node, used) {
  if (node.navigation || used.has(node) || node.tag === "label" || node.tag === "button" || isField(node)) return " ";
  if (isRow(node) && !node.rich) return `\n${findAll(node, isCell).map(cellText).filter(Boolean).join(" | ") || textOf(node)}\n`;
  const text = node.kids.map((kid) => (typeof kid === "string" ? kid.replace(/\s+/g, " ") : recordText(kid, used))).join("");
  return node.block || node.tag === "br" ? `\n${text}\n` : node.spaced ? ` ${text} ` : text;
}

/** @returns {{headings: string[], shown: Pair[], held: Pair[], lines: string[]}} The topmost dialog or else the page, as `page::SeenRecord` reads it. */
function readRecord() {
  const page = seePage();
  if (!page) return { headings: [], shown: [], held: [], lines: [] };
  const root = findEvery(page, (node) => node.dialog && node.size > 0).at(-1) ?? page;
  // A narrow list of links is a menu, or lists other records.
  const leadsAway = (/** @type {VisibleNode} */ item) => item.el.matches("a[href], button") || item.el.querySelector("a[href]");
  const sideLists = readContent(root, []).runs.filter(({ node, run }) => isSideList(node) && run.nodes.length > 2 && run.nodes.every(leadsAway));
  const used = new Set(sideLists.map(({ node }) => node));
  /** @type {(pairs: Pair[]) => Pair[]} */
  const limited = (pairs) => pairs.filter(([label]) => hasWords(label)).slice(0, MAX_PARTS).map(([label, value]) => [bareLabel(label), shorten(value, MAX_PART)]);
  const shown = limited(shownPairs(root, used));
  const lines = recordText(root, used).split("\n").map(squash).filter(hasWords);
  return {
    headings: readStructure(root).headings.slice(0, MAX_PARTS),
    shown,
    held: limited(fieldPairs(root)),
    lines: lines.slice(0, MAX_PARTS).map((line) => shorten(line, MAX_PART)),
  };
}
