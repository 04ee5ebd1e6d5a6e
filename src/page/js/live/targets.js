// The elements of a session's timeline: describing one so that it can be found in another document.

/** The longest text that names an element which is no control. */
const LONGEST_TARGET_TEXT = 80;

/**
 * @returns {Usable[]} The controls and fields, then every other visible element with an empty role.
 */
function possibleStepTargets() {
  const root = seePage();
  if (!root) return [];
  readStructure(root);
  readContent(root, []);
  const usable = findUsable(root);
  const others = allNodes(root).filter((node) => !usable.has(node.el));
  return [...usable.values(), ...others.map((node) => ({ node, role: "", name: "" }))];
}

/**
 * @param {Usable} target
 * @returns {string}
 */
function stepTargetName({ node, role, name }) {
  if (role) return name;
  return node.size <= LONGEST_TARGET_TEXT && node.tag !== "canvas" ? textOf(node) : "";
}

/**
 * @param {Usable} target
 * @param {(el: Element) => string} selectorOf
 * @returns {object} As `timeline::StoredElement` reads it.
 */
function storedElement(target, selectorOf) {
  const { node, role, href } = target;
  const name = stepTargetName(target);
  const locator = { css: selectorOf(node.el), test_id: testIdOf(node.el) };
  return { role, tag: node.tag, name, context: contextOf(node, name, false), href, locator };
}

/**
 * @param {HTMLElement} el
 * @param {string} name
 * @returns {string | undefined} The element's ARIA role, if it alone has that role and this accessible name.
 */
function uniqueRole(el, name) {
  const role = domAccessibility.getRole(el);
  const isExposed = el.getRootNode() === document && window.top === window && !el.closest("[aria-hidden=true]");
  if (!role || !isExposed || el.matches("[type=password]") || accessibleName(el) !== name) return undefined;
  // Computing a name is slow, so links and buttons that show another text are left out first.
  const letters = lettersOf(name);
  const mayMatch = (/** @type {Element} */ other) => other.matches(":not(a, button), [aria-label], [aria-labelledby]") || letters.includes(lettersOf(other.textContent ?? "")) || lettersOf(other.textContent ?? "").includes(letters);
  const all = [...document.querySelectorAll("a, button, input, select, textarea, [role]")];
  const same = all.filter((other) => domAccessibility.getRole(other) === role && mayMatch(other) && other.checkVisibility() && accessibleName(other) === name);
  return same.length === 1 && same[0] === el ? role : undefined;
}

/**
 * @param {HTMLElement} el
 * @returns {boolean} Whether its accessible name may hold a character of an icon font, which pwg's names leave out.
 */
function hasIconInName(el) {
  const drawn = (/** @type {Element} */ part) => getComputedStyle(part, "::before").content + getComputedStyle(part, "::after").content;
  const parts = [el, ...Array.prototype.slice.call(el.querySelectorAll("*"), 0, 20)];
  return /[\ue000-\uf8ff]/.test(el.textContent + parts.map(drawn).join(""));
}

/**
 * @param {number} ref
 * @returns {object | null} The element, or the link, button or SVG drawing that it is a part of, as `timeline::Found` reads it.
 */
function describeStepTarget(ref) {
  const given = elementOf(ref);
  if (!given) return null;
  const [all, selectorOf] = [possibleStepTargets(), selectorMaker()];
  const holder = given.closest("a[href], button, input, select, textarea");
  const listed = (/** @type {Element | null} */ el) => all.find((one) => one.node.el === el);
  const target = [given, holder].map(listed).find((one) => one?.role) ?? listed(given) ?? listed(given.closest("svg"));
  if (!target) return { ref, role: "", tag: given.localName, name: "", locator: { css: selectorOf(given) }, hidden: true };

  const { node, role } = target;
  const name = stepTargetName(target);
  const context = contextOf(node, name, false);
  const isPeer = (/** @type {Usable} */ other) => other !== target && (role ? other.role !== "" : other.role === "" && other.node.tag === node.tag);
  const namesakes = name ? all.filter((other) => isPeer(other) && stepTargetName(other).toLowerCase() === name.toLowerCase()) : [];
  const row = closest(node.parent, (at) => at.size > node.size && Boolean(at.item || isRow(at) || isListItem(at)));
  const form = node.tag === "input" ? /** @type {HTMLInputElement} */ (node.el).form : null;
  const submit = form && [...form.querySelectorAll("button, input")].find((el) => Reflect.get(el, "type") === "submit");
  return {
    ...storedElement(target, selectorOf),
    ref: refOf(node.el),
    namesakes: namesakes.length,
    has_twin: namesakes.some((other) => other.role === role && contextOf(other.node, name, false).join("\n") === context.join("\n")),
    aria_role: role ? uniqueRole(node.el, name) : undefined,
    icon_in_name: role !== "" && hasIconInName(node.el),
    hidden: handleOf(node.el) !== node.el || !node.el.checkVisibility(),
    row: row && context[0] && squash(row.el.textContent).includes(context[0]) ? selectorOf(row.el) : undefined,
    submit: submit?.checkVisibility() ? selectorOf(submit) : undefined,
  };
}

/**
 * @param {{role: string, tag: string}} wanted
 * @returns {object[]} The elements with this role, or without a role those with this tag.
 */
function listStepTargets({ role, tag }) {
  const selectorOf = selectorMaker();
  const fitting = possibleStepTargets().filter((one) => one.role === role && (role !== "" || one.node.tag === tag));
  return fitting.map((one) => ({ ...storedElement(one, selectorOf), ref: refOf(one.node.el) }));
}

/**
 * @param {number} ref
 * @returns {Box | null}
 */
function stepTargetBox(ref) {
  const el = elementOf(ref);
  return el ? boxOf(handleOf(el)) : null;
}

/**
 * @param {HTMLElement} el
 * @param {[number, number]} offset From its top left corner.
 * @returns {[number, number]} That point in the viewport of its document.
 */
function pointAtOffset(el, [x, y]) {
  const { left, top } = el.getBoundingClientRect();
  return [Math.round(left) + x, Math.round(top) + y];
}

/**
 * @param {{ref: number, offset: [number, number]}} point
 * @returns {number | null} A ref for that point of the element.
 */
function refOfOffset({ ref, offset }) {
  const el = elementOf(ref);
  return el ? refOfPart(handleOf(el), `at ${offset}`, (handle) => new DOMRect(...pointAtOffset(handle, offset))) : null;
}

/**
 * @param {{ref: number, offset: [number, number]}} point
 * @returns {string | undefined} The text that is drawn at that point of a canvas, or of one that is stacked with it.
 */
function drawnTextAt({ ref, offset }) {
  const el = elementOf(ref);
  if (el?.localName !== "canvas") return undefined;
  const layers = /** @type {HTMLElement[]} */ ([...(el.parentNode?.children ?? [])]);
  const point = new DOMRect(...pointAtOffset(el, offset));
  return layers.flatMap(textsOnCanvas).find(({ rect }) => holdsMiddle(rect, point))?.text;
}

/**
 * @param {number} ref
 * @returns {string[]} The labels that a native select has chosen, or the value of a date, range or colour field.
 */
function nativeValues(ref) {
  const el = elementOf(ref);
  if (el?.localName === "select") return [.../** @type {HTMLSelectElement} */ (el).selectedOptions].map((option) => squash(option.label));
  const isNative = el?.matches("input:is([type=range], [type=color], [type=date], [type=time], [type=month], [type=week], [type=datetime-local])");
  return isNative ? [/** @type {HTMLInputElement} */ (el).value] : [];
}

/**
 * @param {string[]} texts
 * @returns {string | undefined} The first that is visible text of this document, and no name or drawing.
 */
function firstPageText(texts) {
  const [written, shown] = [squash(document.body?.textContent), squash(document.body?.innerText).toLowerCase()];
  return texts.find((text) => written.includes(text) && shown.includes(text.toLowerCase()));
}
