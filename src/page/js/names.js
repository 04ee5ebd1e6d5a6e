// The name of a control, and the context that distinguishes it from controls with the same name.

const TOOLTIP_ATTRIBUTE = /^(title|(data-)?([a-z]+-)*(tooltip(-content|-text|-title)?|original-title|tip|tippy-content)|data-(bs-)?title)$/;
const ICON_CLASS = /(?:^|\s)(?:fa|bi|icon|icons|ico|octicon|mdi|glyphicon|lucide|ti|pi|ri|bx|feather|anticon|[a-z]+-icon)-([a-z][a-z-]+)/g;
const ICON_STYLE = /^(fw|lg|sm|xs|md|solid|regular|light|only|button|btn|spin|left|right|wrapper|container)$/;

/** The meanings of symbols that are used as a button's whole label. */
const GLYPHS = new Map(
  Object.entries({ "×✕✖✗": "close", "☰≡": "menu", "⋮⋯…": "more", "+＋": "add", "✎✏": "edit", "🗑": "delete", "⚙": "settings", "⏻🚪": "sign out", "🔍": "search", "⬇⤓": "download" })
    .flatMap(([glyphs, word]) => [...glyphs].map((glyph) => [glyph, word])),
);

/** Maps icon names that describe a shape, such as "cog", to their meaning, such as "settings". */
const PICTURES = new Map(
  Object.entries({ menu: "bars,hamburger,burger", add: "plus", settings: "cog,cogs,gear", edit: "pencil,pen", close: "times,x,xmark", search: "magnifying glass", more: "ellipsis,ellipsis h,ellipsis v,kebab horizontal,three dots,caret down,chevron down" })
    .flatMap(([word, names]) => names.split(",").map((name) => [name, word])),
);

/** @param {string} text */
const hasWords = (text) => /[\p{L}\d]/u.test(text);

/**
 * @param {string} name An identifier such as `firstName` or `sign-out`.
 * @returns {string}
 */
function spellOut(name) {
  return squash(name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_.[\]]+/g, " ")).toLowerCase();
}

/**
 * An element's computed style, but with `<br>` as a block: accessible names get spaces only around blocks.
 * @param {Element} el
 * @param {string} [pseudo]
 * @returns {Pick<CSSStyleDeclaration, "getPropertyValue">}
 */
function styleForName(el, pseudo) {
  const style = getComputedStyle(el, pseudo);
  if (el.localName !== "br" || style.display !== "inline") return style;
  return { getPropertyValue: (name) => (name === "display" ? "block" : style.getPropertyValue(name)) };
}

/**
 * @param {Element} el
 * @returns {string}
 */
function accessibleName(el) {
  try {
    return squash(domAccessibility.computeAccessibleName(el, { computedStyleSupportsPseudoElements: true, getComputedStyle: styleForName }));
  } catch {
    return squash(el.getAttribute("aria-label")); // The page has replaced a built-in.
  }
}

/**
 * @param {Element | null | undefined} el
 * @returns {string}
 */
function tooltipOf(el) {
  for (const name of el?.getAttributeNames() ?? []) {
    const text = name !== "href" && name !== "class" && TOOLTIP_ATTRIBUTE.test(name) && squash(el?.getAttribute(name));
    if (text && text !== "true") return text;
  }
  return "";
}

/**
 * @param {VisibleNode} node
 * @returns {string} The name of the icon that it shows, in words.
 */
function iconOf(node) {
  const glyph = node.size <= 3 && GLYPHS.get([...textOf(node)][0]);
  if (glyph) return glyph;
  for (const el of [node.el, ...Array.prototype.slice.call(node.el.querySelectorAll("i, svg, use, img, span"), 0, 6)]) {
    const classes = [...(el.getAttribute("class") ?? "").matchAll(ICON_CLASS)].map((match) => match[1]);
    const file = el.localName === "use" || el.localName === "img" ? (el.getAttribute("href") ?? el.getAttribute("xlink:href") ?? el.getAttribute("src")) : null;
    const name = el.getAttribute("data-icon") ?? classes.find((word) => !ICON_STYLE.test(word)) ?? file?.match(/(?:^|[/#])([a-z][a-z_-]{2,30})(\.\w+)?$/i)?.[1];
    const words = spellOut(name ?? "").replace(/^icon | o$/g, "");
    if (words) return PICTURES.get(words) ?? words;
  }
  return "";
}

/**
 * @param {VisibleNode} node
 * @param {string | undefined} href
 * @returns {string} A name made of its URL, id or class.
 */
function lastResortName({ el, tag }, href) {
  const place = href && URL.parse(href)?.pathname.split("/").findLast(Boolean)?.replace(/;.*/, "").replace(/\.(html?|php|aspx?|jsp)$/, "");
  const id = el.getAttribute("id");
  const own = testIdOf(el) || (id && !GENERATED_ID.test(id) && id) || el.getAttribute("name");
  const lasting = [...el.classList].findLast((name) => !PASSING_CLASS.test(name));
  return spellOut(place || own || lasting || el.getAttribute("role") || tag).replace(/\d+/g, "").trim() || tag;
}

/**
 * @param {VisibleNode} node
 * @param {string | undefined} href
 * @returns {{name: string, unnamed?: boolean, hint?: string, icon?: string}}
 */
function nameControl(node, href) {
  const { el } = node;
  const shown = node.role === "treeitem" ? squash(rawText(node, isList)) : textOf(node);
  const worded = /\p{L}/u.test(shown);
  const labelled = el.hasAttribute("aria-label") || el.hasAttribute("aria-labelledby");
  const proper = labelled || !hasWords(shown) ? accessibleName(el) : shown;
  const tooltip = tooltipOf(el) || (worded ? "" : tooltipOf(el.firstElementChild) || (node.parent?.size === node.size ? tooltipOf(node.parent.el) : ""));
  const icon = worded ? "" : iconOf(node);
  // Hidden text is a label for screen readers, unless it is a whole menu.
  const hidden = hasWords(proper) || el.querySelector("a, li, [role]:not(svg)") ? "" : squash(el.textContent);
  const name = [proper, shown, tooltip, hidden].find(hasWords) ?? (icon || shown || lastResortName(node, href));
  const hint = [shown, tooltip].find((text) => hasWords(text) && !name.includes(text));
  return { name: shorten(name, 160), unnamed: !hasWords(proper) || undefined, hint: hint && shorten(hint, 160), icon: icon || undefined };
}

/**
 * @param {VisibleNode} node
 * @param {VisibleNode} except
 * @returns {string | null} The first words in a node, or null if `except` comes before them.
 */
function leadingText(node, except) {
  for (const kid of node.kids) {
    if (kid === except) return null;
    let text;
    if (typeof kid === "string") text = squash(kid);
    else if (kid.size === 0 || kid.tag === "button") text = closest(except, (at) => at === kid) ? null : "";
    else text = kid.size <= 80 && !closest(except, (at) => at === kid) ? textOf(kid) : leadingText(kid, except);
    if (text === null || hasWords(text)) return text;
  }
  return "";
}

/**
 * @param {VisibleNode} row
 * @param {VisibleNode} control
 * @returns {string} The first words of a row, skipping a leading cell of action buttons.
 */
function rowLead(row, control) {
  const cells = childrenOf(row);
  const at = cells.findIndex((cell) => closest(control, (up) => up === cell));
  const peers = [row.el.previousElementSibling, row.el.nextElementSibling];
  const place = Array.prototype.indexOf.call(row.el.children, cells[at]?.el);
  const repeats = (/** @type {Element | null} */ peer) => squash(peer?.children[place]?.textContent) === squash(cells[at].el.textContent);
  const isTools = at >= 0 && !cells.slice(0, at).some((cell) => hasWords(textOf(cell))) && (!hasWords(textOf(cells[at])) || peers.some(repeats));
  return leadingText(isTools ? { ...row, kids: row.kids.filter((kid) => kid !== cells[at]) } : row, control) ?? "";
}

/**
 * @param {VisibleNode} node
 * @returns {boolean} Whether the node is inline in running text.
 */
function isInline(node) {
  const line = closest(node.parent, (at) => at.block);
  const words = (line?.kids.length ?? 0) < 200 && line?.kids.filter((kid) => typeof kid === "string").join("");
  return !node.spaced && Boolean(words) && squash(words || "").length >= 30;
}

/**
 * @param {VisibleNode} node
 * @param {string} name
 * @param {boolean} inline
 * @returns {string[]} The first words of the control's row, then the titles of its section and dialog.
 */
function contextOf(node, name, inline) {
  const isEntry = (/** @type {VisibleNode} */ at) => at.item || isRow(at) || isListItem(at);
  let row = inline ? null : closest(node.parent, isEntry);
  // An entry that is nothing but this control, as in a submenu, belongs to the entry around it.
  if (row && row.size === node.size) row = closest(row.parent, isEntry);
  const dialog = node.layer?.dialog ? layerTitle(node.layer) : "";
  const parts = [shorten(row ? rowLead(row, node) : "", 80), node.section, dialog];
  return [...new Set(parts)].filter((part) => part && part !== name);
}

/**
 * @param {VisibleNode} layer
 * @returns {string}
 */
function layerTitle(layer) {
  const labelled = layer.el.hasAttribute("aria-label") || layer.el.hasAttribute("aria-labelledby");
  const isTitle = (/** @type {VisibleNode} */ at) => at.size > 0 && (isHeading(at) || (at.size < 80 && /title|header/i.test(namesOf(at.el))));
  const heading = findAll(layer, isTitle)[0];
  return shorten((labelled && accessibleName(layer.el)) || (heading ? headingText(heading) : ""), 80);
}
