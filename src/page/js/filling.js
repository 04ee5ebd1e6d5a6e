// Filling a field: choosing the clicks or typing needed, and setting the few kinds that need a script.

/** @typedef {"done" | "type" | "open" | "gone" | "disabled" | {click: number} | {rejected: string}} FillStep As `page::filling::FillStep` reads it. */

const SET_BY_SCRIPT = /^(date|time|datetime-local|month|week|range|color)$/;
const MEANS_OFF = /^(|0|false|no|off|none|null|unchecked)$/i;

/**
 * @param {string | null | undefined} text
 * @param {string} wanted
 */
const readsAs = (text, wanted) => squash(text).localeCompare(squash(wanted), undefined, { sensitivity: "base" }) === 0;

/**
 * @param {string} value
 * @param {string[]} choices
 * @returns {FillStep}
 */
function noSuchChoice(value, choices) {
  const offered = choices.filter(hasWords).slice(0, 25).map((choice) => `“${choice}”`);
  return { rejected: `it has no single choice “${value}”${offered.length > 0 ? `; it offers ${offered.join(", ")}` : ""}` };
}

/**
 * Tells the page that a field has changed, as the browser does after a person's input.
 * @param {HTMLElement} el
 */
function announceChange(el) {
  for (const type of ["input", "change"]) el.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/**
 * @param {HTMLInputElement} el
 * @param {string} value
 * @returns {FillStep}
 */
function setByScript(el, value) {
  const before = el.value;
  // Use the prototype's setter: frameworks track the element's own, and would ignore the event as no change.
  const set = (/** @type {string} */ text) => Reflect.set(Object.getPrototypeOf(el), "value", text, el);
  set(el.type === "datetime-local" ? value.replace(" ", "T") : value);
  const clamped = el.type === "range" && el.valueAsNumber !== Number(value);
  if (clamped || (value && !el.value)) {
    set(before);
    return { rejected: clamped ? `“${value}” is not on its scale` : `“${value}” is no ${el.type} in the ISO form, as in 2030-01-31 or 14:30` };
  }
  announceChange(el);
  return "done";
}

/**
 * @param {HTMLSelectElement} el
 * @param {string} value One option, or for a multiple select several between commas.
 * @returns {(HTMLOptionElement | undefined)[]}
 */
function optionsNamed(el, value) {
  const options = [...el.options].filter((option) => !option.disabled);
  const named = (/** @type {string} */ name) =>
    options.find((option) => squash(option.text) === squash(name)) ??
    options.find((option) => readsAs(option.text, name)) ??
    options.find((option) => option.value === name.trim());
  return (el.multiple && !named(value) ? value.split(",").filter(hasWords) : [value]).map(named);
}

/**
 * @param {HTMLSelectElement} el
 * @param {string} value
 * @returns {FillStep}
 */
function chooseOptions(el, value) {
  const chosen = optionsNamed(el, value);
  if (chosen.includes(undefined)) return noSuchChoice(value, [...el.options].map((option) => squash(option.text)));
  for (const option of el.options) option.selected = chosen.includes(option);
  announceChange(el);
  return "done";
}

/** @param {HTMLElement} el */
const isTicked = (el) => el.matches(":checked, [aria-checked=true]");

/**
 * @param {HTMLElement} el
 * @param {boolean} wanted
 * @returns {FillStep} A click on the checkbox or radio button, or on the label that is drawn in its place.
 */
function tick(el, wanted) {
  if (isTicked(el) === wanted) return "done";
  const label = /** @type {HTMLInputElement} */ (el).labels?.[0];
  const reachable = el.checkVisibility() && el.offsetWidth > 1;
  return { click: refOf(reachable || !label ? el : label) };
}

/**
 * @param {HTMLElement} first
 * @param {string} value
 * @returns {FillStep}
 */
function pickRadio(first, value) {
  const root = see(document.body, null, 0);
  const groupOf = (/** @type {HTMLElement} */ el) => el.getAttribute("name") ?? el.closest("[role=radiogroup]");
  const together = (/** @type {HTMLElement} */ el) => groupOf(el) === groupOf(first) && el.closest("form") === first.closest("form");
  const radios = (root ? gatherFields(root, []) : []).filter((node) => fieldKind(node) === "radio" && together(node.el));
  const labels = radios.map((radio) => fieldLabel(radio, "radio"));
  const radio = radios.find((_, at) => readsAs(labels[at], value)) ?? radios.find(({ el }) => el.getAttribute("value") === value);
  return radio ? tick(radio.el, true) : noSuchChoice(value, labels);
}

/**
 * Returns the user input needed to fill a field, or sets the value directly if no input can.
 * @param {{ref: number, kind: string, value: string}} request
 * @returns {FillStep}
 */
function planFill({ ref, kind, value }) {
  const el = referred[ref]?.deref();
  if (!el?.isConnected) return "gone";
  if (el.matches(":disabled, [aria-disabled=true]")) return "disabled";
  isPrivate(el); // Notes a password field, before a "Show" button can make it a text field.
  beginAction();
  if (el.localName === "select") return chooseOptions(/** @type {HTMLSelectElement} */ (el), value);
  if (kind === "radiogroup") return pickRadio(el, value);
  if (/^(checkbox|toggle|radio)$/.test(kind)) return tick(el, !MEANS_OFF.test(value.trim()));
  if (kind === "dropdown") return el.hasAttribute("list") ? "type" : "open";
  if (el.matches("[readonly]")) return { rejected: "it is read-only" };
  if (el.localName === "input" && SET_BY_SCRIPT.test(kind)) return setByScript(/** @type {HTMLInputElement} */ (el), value);
  // A code editor hides the text area that it replaces, and takes the typing itself.
  const editor = el.checkVisibility() ? null : el.nextElementSibling;
  if (editor) return { click: refOf(/** @type {HTMLElement} */ (editor)) };
  // Typing goes to the last caret, which may be in another field.
  el.focus();
  return focused() === el && el.matches(":read-write") ? "type" : { rejected: "it takes no typing, and pwg knows no other way to set it" };
}

/** @returns {HTMLElement | null} The element that has the focus, through shadow roots and frames. */
function focused() {
  let el = document.activeElement;
  for (;;) {
    const inner = el && (el.shadowRoot ?? Reflect.get(el, SHADOW) ?? Reflect.get(el, "contentDocument"))?.activeElement;
    if (!inner) return /** @type {HTMLElement | null} */ (el);
    el = inner;
  }
}

/** @returns {number | null} The element that typing would go into, if any. */
function typingTarget() {
  const el = focused();
  return el?.matches(":read-write") ? refOf(el) : null;
}

/**
 * Looks for a choice among those that an open combobox shows.
 * @param {string} value
 * @returns {FillStep}
 */
function findChoice(value) {
  const all = [...new Set([document, ...pulse.roots])].flatMap((root) => [...root.querySelectorAll("[role=option], [role=listbox] li")]);
  const shown = /** @type {HTMLElement[]} */ (all).filter((el) => el.localName !== "option" && el.checkVisibility() && !el.matches("[aria-disabled=true]"));
  const options = shown.filter((el) => !shown.some((other) => other !== el && el.contains(other)));
  const named = options.filter((el) => readsAs(el.innerText, value) || readsAs(el.innerText.split("\n")[0], value));
  return named.length === 1 ? { click: refOf(named[0]) } : noSuchChoice(value, options.map((el) => squash(el.innerText)));
}

/** Blurs the focused field, because pages validate and save a field on blur. */
const leaveField = () => focused()?.blur();

/**
 * Checks that a field kept its value. A page may reformat the text, or turn it into a tag beside the field.
 * @param {{ref: number, kind: string, value: string}} request
 * @returns {string | null} What is wrong.
 */
function checkFill({ ref, kind, value }) {
  const el = referred[ref]?.deref();
  const undone = "the page did not keep the value";
  if (!el?.isConnected || kind === "dropdown") return null;
  if (el.localName === "select") return optionsNamed(/** @type {HTMLSelectElement} */ (el), value).every((option) => option?.selected) ? null : undone;
  if (kind === "radiogroup") return pickRadio(el, value) === "done" ? null : undone;
  if (/^(checkbox|toggle|radio)$/.test(kind)) return isTicked(el) === MEANS_OFF.test(value.trim()) ? undone : null;
  if (!el.matches("input, textarea") || !el.checkVisibility()) return null;
  const field = /** @type {HTMLInputElement} */ (el);
  if (!value && field.value) setByScript(field, "");
  if (field.maxLength >= 0 && value.length > field.maxLength) return `it takes at most ${field.maxLength} characters`;
  const bare = (/** @type {string} */ text) => text.toLowerCase().replace(/[^\p{L}\d]/gu, "");
  const shown = field.value || (el.parentElement?.parentElement?.innerText ?? "");
  return bare(shown).includes(bare(value)) || (field.value !== "" && Number(field.value) === Number(value)) ? null : undone;
}

/** @param {number} ref */
const takesFiles = (ref) => Boolean(referred[ref]?.deref()?.matches("input[type=file]"));
