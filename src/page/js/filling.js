// Filling a field: choosing the way that its kind needs, and reading it back.

/** @typedef {{ref: number, kind: string, value: string, secret: boolean}} FillRequest A `secret` is never typed in parts. */

const SET_BY_SCRIPT = /^(date|time|datetime-local|month|week|range|color)$/;

/** @type {Steps<FillStep> | undefined} The filling that is under way. */
let filling;

/**
 * @param {HTMLInputElement} el
 * @param {string} value
 * @returns {Steps<Check>}
 */
function* setByScript(el, value) {
  const before = el.value;
  // Use the prototype's setter: frameworks track the element's own, and would ignore the event as no change.
  const set = (/** @type {string} */ text) => Reflect.set(Object.getPrototypeOf(el), "value", text, el);
  yield "last_input";
  set(el.type === "datetime-local" ? value.replace(" ", "T") : value);
  const clamped = el.type === "range" && el.valueAsNumber !== Number(value);
  if (clamped || (value && !el.value) || (el.type === "color" && el.value !== value.toLowerCase())) {
    set(before);
    if (el.type === "color") throw new Rejection(`“${value}” is no colour in the form #rrggbb`);
    throw new Rejection(clamped ? `“${value}” is not on its scale` : `“${value}” is no ${el.type} in the ISO form, as in 2030-01-31 or 14:30`);
  }
  const held = el.value;
  announceChange(el);
  yield* leaveField(el);
  return () => (el.value === held ? null : NOT_KEPT);
}

/**
 * Clicks a checkbox or radio button, or the label that is drawn in its place.
 * @param {HTMLElement} el
 * @param {boolean} wanted
 * @returns {Steps}
 */
function* tick(el, wanted) {
  if (isTicked(el) === wanted) return;
  const label = /** @type {HTMLInputElement} */ (el).labels?.[0];
  const reachable = el.checkVisibility() && el.offsetWidth > 1;
  yield "last_input";
  yield clickOn(reachable || !label ? el : label);
  yield* leaveField(el);
}

/**
 * @param {HTMLElement} first
 * @param {string} value
 * @returns {{named: HTMLElement[], labels: string[]}} The buttons of a group with this label or value, and all its labels.
 */
function radiosNamed(first, value) {
  const root = seePage();
  const groupOf = (/** @type {HTMLElement} */ el) => el.getAttribute("name") ?? el.closest("[role=radiogroup]");
  const together = (/** @type {HTMLElement} */ el) => groupOf(el) === groupOf(first) && el.closest("form") === first.closest("form");
  const radios = (root ? gatherFields(root, []) : []).filter((node) => fieldKind(node) === "radio" && together(node.el));
  const labels = radios.map((radio) => fieldLabel(radio, "radio"));
  const exact = radios.filter((_, at) => labels[at] === squash(value));
  const labelled = exact.length > 0 ? exact : radios.filter((_, at) => readsAs(labels[at], value));
  const named = labelled.length > 0 ? labelled : radios.filter(({ el }) => el.getAttribute("value") === value);
  return { named: named.map(({ el }) => el), labels };
}

/**
 * @param {HTMLElement} first
 * @param {string} value
 * @returns {Steps<Check>}
 */
function* pickRadio(first, value) {
  const { named, labels } = radiosNamed(first, value);
  const [radio] = named;
  if (!radio || named.some((other) => other.getAttribute("value") !== radio.getAttribute("value"))) throw noSuchChoice(value, labels);
  yield* tick(radio, true);
  return () => ((radio.isConnected ? isTicked(radio) : holdsValue(first, "radiogroup", value)) ? null : NOT_KEPT);
}

/**
 * Gives a field its value, in the way that its kind needs.
 * @param {HTMLElement} el
 * @param {FillRequest} request
 * @returns {Steps<Check | void>} A check of its own, where `holdsValue` is not enough.
 */
function* giveValue(el, request) {
  const { kind, value, secret } = request;
  const input = /** @type {HTMLInputElement} */ (el);
  if (el.localName === "select") return yield* chooseOptions(/** @type {HTMLSelectElement} */ (el), value);
  if (kind === "radiogroup") return yield* pickRadio(el, value);
  if (TICK_KIND.test(kind)) return yield* tick(el, !MEANS_OFF.test(value.trim()));
  const isNative = el.localName === "input" && SET_BY_SCRIPT.test(kind);
  if (isNative && !input.readOnly) return yield* setByScript(input, value);
  const day = el.localName === "input" && !secret ? parseDay(value) : null;
  const picked = day && (yield* chooseDay(input, day));
  if (picked) return picked;
  if (kind === "dropdown" && !el.hasAttribute("list")) return yield* chooseInDropdown(el, value);
  if (el.matches("input[readonly]") && !day && !secret) return yield* chooseReadOnly(input, value);
  if (el.matches("[readonly]")) throw new Rejection("it is read-only");
  if (el.isContentEditable || standInOf(el)) return yield* typeInEditor(el, value);
  if (!FIELD_TAGS.has(el.localName)) throw new Rejection(NO_TYPING);
  return yield* typeInField(input, request);
}

/**
 * Chooses in the list that a click on a read-only input opens.
 * @param {HTMLInputElement} el
 * @param {string} value
 * @returns {Steps<Check>}
 */
function* chooseReadOnly(el, value) {
  const before = visibleElements();
  try {
    return yield* chooseInDropdown(el, value);
  } catch (error) {
    throw error instanceof Rejection && readCalendar(before) ? new Rejection("it takes a date in the ISO form, as in 2030-01-31") : error;
  }
}

/**
 * @param {FillRequest} request
 * @returns {Steps<FillStep>}
 */
function* fillField(request) {
  const { ref, kind, value } = request;
  const el = referred[ref]?.deref();
  if (!el?.isConnected) return "gone";
  if (el.matches(":disabled, [aria-disabled=true]")) return "disabled";
  isPrivate(el); // Notes a password field, before a "Show" button can make it a text field.
  givenValues.delete(el);
  const selector = selectorMaker()(el);
  const check = (yield* giveValue(el, request)) ?? (() => (holdsValue(el, kind, value) ? null : NOT_KEPT));
  givenValues.set(el, { value, check });
  // A page may draw the field anew. One that it removes, as after an edit in place, cannot be read.
  const redrawn = el.isConnected ? undefined : referred[select(selector) ?? -1]?.deref();
  const isSame = redrawn && ["name", "type", "role"].every((name) => redrawn.getAttribute(name) === el.getAttribute(name)) && redrawn.hasAttribute("name");
  const fault = el.isConnected ? check() : isSame && !holdsValue(redrawn, kind, value) ? NOT_KEPT : null;
  return fault ? { rejected: fault } : "done";
}

/**
 * @param {FillRequest | null} request A field to begin with, or null to go on with the last.
 * @returns {FillStep}
 */
function nextFillStep(request) {
  if (request) {
    filling = fillField(request);
    beginAction();
  }
  // Timers that the step starts are waited for, even if they have run before.
  pulse.acting = true;
  try {
    return filling?.next().value ?? "gone";
  } catch (error) {
    if (error instanceof Rejection) return { rejected: error.message };
    throw error;
  }
}

/** @param {number} ref */
const takesFiles = (ref) => Boolean(referred[ref]?.deref()?.matches("input[type=file]"));
