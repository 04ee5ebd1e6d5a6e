// The page as short lines of text, in which each control has its ref.

/**
 * A line, then the ref of the list that it is in and its row there, or zeros.
 * @typedef {[string, number, number]} Line
 * @typedef {{within?: number, urls?: boolean, controls?: boolean}} OutlineOptions
 */

const SHOWN_OPTIONS = 12;
const SHOWN_VALUE = 120;
const SHOWN_CANVAS_TEXTS = 60;
/** A line is broken before the first control that comes after this many characters. */
const LONG_LINE = 400;
/** At least this many similar siblings form a list that can be folded. */
const LEAST_ROWS = 8;

/** @param {string} text */
const quoted = (text) => native.stringify(text);

/**
 * @param {string} text
 * @returns {string} The text, escaped so that no part of it can be mistaken for a control's `[ref …]` token.
 */
const plain = (text) => text.replace(/\[(?=\d+(\s|$))/g, "\\[");

/**
 * @param {Usable} usable
 * @param {boolean} [urls]
 * @returns {string} As `[7 textbox "Name" required ="Ada"]`.
 */
function tokenOf(usable, urls) {
  const { node, role, name, hint, href, field } = usable;
  const parts = [refOf(node.el), role.replace(/[^\w-].*/s, ""), quoted(name), ...conditionsOf(usable)];
  if (hint && node.size > 0 && !node.el.matches("[aria-expanded=true]") && hint === shorten(textOf(node), 160)) parts.push(`shows ${quoted(hint)}`);
  const held = field && heldBy(usable);
  if (held && held !== name) parts.push(`=${quoted(shorten(held, SHOWN_VALUE))}`);
  if (node.tag === "select") {
    const options = [.../** @type {HTMLSelectElement} */ (node.el).options];
    const more = options.length > SHOWN_OPTIONS ? ` +${options.length - SHOWN_OPTIONS}` : "";
    parts.push(`of ${options.slice(0, SHOWN_OPTIONS).map((option) => quoted(shorten(squash(option.label), 60))).join(",")}${more}`);
  }
  if (href && (urls || role === "frame")) parts.push(shorten(href.startsWith(`${location.origin}/`) ? href.slice(location.origin.length) : href, 300));
  return `[${parts.join(" ")}]`;
}

/**
 * @param {VisibleNode} node
 * @returns {string} The heading of the region that begins at it, if one does.
 */
function regionOf(node) {
  if (node.dialog) return `dialog ${quoted(layerTitle(node))}:`;
  if (node.navigation && !node.parent?.navigation) return "nav:";
  if (node.role === "alert" && node.size > 0) return "alert:";
  if (node.role === "menu") return "menu:";
  return node.tag === "iframe" || node.tag === "frame" ? "frame:" : "";
}

/**
 * @param {VisibleNode} node
 * @returns {boolean} Whether its children are the rows of a list.
 */
function repeats(node) {
  if (node.kids.length < LEAST_ROWS || node.tag === "form" || isRow(node)) return false;
  const kids = childrenOf(node).filter((kid) => kid.tag !== "br");
  if (kids.length < LEAST_ROWS || node.size > kids.length * LONGEST_CARD) return false;
  const signature = signatureOf(kids[kids.length >> 1]);
  const like = kids.filter((kid) => isRow(kid) || isListItem(kid) || (signatureOf(kid) === signature && kid.tag !== "p" && !kid.rich));
  return like.length >= kids.length * 0.8;
}

/**
 * @param {OutlineOptions} options
 * @returns {Line[] | null} Open dialogs come first. Null if `within` has gone.
 */
function readOutline({ within, urls, controls }) {
  const page = seePage();
  if (!page) return [];
  const part = within == null ? page.el : elementOf(within);
  const root = part === page.el ? page : findAll(page, (node) => node.el === part)[0];
  if (!root) return null;
  const usable = findUsable(page);
  const hidden = Map.groupBy([...usable.values()].filter(({ node, field }) => field && !node.parent?.kids.includes(node)), ({ node }) => node.parent);
  /** @type {Line[]} */
  const lines = [];
  /** @type {string[]} The headings of regions that have had no line yet. */
  const due = [];
  let [line, lead, depth, list, row] = ["", "", 0, 0, 0];

  function endLine() {
    const text = squash(line).replace(/^(\| ?)+|( ?\|)+$/g, "");
    line = "";
    if (!text || !(hasWords(text) || text.length > 2)) return;
    for (const heading of due.splice(0)) lines.push([heading, list, row]);
    lines.push([" ".repeat(depth) + lead + text, list, row]);
    lead = "";
  }

  /** @param {Usable} one */
  function put(one) {
    if (line.length > LONG_LINE) endLine();
    line += ` ${tokenOf(one, urls)} `;
  }

  /** @param {HTMLElement} canvas */
  function putCanvasTexts(canvas) {
    const texts = textsWithRefs(canvas);
    if (texts.length > 0) line += " canvas: ";
    for (const { ref, text } of texts.slice(0, SHOWN_CANVAS_TEXTS)) {
      if (line.length > LONG_LINE) endLine();
      line += ` [${ref} text ${quoted(text)}] `;
    }
    if (texts.length > SHOWN_CANVAS_TEXTS) line += ` … ${texts.length - SHOWN_CANVAS_TEXTS} more in the text view `;
    if (drawingOf(canvas)?.isCut) line += ` (only its first ${MOST_DRAWN} texts were kept) `;
  }

  /**
   * @param {VisibleNode} node
   * @param {boolean} mute Whether to omit the node's text, because a control's name already includes it.
   * @param {boolean} flat Whether it is in a row, which stays on one line.
   */
  function visit(node, mute, flat) {
    const { el, tag } = node;
    const own = usable.get(el);
    const region = own ? "" : regionOf(node);
    const heads = isHeading(node) && !mute && !flat;
    const breaks = region || (node.block && !flat) || (tag === "br" && !flat);
    if (breaks) endLine();
    else if (node.spaced) line += isCell(node) && !controls ? " | " : " ";
    if (region) due.push(" ".repeat(depth++) + region);
    if (heads) lead = `${"#".repeat(Number(tag[1]) || 2)} `;
    if (own) put(own);
    hidden.get(node)?.forEach(put);
    const alt = tag === "img" && !mute && !controls && squash(el.getAttribute("alt"));
    if (alt) line += ` (image ${quoted(shorten(alt, 80))}) `;
    if (tag === "canvas" && !controls) putCanvasTexts(el);
    const labelled = tag === "label" && /** @type {HTMLLabelElement} */ (el).control;
    const named = own ? (own.field ? own.role !== "dropdown" || node.size <= SHOWN_VALUE : node.size <= 160) : labelled && usable.get(labelled)?.name === bareLabel(textOf(node));
    const silent = mute || Boolean(named);
    const isEntry = (isRow(node) || isListItem(node)) && node.size < LONG_LINE && findAll(node, (kid) => isList(kid) || isRow(kid)).length === 0;
    const begins = !list && node !== root && repeats(node);
    if (begins) {
      endLine();
      [list, row] = [refOf(el), 0];
    }
    for (const kid of node.kids) {
      if (typeof kid === "string") line += silent || (controls && !lead) ? " " : plain(kid);
      else if (!kid.dialog || root !== page) visit(kid, silent, flat || isEntry || heads || Boolean(own && node.size <= 160));
      if (begins && typeof kid !== "string" && kid.tag !== "br") row++;
    }
    if (breaks || begins) endLine();
    else if (node.spaced) line += " ";
    if (begins) [list, row] = [0, 0];
    if (heads) lead = "";
    if (region && depth--) due.pop();
  }

  /** @type {(node: VisibleNode) => VisibleNode[]} */
  const dialogsIn = (node) => findAll(node, (kid) => kid.dialog).flatMap((dialog) => [dialog, ...dialogsIn(dialog)]);
  for (const node of root === page ? [...dialogsIn(page).reverse(), page] : [root]) visit(node, false, false);
  endLine();
  return lines;
}
