// Finding what can be clicked or hovered.

/**
 * @typedef {{node: VisibleNode, kind: string, href?: string, hoverOnly?: boolean, mayHover?: boolean}} Candidate
 * @typedef {Record<string, unknown>} Control As `page::Seen` reads it.
 */

const BUTTON_ROLES = new Set(["button", "link", "tab", "menuitem", "menuitemcheckbox", "menuitemradio", "treeitem"]);
const BUTTON_INPUTS = new Set(["submit", "button", "image", "reset"]);
const TOGGLES = "[aria-expanded], [aria-haspopup]:not([aria-haspopup=false]), [data-toggle], [data-bs-toggle], [popovertarget], [commandfor]";
const POPUPS = "[aria-haspopup]:not([aria-haspopup=false], [aria-haspopup=dialog]), [data-toggle=dropdown], [data-bs-toggle=dropdown], [role=menu], [role=combobox]";
const SELECTED = "[aria-selected=true], [aria-expanded=true], details[open] > summary";
const SENDS = "[data-method]:not([data-method=get i]), [data-turbo-method]:not([data-turbo-method=get i]), [data-confirm], [data-turbo-confirm], a[href][onclick*='confirm('], [hx-post], [hx-put], [hx-patch], [hx-delete]";

const TYPED = `input, ${EDITOR}`;
const DRAG_CURSOR = /resize|move|grab|crosshair|text/;

const MAX_CONTROLS = 10000;
/** Over `MAX_CONTROLS`, this many are kept from the page's end, where the pager and the footer are. */
const LAST_CONTROLS = 200;
/** The most links to one page that are kept, each with different text. */
const LINKS_PER_TARGET = 3;
/** The most buttons that are kept with the same text and signature, as in the rows of a table. */
const LIKE_BUTTONS = 100;

/**
 * @param {HTMLElement} el
 * @param {symbol} mark
 * @param {string} handler The name of the handler, as React spells it.
 * @returns {boolean}
 */
function listens(el, mark, handler) {
  return Boolean(Reflect.get(el, mark)) || hasHandler(el, handler);
}

/**
 * @param {object} el
 * @param {string} handler The name of the handler, as React spells it.
 * @returns {boolean} Whether the handler is set as a property, or by React.
 */
function hasHandler(el, handler) {
  if (Reflect.get(el, handler.toLowerCase())) return true;
  // React listens at the root, and keeps each element's handlers among its props.
  const props = Object.keys(el).find((key) => key.startsWith("__reactProps") || key.startsWith("__reactEventHandlers"));
  return Boolean(props && Reflect.get(el, props)?.[handler]);
}

/**
 * Resolves a URL as a link beside an element would: with its query in the page's own encoding.
 * @param {string} written
 * @param {Element} el
 * @returns {URL | null}
 */
function linkedUrl(written, el) {
  const page = el.ownerDocument;
  if (page.characterSet === "UTF-8") return URL.parse(written, el.baseURI);
  return URL.parse(Object.assign(page.createElement("a"), { href: written }).href);
}

/**
 * @param {VisibleNode} node
 * @returns {Candidate | null} A link, a button if the `<a>` acts as one, or null for an in-page anchor.
 */
function linkCandidate(node) {
  const { el } = node;
  const written = (el.getAttribute("href") ?? "").trim();
  if (written === "" || written === "#" || /^javascript:/i.test(written)) {
    // A breadcrumb or table of contents links to the page itself, by its title.
    const namesPage = node.size > 3 && el.ownerDocument.title.includes(textOf(node));
    return namesPage && !node.role && !el.matches(TOGGLES) && !listens(el, CLICKS, "onClick") ? null : { node, kind: "button" };
  }
  const url = linkedUrl(written, el);
  if (!url) return null;
  const toggles = el.matches(TOGGLES) && !el.matches("[data-toggle=tooltip], [data-bs-toggle=tooltip]");
  const [page, fragment] = url.href.split("#");
  if (fragment === undefined || /^[/!]/.test(fragment) || page !== el.ownerDocument.URL.split("#")[0]) {
    return toggles ? { node, kind: "button" } : { node, kind: "link", href: url.href };
  }
  const root = /** @type {Document} */ (el.getRootNode());
  const name = new URLSearchParams(`f=${fragment}`).get("f") ?? "";
  const place = root.getElementById(fragment) ?? root.getElementById(name) ?? el.ownerDocument.getElementsByName(name)[0];
  // An empty target element is a scroll anchor, even if it is not visible.
  const scrolls = place ? place.childNodes.length === 0 || place.checkVisibility() : fragment === "top";
  return scrolls && !toggles && node.role !== "tab" ? null : { node, kind: "button" };
}

/**
 * @param {VisibleNode} node
 * @returns {Candidate} A button of a form: a link if all it does is load a URL that is known now.
 */
function buttonCandidate(node) {
  const button = /** @type {HTMLButtonElement} */ (node.el);
  const { form, type } = button;
  if (!form || type === "button" || button.matches(TOGGLES)) return { node, kind: "button" };
  const attribute = (/** @type {string} */ name) => button.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const method = attribute("method")?.toLowerCase() ?? "get";
  if (method === "dialog") return { node, kind: "button" };
  const url = URL.parse(attribute("action") || button.ownerDocument.URL, button.baseURI);
  const typed = form.querySelector("select, textarea, input:not([type=hidden], [type=submit], [type=button], [type=image])");
  if (method !== "get" || type !== "submit" || typed || !url) return { node, kind: "submit" };
  const values = [...new FormData(form, button)].map(([name, value]) => [name, String(value)]);
  url.search = new URLSearchParams(values).toString();
  if (/utf-?8/i.test(form.getAttribute("accept-charset") ?? "")) return { node, kind: "link", href: url.href };
  // What is not ASCII is sent in the page's encoding.
  const href = url.href.replace(url.search, () => url.search.replace(/(%[89A-F][\dA-F])+/g, decodeURIComponent));
  return { node, kind: "link", href: linkedUrl(href, button)?.href ?? url.href };
}

/**
 * @param {VisibleNode} node
 * @returns {Candidate | null | undefined} Undefined unless HTML itself makes the element a control.
 */
function nativeCandidate(node) {
  const { el, tag } = node;
  const type = tag === "input" ? /** @type {HTMLInputElement} */ (el).type : "";
  if (tag === "a" && el.hasAttribute("href")) return linkCandidate(node);
  if (tag === "button" || BUTTON_INPUTS.has(type)) return buttonCandidate(node);
  if (tag === "summary" && !el.querySelector("a[href]")) return { node, kind: "button" };
  if (type === "file") return { node, kind: "upload" };
  if (tag === "label") {
    const input = /** @type {HTMLLabelElement} */ (el).control;
    if (input?.matches("[type=file]") && !input.checkVisibility()) return { node, kind: "upload" };
    if (input) return null;
  }
  if ((tag === "iframe" || tag === "frame") && node.kids.length === 0) {
    const { src } = /** @type {HTMLIFrameElement} */ (el);
    return /^https?:/.test(src) ? { node, kind: "frame", href: src } : null;
  }
  return undefined;
}

/**
 * Drops a URL that is over the limit. It is never shortened, because part of a URL leads elsewhere.
 * @param {Candidate | null | undefined} candidate
 * @returns {Candidate | null | undefined} A long data URL becomes a download that needs a click.
 */
function withoutLongUrl(candidate) {
  if (!candidate?.href || candidate.href.length <= MAX_URL) return candidate;
  return { node: candidate.node, kind: candidate.href.startsWith("data:") ? "download" : "overlong" };
}

/**
 * Whether an element is clickable by its role, a listener or its cursor.
 * @param {VisibleNode} node
 * @param {Candidate[]} inside The controls in it.
 * @returns {boolean}
 */
function actsAsButton(node, inside) {
  const { el, role, tag } = node;
  if (FIELD_TAGS.has(tag) || tag === "body" || tag === "form" || node.size > 400) return false;
  const ownWords = node.size > inside.reduce((size, control) => size + control.node.size, 0);
  if (BUTTON_ROLES.has(role)) return inside.length === 0 || ownWords;
  if (role === "combobox") return inside.length === 0 && !el.closest("form");
  if (inside.length === 0 && isClickableRow(node)) return true;
  if (fieldKind(node) || role === "option" || node.rich || node.dialog || DRAG_CURSOR.test(node.cursor)) return false;
  const handStarts = node.cursor === "pointer" && node.parent?.cursor !== "pointer";
  if (inside.length > 0) {
    const links = inside.some((control) => control.kind === "link");
    return handStarts && ownWords && !links && listens(el, CLICKS, "onClick");
  }
  if (handStarts) return !el.querySelector(TYPED);
  const small = () => (node.size > 0 ? node.size <= 100 : el.offsetWidth <= 64 && el.offsetHeight <= 64);
  // A box that only holds a tooltip or a toast listens for the click that dismisses it.
  const messages = () => findAll(node, (kid) => kid.live).reduce((size, kid) => size + kid.size, 0);
  return listens(el, CLICKS, "onClick") && small() && !el.querySelector(TYPED) && !(node.size > 0 && messages() === node.size);
}

/**
 * @param {VisibleNode} node
 * @returns {boolean} Whether it looks like the trigger of a menu that opens on hover.
 */
function mayOpenOnHover(node) {
  if (node.size === 0 || node.size > 40 || node.rich) return false;
  const isMenu = (/** @type {HTMLElement} */ el) =>
    (el.localName === "ul" || getComputedStyle(el).position === "absolute" || /menu|drop/i.test(namesOf(el))) &&
    el.querySelector("a[href], button, [role=menuitem]") !== null;
  if (node.hidden?.some(isMenu)) return true;
  return (node.navigation || /menu|drop/i.test(namesOf(node.el))) && node.tag !== "a" && listens(node.el, HOVERS, "onMouseEnter");
}

/**
 * Adds the controls in a node to `found`, in document order.
 * @param {VisibleNode} node
 * @param {Candidate[]} found
 */
function gatherCandidates(node, found) {
  if (node.tag === "img") found.push(...areaCandidates(node));
  const own = withoutLongUrl(nativeCandidate(node));
  if (own) found.push(own);
  if (own && !own.href) {
    // Some buttons hold the menu that they open.
    for (const menu of findAll(node, (kid) => kid.floats && kid.size > 0)) gatherCandidates(menu, found);
  }
  if (own || (own === null && node.tag === "a")) return;
  const first = found.length;
  for (const kid of node.kids) if (typeof kid !== "string") gatherCandidates(kid, found);
  // Clicking a part of a label only sets its field.
  if (own === null) found.push(...found.splice(first).filter(({ kind }) => kind !== "button"));
  if (own === null || found.length - first > 8) return;
  if (actsAsButton(node, found.slice(first))) found.splice(first, 0, { node, kind: "button" });
  if (found.length - first > 2 || !mayOpenOnHover(node)) return;
  const head = found.slice(first).find((control) => control.kind === "button");
  if (head) head.mayHover = true;
  else found.push({ node, kind: "menu", mayHover: true, hoverOnly: found.length > first });
}

/**
 * Drops repeated controls: extra links to the same page, and the buttons of very many rows.
 * @param {Candidate[]} candidates
 * @returns {{kept: Candidate[], folded: number}} `folded` counts the dropped buttons, not the links.
 */
function foldRepeats(candidates) {
  /** @type {Map<string, Set<unknown>>} */
  const seen = new Map();
  const whole = new Set(candidates.map(({ href }) => href));
  let folded = 0;
  const kept = candidates.filter(({ node, href }) => {
    const key = href?.replace(/#(?![/!]).*/, "") ?? `${signatureOf(node)} ${textOf(node)}`;
    const like = seen.get(key) ?? new Set();
    seen.set(key, like);
    if (!href) return like.add(node).size <= LIKE_BUTTONS || !++folded;
    // A link with a fragment is kept only if no link leads to the same page without one.
    if (href !== key && (whole.has(key) || like.size > 0)) return false;
    const text = `${node.navigation} ${textOf(node)}`;
    return like.size < LINKS_PER_TARGET && !like.has(text) && like.add(text);
  });
  return { kept, folded };
}

/**
 * @param {VisibleNode} node
 * @returns {boolean} Whether it is one of the icons in the toolbar of a text editor.
 */
function formatsText(node) {
  const bar = closest(node.parent, (at) => at.kids.length > 2 && childrenOf(at).length > 2);
  if (node.size > 2 || node.navigation || !bar || bar.size > 40) return false;
  for (let at = bar.parent, climbed = 0; at && climbed < 4 && at.tag !== "body"; at = at.parent, climbed++) {
    if (at.el.querySelector(EDITOR)) return true;
  }
  return false;
}

/**
 * @param {VisibleNode} node
 * @returns {boolean} Whether a style shows it but keeps clicks from it, and not from what is around it or in it.
 */
function ignoresPointer(node) {
  const takesClicks = (/** @type {VisibleNode} */ { el }) => getComputedStyle(el).pointerEvents !== "none";
  if (takesClicks(node) || !node.parent || !takesClicks(node.parent)) return false;
  return node.el.checkVisibility({ opacityProperty: true }) && findAll(node, takesClicks).length === 0;
}

/**
 * @param {Candidate} candidate
 * @param {(el: Element) => string} selectorOf
 * @returns {Control}
 */
function describeControl({ node, kind, href, mayHover, hoverOnly }, selectorOf) {
  const { el, tag } = node;
  const input = tag === "label" ? /** @type {HTMLLabelElement} */ (el).control : el;
  const naming = kind === "upload" && tag === "input" ? { name: fieldLabel(node, "file") } : nameControl(node, href);
  const inline = kind === "link" && isInline(node);
  const role = node.role || ((tag === "a" || tag === "area") && href ? "link" : domAccessibility.getRole(el)) || "generic";
  const language = (el.getAttribute("hreflang") ?? el.getAttribute("lang"))?.slice(0, 2);
  const tab = role === "tab" || el.matches("[data-toggle=tab], [data-bs-toggle=tab]");
  const flag = (/** @type {unknown} */ value) => (value ? true : undefined);
  return {
    ...naming,
    ref: refOf(el),
    kind: kind !== "button" ? kind : tab ? "tab" : el.matches(POPUPS) ? "menu" : kind,
    role: role.toWellFormed(),
    tag,
    href,
    context: contextOf(node, naming.name, inline),
    navigation: flag(node.navigation),
    inline: flag(inline),
    hover: flag(hoverOnly),
    accept: kind === "upload" ? squash(input?.getAttribute("accept")) || undefined : undefined,
    locator: { css: selectorOf(el), test_id: testIdOf(el) },
    shape: href ? undefined : shapeOf(node),
    layer: node.layer ? refOf(node.layer.el) : undefined,
    live: flag(node.live),
    wordless: flag(!href && node.size <= 2),
    formats_text: flag(!href && formatsText(node)),
    may_hover: flag(mayHover),
    toggles: flag(tag === "summary" || (!href && el.matches(TOGGLES))),
    selected: flag(!href && el.matches(SELECTED)),
    disabled: flag(el.matches(":disabled, [aria-disabled=true], .disabled") || (!href && ignoresPointer(node))),
    saves_file: flag(kind === "download" || el.hasAttribute("download")),
    sends: flag(el.matches(SENDS)),
    switches_language: flag(language && node.size < 30 && language !== document.documentElement.lang.slice(0, 2)),
  };
}

/**
 * @param {VisibleNode} root
 * @param {(el: Element) => string} selectorOf
 * @param {string[]} cuts Receives messages about what was left out.
 * @returns {{candidates: Candidate[], folded: number, controls: Control[], notes: string[]}}
 */
function readControls(root, selectorOf, cuts) {
  /** @type {Candidate[]} */
  const found = [];
  gatherCandidates(root, found);
  // An image has no size until it loads, and pwg does not wait for that, so a loading image counts.
  const drawn = (/** @type {Candidate} */ { node }) =>
    node.size > 0 || node.kids.length > 0 || node.el.getBoundingClientRect().width > 0 || Reflect.get(node.el, "complete") === false;
  const { usable = [], overlong = [] } = Object.groupBy(found.filter(drawn), ({ kind }) => (kind === "overlong" ? kind : "usable"));
  if (overlong.length > 0) {
    const first = nameControl(overlong[0].node, undefined).name;
    cuts.push(`Links with a URL of more than ${MAX_URL} characters were left out: ${overlong.length}, the first being “${first}”.`);
  }
  const { kept, folded } = foldRepeats(usable);
  const candidates = kept.filter((_, at) => at < MAX_CONTROLS - LAST_CONTROLS || at >= kept.length - LAST_CONTROLS);
  if (kept.length > MAX_CONTROLS) cuts.push(`Only ${MAX_CONTROLS} of ${kept.length} controls were kept.`);
  const notes = folded > 0 ? [`${folded} controls were left out as repeats.`] : [];
  const controls = candidates.map((candidate) => describeControl(candidate, selectorOf));
  return { candidates, folded: folded + kept.length - candidates.length, controls, notes };
}
