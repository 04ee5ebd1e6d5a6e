// The inputs of a form, and their labels.

/**
 * @typedef {object} Field
 * @property {number} ref
 * @property {string} label
 * @property {string} kind
 * @property {string} [name]
 * @property {boolean} required
 * @property {string[]} [options]
 * @property {string} [value]
 * @property {string} [accept]
 * @property {string} selector
 * @property {string} placeholder
 * @property {Record<string, unknown>} constraints As `model::Constraints` reads them.
 */

const WIDGET_KINDS = new Map([
  ["combobox", "dropdown"],
  ["switch", "toggle"],
  ["checkbox", "checkbox"],
  ["radio", "radio"],
  ["textbox", "textarea"],
  ["searchbox", "search"],
  ["spinbutton", "number"],
  ["slider", "range"],
]);
const SECRET_FIELD = /pass|pwd|secret|token|key|card|cc-|cvc|cvv|otp|one-time/i;
const MAX_OPTIONS = 10000;

/**
 * @param {VisibleNode} node
 * @returns {string} What kind of field it is, if it is one.
 */
function fieldKind(node) {
  const { el, tag, role } = node;
  if (tag === "input") {
    const { type } = /** @type {HTMLInputElement} */ (el);
    if (type === "hidden" || BUTTON_INPUTS.has(type)) return "";
    return role === "combobox" ? "dropdown" : role === "switch" ? "toggle" : type;
  }
  if (FIELD_TAGS.has(tag)) return tag;
  if (tag === "body" && node.parent && el.isContentEditable) return "textarea";
  if (node.spaced && !WIDGET_KINDS.has(role) && isPicker(node)) return "dropdown";
  if (role) return WIDGET_KINDS.get(role) ?? "";
  return tag === "div" && el.hasAttribute("contenteditable") && el.isContentEditable ? "textarea" : "";
}

/** @param {VisibleNode} node */
const isField = (node) => fieldKind(node) !== "";

/**
 * @param {VisibleNode} heading
 * @param {VisibleNode} field
 * @param {number} climbed How many ancestors of the field lie between the two.
 * @returns {boolean} Whether a heading is the title of a section, and not the field's label.
 */
function titlesSection(heading, field, climbed) {
  const isLink = (/** @type {VisibleNode} */ at) => at.tag === "a" && hasWords(textOf(at));
  // A link after a heading's own words, such as "hide", acts on its section.
  const hasTool = findAll(heading, isLink).length > 0 && hasWords(rawText(heading, isLink));
  return hasTool || (Boolean(field.standIn) && climbed > 0);
}

/**
 * The text beside a field: before it, or after a checkbox, in the nearest ancestor that has any.
 * @param {VisibleNode} node
 * @param {boolean} after
 * @param {(node: VisibleNode) => boolean} isOther Matches other fields, at which the search stops.
 * @returns {string}
 */
function nearbyText(node, after, isOther) {
  const skips = (/** @type {VisibleNode} */ at) => at.tag === "button" || isField(at) || (node.role === "combobox" && at.el.matches(KEYED));
  for (let at = node.standIn ?? node, climbed = 0; at.parent && at.tag !== "form" && climbed < 7; at = at.parent, climbed++) {
    const { kids } = at.parent;
    const index = kids.indexOf(at);
    // A hidden input is not in `kids`. If it is a file input, its parent's text is the label.
    if (index < 0) return at.parent.size <= 120 && fieldKind(node) === "file" ? textOf(at.parent) : "";
    const side = after ? kids.slice(index + 1, index + 6) : kids.slice(Math.max(0, index - 6), index).reverse();
    for (const kid of side) {
      if (typeof kid !== "string" && (isOther(kid) || findAll(kid, isOther).length > 0)) return "";
      if (typeof kid !== "string" && (skips(kid) || (isHeading(kid) && climbed > 1))) continue;
      if (typeof kid !== "string" && isHeading(kid) && titlesSection(kid, node, climbed)) return "";
      const lines = typeof kid === "string" || kid.size < 40 ? [] : childrenOf(kid).filter((line) => line.block && line.size > 0);
      const text = squash(rawText(lines[0] ?? kid, skips));
      if (hasWords(text)) return text.length <= 120 ? text : "";
    }
    if (isRow(at.parent) || (after && at.parent.block)) break;
  }
  return "";
}

/**
 * @param {VisibleNode} node
 * @returns {string} The header of the table column that it is in.
 */
function columnHeader({ el }) {
  const cell = el.closest("td");
  return squash(cell?.closest("table")?.tHead?.rows[0]?.cells[cell.cellIndex]?.textContent);
}

/**
 * @param {VisibleNode} node
 * @returns {string} The text that a dropdown shows, without that of its open list.
 */
const ownText = (node) => squash(rawText(node, (kid) => kid.floats));

/**
 * @param {VisibleNode} node A dropdown.
 * @returns {string} Its own text, if that is its caption: its box begins with it, and shows its choices below it.
 */
function captionOf(node) {
  const box = node.parent;
  if (!box || hiddenValueOf(node.el)?.parentElement !== box.el || leadingText(box, node)) return "";
  const hasRest = box.size > node.size && findAll(box, isField).length === 1;
  return hasRest && !optionsOf(node)?.includes(ownText(node)) ? ownText(node) : "";
}

/**
 * @param {VisibleNode} node A file input.
 * @returns {string} The text of the button that it lies over.
 */
function coveredButtonText({ el, parent }) {
  const button = parent && [parent, ...childrenOf(parent)].findLast((near) => near.size > 0 && near.size <= 60 && near.el.matches("button, a, [role=button]"));
  return button && getComputedStyle(el).opacity === "0" ? textOf(button) : "";
}

/**
 * @param {VisibleNode} node
 * @param {string} kind
 * @returns {string} The label as written, with its colon or asterisk.
 */
function writtenLabel(node, kind) {
  const { el } = node;
  const label = /** @type {HTMLInputElement} */ (el).labels?.[0];
  const named = label || el.hasAttribute("aria-label") || el.hasAttribute("aria-labelledby");
  // Outside a form, a dropdown that sets no value is a menu, whose text is its name.
  const isMenu = kind === "dropdown" && !el.closest("form") && !hiddenValueOf(el);
  const placeholder = squash(el.getAttribute("placeholder"));
  const other = (/** @type {VisibleNode} */ at) => isField(at) && (kind === "radio" || fieldKind(at) !== "radio");
  const tick = kind === "checkbox" || kind === "radio" || kind === "toggle";
  const sources = [
    () => (named ? accessibleName(el) : ""),
    () => (label && !label.contains(el) ? squash(label.textContent) : ""),
    () => (tick ? textOf(node) || nearbyText(node, true, other) : ""),
    () => (kind === "dropdown" ? captionOf(node) : ""),
    () => (isMenu && el.querySelector("a[href], [role=menuitem]") ? shorten(ownText(node), 80) : ""),
    () => nearbyText(node, false, other),
    () => (kind === "file" ? coveredButtonText(node) : ""),
    () => (isMenu && optionsOf(node)?.includes(ownText(node)) === false ? shorten(ownText(node), 80) : ""),
    () => (DATE_FORMAT.test(placeholder) && el.hasAttribute("name") ? "" : placeholder) || tooltipOf(el) || columnHeader(node),
    () => spellOut(el.getAttribute("name") ?? el.getAttribute("id") ?? ""),
    () => (kind === "dropdown" ? spellOut(hiddenValueOf(el)?.name ?? "") || shorten(ownText(node.tag === "input" && node.parent && node.parent.size <= 80 ? node.parent : node), 80) : ""),
  ];
  for (const source of sources) {
    const text = source();
    if (hasWords(text)) return text;
  }
  return kind;
}

/** @param {string} label */
const bareLabel = (label) => shorten(label.replace(/^[\s*\p{Bidi_C}]+|[\s:：*\p{Bidi_C}]+$/gu, ""), 160);

/**
 * @param {VisibleNode} node
 * @param {string} kind
 * @returns {string}
 */
function fieldLabel(node, kind) {
  return bareLabel(writtenLabel(node, kind));
}

/**
 * @param {VisibleNode} node
 * @returns {string[] | undefined}
 */
function optionsOf({ el, tag }) {
  const declared = [...(ownedList(el) ?? el).querySelectorAll("option, [role=option]")];
  const options = declared.length === 0 && hiddenValueOf(el) ? keyedChoices(el) : declared;
  const choices = options.map((option) => squash(option.textContent || option.getAttribute("value"))).filter(hasWords);
  return choices.length > 0 || tag === "select" ? choices : undefined;
}

/**
 * @param {HTMLElement} el
 * @param {string} kind
 * @returns {Record<string, unknown>} What its attributes say about the values that it takes.
 */
function constraintsOf(el, kind) {
  const bound = (/** @type {string} */ name) => squash(el.getAttribute(name) ?? el.getAttribute(`aria-value${name}`)) || undefined;
  const length = (/** @type {string} */ name) => (/^\s*\d{1,9}\s*$/.test(el.getAttribute(name) ?? "") && Number(el.getAttribute(name))) || undefined;
  const pattern = el.getAttribute("pattern")?.toWellFormed();
  return {
    pattern: pattern && pattern.length <= MAX_VALUE ? pattern : undefined,
    min: bound("min"),
    max: bound("max"),
    min_length: length("minlength"),
    max_length: length("maxlength"),
    multiple: el.matches("[multiple], [aria-multiselectable=true]") || (kind === "dropdown" && takesSeveral(el)) || undefined,
  };
}

/**
 * @param {VisibleNode} node
 * @param {(el: Element) => string} selectorOf
 * @returns {Field}
 */
function describeField(node, selectorOf) {
  const { el } = node;
  const kind = fieldKind(node);
  const written = writtenLabel(node, kind);
  const marked = /^[\s\p{Bidi_C}]*\*|\*[\s:\p{Bidi_C}]*$/u.test(written) || /** @type {HTMLInputElement} */ (el).labels?.[0]?.matches(".required");
  return {
    ref: refOf(el),
    label: bareLabel(written),
    kind,
    name: squash(el.getAttribute("name") ?? (kind === "dropdown" ? hiddenValueOf(el)?.name : "")) || undefined,
    required: el.matches("[required], [aria-required=true]") || Boolean(marked),
    options: optionsOf(node),
    value: (kind === "dropdown" && !captionOf(node) && shorten(textOf(node), 160)) || undefined,
    accept: squash(el.getAttribute("accept")) || undefined,
    selector: selectorOf(el),
    placeholder: squash(el.getAttribute("placeholder")),
    constraints: constraintsOf(el, kind),
  };
}

/**
 * @param {VisibleNode[]} radios
 * @param {(el: Element) => string} selectorOf
 * @returns {Field} One field for the buttons of a group.
 */
function describeRadios(radios, selectorOf) {
  const first = describeField(radios[0], selectorOf);
  const around = closest(radios[0], (at) => radios.every((radio) => closest(radio, (up) => up === at)));
  const group = closest(around, (at) => at.role === "radiogroup" || at.tag === "fieldset");
  const own = group && findAll(group, isField).length === radios.length ? accessibleName(group.el) : "";
  const lead = around ? leadingText(around, radios[0]) || nearbyText(around, false, isField) : "";
  const options = radios.map((radio) => fieldLabel(radio, "radio"));
  return { ...first, kind: "radiogroup", label: bareLabel(own || lead || spellOut(first.name ?? "") || first.label), options };
}

/**
 * @param {VisibleNode} node
 * @param {Field} field
 * @returns {string} The field's value, if it is searchable text and not a secret.
 */
function shownValue({ el, tag }, { kind, label }) {
  const names = `${label} ${el.getAttribute("name")} ${namesOf(el)} ${el.getAttribute("autocomplete")}`;
  if (!/^(text|textarea|email|tel|url|number|date)$/.test(kind) || !FIELD_TAGS.has(tag) || SECRET_FIELD.test(names)) return "";
  const value = squash(/** @type {HTMLInputElement} */ (el).value);
  return value.length <= 300 ? value : "";
}
