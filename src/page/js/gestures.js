// What may respond to another gesture than a click: a right click, a chosen option or scrolling.
// Trees and row selection have their own files.

/** The most options that are reported of a select, and the most right-click targets of one kind. */
const MAX_TARGETS = 100;
/** A list with fewer rows than this is taken to be whole. */
const LEAST_LAZY_ROWS = 5;
const URL_LIKE = /^(https?:\/\/|\.{0,2}\/|#[/!]|\?)|\.(html?|php|aspx?|jsp)([?#]|$)/i;

/**
 * @param {object | null} target An element, a document or a window.
 * @param {string} handler The name of the handler, as React spells it.
 * @returns {boolean} Whether the page listens for that event there. React's own listeners at its root do not count.
 */
function handles(target, handler) {
  if (!target) return false;
  const type = handler.slice(2).toLowerCase();
  const counts = Reflect.get(target, LISTENERS);
  const reacts = counts?.encrypted ? (type === "scroll" ? 1 : 2) : 0;
  return counts?.[type] > reacts || hasHandler(target, handler);
}

/**
 * @param {Element} el
 * @param {string} handler
 * @returns {boolean} Whether the element's document or window listens for an event.
 */
const pageHandles = ({ ownerDocument: page }, handler) => [page, page.defaultView].some((target) => handles(target, handler));

/**
 * @param {VisibleNode} node
 * @param {{gesture: string, role: string, name: string, context: string[], shape: string}} own
 * @param {(el: Element) => string} selectorOf
 * @returns {Control}
 */
function describeTarget(node, own, selectorOf) {
  const { el, tag, navigation, layer } = node;
  const kind = own.gesture === "right_click" ? "menu" : "button";
  return { ...own, ref: refOf(el), kind, tag, navigation, locator: { css: selectorOf(el) }, layer: layer ? refOf(layer.el) : undefined };
}

/**
 * @param {VisibleNode} node
 * @returns {VisibleNode | undefined} The innermost node that holds its first words, outside buttons and inner lists.
 */
function leadNode(node) {
  for (const kid of node.kids) {
    if (typeof kid === "string") {
      if (hasWords(kid)) return node;
    } else if (kid.size > 0 && kid.tag !== "button" && kid.role !== "button" && !isList(kid)) {
      const lead = leadNode(kid);
      if (lead) return lead;
    }
  }
  return undefined;
}

/**
 * @param {VisibleNode} lead As `leadNode` gives it.
 * @returns {string} The name of its row.
 */
const leadName = (lead) => shorten(squash(rawText(lead, (kid) => isList(kid) || kid.tag === "button")), 80);

/**
 * The right click lands on the first words of a row, from where it reaches every listener around them.
 * @param {VisibleNode} node
 * @param {boolean} isEntry Whether it is one of several rows or items.
 * @param {(el: Element) => string} selectorOf
 * @returns {Control | undefined}
 */
function rightClickTarget(node, isEntry, selectorOf) {
  const lead = leadNode(node);
  if (!lead) return undefined;
  const name = leadName(lead);
  const context = [...(isEntry ? [name] : []), ...(node.section && node.section !== name ? [node.section] : [])];
  // A folder and a file are two kinds of item, though they are built alike.
  const isBranch = node.el.hasAttribute("aria-expanded") || node.el.querySelector("ul, ol, [role=group]") !== null;
  const shape = `${shapeOf(node)} ${isBranch} ${iconOf(node)}`;
  return describeTarget(lead, { gesture: "right_click", role: "generic", name, context, shape }, selectorOf);
}

/**
 * @param {VisibleNode} root
 * @param {Candidate[]} candidates
 * @returns {{node: VisibleNode, isEntry: boolean}[]} The rows, items and other elements that a right click may open a menu on.
 */
function withRightClickMenu(root, candidates) {
  const controls = new Set(candidates.map(({ node }) => node));
  /** @type {{node: VisibleNode, isEntry: boolean}[]} */
  const found = [];
  /**
   * @param {VisibleNode} node
   * @param {"page" | "box" | null} listener What listens around the node.
   * @param {boolean} inEntry
   * @returns {boolean} Whether anything in the node listens.
   */
  function visit(node, listener, inEntry) {
    if (node.size === 0 || node.role === "menu" || node.live) return false;
    const isBody = node.tag === "body";
    const own = handles(node.el, "onContextMenu") || (isBody && pageHandles(node.el, "onContextMenu"));
    const around = own ? (isBody ? "page" : "box") : listener;
    const isHeader = isRow(node) && childrenOf(node).every((cell) => cell.tag === "th" || cell.role === "columnheader");
    const isEntry = !isHeader && (node.item || isRow(node) || isListItem(node) || node.role === "tab");
    const first = found.length;
    let inner = false;
    for (const kid of node.kids) if (typeof kid !== "string") inner = visit(kid, around, inEntry || isEntry) || inner;
    if (isEntry) {
      if (around || inner) found.splice(first, 0, { node, isEntry });
    } else if (!inEntry && !isBody && found.length === first && (own || (around === "box" && controls.has(node)))) {
      found.push({ node, isEntry: !own || childrenOf(node.parent ?? node).some((kid) => kid !== node && signatureOf(kid) === signatureOf(node)) });
    }
    return own || (inner && !isEntry);
  }
  visit(root, null, false);
  return found;
}

/**
 * @param {VisibleNode} root
 * @param {Candidate[]} candidates
 * @param {(el: Element) => string} selectorOf
 * @returns {Control[]}
 */
function rightClickTargets(root, candidates, selectorOf) {
  const kinds = Map.groupBy(withRightClickMenu(root, candidates), ({ node }) => shapeOf(node));
  const kept = [...kinds.values()].flatMap((alike) => alike.slice(0, MAX_TARGETS));
  return kept.map(({ node, isEntry }) => rightClickTarget(node, isEntry, selectorOf)).filter((target) => target !== undefined);
}

/**
 * @param {VisibleNode} node A select.
 * @param {(el: Element) => string} selectorOf
 * @returns {Control[]} Its options, if choosing one may lead to another page. Those whose value is a URL have it as `href`.
 */
function optionTargets(node, selectorOf) {
  const select = /** @type {HTMLSelectElement} */ (node.el);
  const fields = select.form?.querySelectorAll("select, textarea, input:not([type=hidden], [type=submit], [type=button], [type=image])");
  if (select.multiple || select.disabled || node.layer?.dialog || (fields?.length ?? 0) > 1) return [];
  // In a row, a select mostly sets that record's status.
  const mayGo = handles(select, "onChange") && !closest(node, (at) => at.item || isRow(at));
  const options = [...select.options].filter(({ value, disabled, label }) => value && !disabled && hasWords(label) && (mayGo || URL_LIKE.test(value)));
  if (options.length === 0) return [];
  const label = fieldLabel(node, "select");
  return options.slice(0, MAX_TARGETS).map((option) => {
    const own = { gesture: "choose", role: "option", name: shorten(squash(option.label), 160), context: [label], shape: `${shapeOf(node)} ${label}` };
    const href = URL_LIKE.test(option.value) && option.value.length <= MAX_URL ? linkedUrl(option.value, select)?.href : undefined;
    return { ...describeTarget(node, own, selectorOf), ref: refOf(option), href, selected: option.selected };
  });
}

/**
 * @param {{node: VisibleNode, run: Run}} list
 * @param {(el: Element) => string} selectorOf
 * @returns {Control[]} The list, if it ends its page or scroll box and a script watches the scrolling. It is `selected` if its end is in view.
 */
function scrollTarget({ node, run }, selectorOf) {
  if (run.nodes.length < LEAST_LAZY_ROWS || virtualBox(node, run)) return [];
  const page = node.el.ownerDocument;
  const box = closest(node, (at) => at.scrolls && at.tag !== "body" && at.el.scrollHeight > at.el.clientHeight)?.el;
  if (!handles(box ?? page.body, "onScroll") && !pageHandles(node.el, "onScroll")) return [];
  const scroller = box ?? page.scrollingElement ?? page.body;
  const end = run.nodes[run.nodes.length - 1].el.getBoundingClientRect().bottom - (box?.getBoundingClientRect().top ?? 0);
  if (scroller.scrollHeight - scroller.scrollTop - end > scroller.clientHeight) return [];
  const own = { gesture: "scroll", role: "generic", name: run.nodes[0].section || "List", context: [], shape: shapeOfRun(node, run) };
  return [{ ...describeTarget(node, own, selectorOf), selected: scroller.scrollHeight - scroller.scrollTop <= scroller.clientHeight + 1 }];
}

/**
 * @param {VisibleNode} root
 * @param {{node: VisibleNode, run: Run}[]} runs
 * @param {Candidate[]} candidates
 * @param {(el: Element) => string} selectorOf
 * @returns {Control[]} As `Observation::gesture_targets` reads them.
 */
function readGestureTargets(root, runs, candidates, selectorOf) {
  const options = findAll(root, (node) => node.tag === "select").slice(0, MAX_TARGETS).flatMap((node) => optionTargets(node, selectorOf));
  const ofLists = runs.flatMap((list) => [...scrollTarget(list, selectorOf), ...selectTargets(list, selectorOf)]);
  return [...rightClickTargets(root, candidates, selectorOf), ...options, ...ofLists, ...expandTargets(root, candidates, selectorOf)];
}

/**
 * @param {number} ref An option.
 * @returns {boolean} Whether it was there to be chosen.
 */
function chooseOption(ref) {
  const option = /** @type {HTMLOptionElement | undefined} */ (referred[ref]?.deref());
  const select = option?.closest("select");
  if (!option || !select) return false;
  option.selected = true;
  for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, { bubbles: true }));
  return true;
}

/**
 * @param {number} ref A list.
 * @returns {Promise<boolean>} Whether it was there to be scrolled.
 */
async function scrollToEnd(ref) {
  const list = referred[ref]?.deref();
  if (!list?.isConnected) return false;
  beginAction();
  list.scrollIntoView({ block: "end", behavior: "instant" });
  for (let at = /** @type {Node | null} */ (list); at; at = holderOf(at)) {
    const box = /** @type {Element} */ (at);
    if (box.scrollHeight > box.clientHeight) box.scrollTo({ top: box.scrollHeight, behavior: "instant" });
    // Only the list's own scroll box goes to its end, or the page would scroll that box out of view.
    if (box.scrollTop > 0) break;
  }
  // Scroll listeners and intersection observers run with the next frames.
  await nextFrame();
  await nextFrame();
  return true;
}
