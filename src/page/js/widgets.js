// Recognising custom fields by their structure: the widget that is shown in place of a native field,
// and the hidden input that holds a widget's value.

const OPENER = "[role=combobox], [aria-haspopup]:not([aria-haspopup=false])";
/** The choices of a list that have no ARIA role, but say which value they stand for. */
const KEYED = "[data-value], [data-id]";
const TOKEN_NAME = /[cx]srf|token|nonce|viewstate|^_/i;
/** Words that distinguish the names of a text field and of its id, as in `owner_name` and `owner_id`. */
const NAME_AFFIX = /\b(ids?|pk|key|uuid|code|value|hidden|name|text|label|display|search|lookup|autocomplete|input)\b/g;

/** @param {Element} el */
function isDrawn(el) {
  const { width, height } = el.getBoundingClientRect();
  return width > 2 && height > 2 && el.checkVisibility({ visibilityProperty: true });
}

/**
 * @param {Element} widget
 * @returns {HTMLElement | null} The element of a text editor that takes the typing, also in a frame.
 */
function editorIn(widget) {
  const all = /** @type {HTMLElement[]} */ ([widget, ...widget.querySelectorAll("[contenteditable], iframe, textarea")]);
  const editors = all.filter((el) => el.checkVisibility()).map((el) => /** @type {HTMLIFrameElement} */ (el).contentDocument?.body ?? el);
  return editors.find((el) => el.isContentEditable) ?? editors.find((el) => el.localName === "textarea") ?? null;
}

/**
 * @param {HTMLElement} widget
 * @param {HTMLSelectElement} select
 * @returns {boolean} Whether the widget opens a list, or can be clicked and shows the select's option.
 */
function looksLikeSelect(widget, select) {
  if (widget.querySelector("label")) return false;
  if (widget.matches(OPENER) || widget.querySelector(OPENER)) return true;
  if (widget.querySelector("input:not([type=hidden])") && widget.querySelector("ul, [role=listbox]")) return true;
  const text = squash(widget.innerText);
  const isClickable = listens(widget, CLICKS, "onClick") || getComputedStyle(widget).cursor === "pointer";
  return isClickable && text !== "" && text === squash(select.selectedOptions[0]?.text);
}

/**
 * @param {Element} el
 * @returns {HTMLElement | null} The widget beside a hidden select or text area that is shown in its place.
 */
function standInOf(el) {
  if (!/^(select|textarea)$/.test(el.localName) || isDrawn(el)) return null;
  const [next, previous] = /** @type {(HTMLElement | null)[]} */ ([el.nextElementSibling, el.previousElementSibling]);
  const isTaken = previous?.previousElementSibling?.localName === el.localName;
  const fits = (/** @type {HTMLElement | null} */ widget) => {
    if (!widget || FIELD_TAGS.has(widget.localName) || !isDrawn(widget)) return false;
    // A box with a field that is sent under its own name is another part of the form.
    if ([...widget.querySelectorAll("input[name], select[name], textarea[name]")].some(isDrawn)) return false;
    return el.localName === "select" ? looksLikeSelect(widget, /** @type {HTMLSelectElement} */ (el)) : editorIn(widget) !== null;
  };
  return fits(next) ? next : !isTaken && fits(previous) ? previous : null;
}

/**
 * @param {Element | null | undefined} el
 * @returns {el is HTMLInputElement} Whether it is a hidden input that may hold a field's value.
 */
function isHiddenValue(el) {
  return Boolean(el?.matches("input[type=hidden][name]")) && !TOKEN_NAME.test(el?.getAttribute("name") ?? "");
}

/**
 * @param {Element} el A dropdown.
 * @returns {HTMLInputElement | null} The hidden input in it or beside it, in which it keeps its choice.
 */
function hiddenValueOf(el) {
  const isOwn = (/** @type {Element | null} */ input, /** @type {Element | null | undefined} */ beyond) => (beyond?.matches(OPENER) ? null : input);
  const [next, previous] = [el.nextElementSibling, el.previousElementSibling];
  const near = [...el.querySelectorAll(":scope > input"), previous, isOwn(next, next?.nextElementSibling)];
  // In a form's own list of children, the input before a dropdown may be any other of the form's values.
  const isUnrelated = (/** @type {HTMLInputElement} */ input) => input.parentElement?.localName === "form" && !listsKey(el, input.value);
  return near.filter(isHiddenValue).find((input) => !isUnrelated(input)) ?? null;
}

/** @param {Element} item */
const keyOf = (item) => item.getAttribute("data-value") ?? item.getAttribute("data-id");

/** @param {string} value What a hidden input holds. */
const keysIn = (value) => value.split(",").filter((key) => key !== "" && key !== "0");

/**
 * @param {Element} el
 * @returns {Element | undefined} The list that its attributes name.
 */
function ownedList(el) {
  const root = /** @type {Document} */ (el.getRootNode());
  return ["list", "aria-controls", "aria-owns"].map((name) => root.getElementById(el.getAttribute(name) ?? "")).find((list) => list !== null);
}

/**
 * @param {Element} el A dropdown.
 * @returns {Element[]} Its choices that stand for a value, shown or not.
 */
function keyedChoices(el) {
  return [...(ownedList(el) ?? el).querySelectorAll(KEYED)].filter((item) => keyOf(item) && hasWords(item.textContent ?? ""));
}

/**
 * @param {Element} el A dropdown.
 * @param {string} value
 * @returns {boolean} Whether it has choices with keys, and the value holds no other key.
 */
function listsKey(el, value) {
  const keys = keyedChoices(el).map(keyOf);
  return keys.length > 0 && keysIn(value).every((key) => keys.includes(key));
}

/**
 * @param {VisibleNode} node
 * @returns {boolean} Whether it is a menu whose items put their key in a hidden input, whatever its role.
 */
function isPicker({ el, hidden, rich }) {
  if (!isHiddenValue(el.previousElementSibling) && !hidden?.some(isHiddenValue)) return false;
  const isMenu = (/** @type {Element} */ kid) => kid.querySelector(KEYED) && getComputedStyle(kid).position === "absolute";
  if (![...el.children].some(isMenu) || (rich && el.querySelector(":scope > input:not([type=hidden])"))) return false;
  const input = hiddenValueOf(el);
  return input !== null && !el.querySelector(":scope > [role=combobox]") && listsKey(el, input.value);
}

/**
 * @param {Element} el A dropdown.
 * @returns {boolean} Whether its markup, or that of its hidden input, says that it takes several choices.
 */
function takesSeveral(el) {
  const input = hiddenValueOf(el);
  const saysSo = (/** @type {Element | null | undefined} */ part) =>
    [...(part?.attributes ?? [])].some(({ name, value }) => /^(class$|data-)/.test(name) && /(^|[\s_-])multi(ple)?(\s|$)/.test(value));
  if (ownedList(el)?.matches("[aria-multiselectable=true]") || /(\bids|_ids|Ids|\[\])$/.test(input?.name ?? "")) return true;
  return el.matches("[multiple], [aria-multiselectable=true]") || saysSo(el) || saysSo(input?.parentElement);
}

/**
 * Finds the hidden input in which a text field may keep the id of the suggestion that was chosen.
 * @param {HTMLInputElement} el
 * @returns {{input: HTMLInputElement, certain: boolean} | null} It is `certain` if the two are named
 *   alike, or if the text field has no name and so is not sent.
 */
function hiddenIdOf(el) {
  const stemsOf = (/** @type {HTMLInputElement} */ input) => [input.name, input.id].map((name) => squash(spellOut(name).replace(NAME_AFFIX, ""))).filter(hasWords);
  const all = [...(el.form ?? /** @type {Document} */ (el.getRootNode())).querySelectorAll("input")];
  const [hidden, stems] = [all.filter(isHiddenValue), stemsOf(el)];
  const namesake = hidden.find((input) => input.name !== el.name && stemsOf(input).some((stem) => stems.includes(stem)));
  if (namesake) return { input: namesake, certain: true };
  const others = [...(el.form ?? el.ownerDocument).querySelectorAll("input, select, textarea, [type=submit], button:not([type])")].filter((field) => field !== el && isDrawn(field));
  /** @type {Element} */
  let box = el;
  for (let up = box.parentElement; up && !up.matches("form, body") && !others.some((field) => up?.contains(field)); up = up.parentElement) box = up;
  const input = hidden.find((one) => box.contains(one)) ?? [box.nextElementSibling].find(isHiddenValue);
  return input ? { input, certain: !el.name } : null;
}
