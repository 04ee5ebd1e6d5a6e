// Reading a field back: whether it holds the value that it was given.

/** @typedef {() => string | null} Check Says what is wrong with a field, if anything. */
/** @typedef {{value: string, check: Check}} GivenValue */

const NOT_KEPT = "the page did not keep the value";
const MEANS_OFF = /^(|0|false|no|off|none|null|unchecked)$/i;
const TICK_KIND = /^(checkbox|toggle|radio)$/;
/** The most letters and digits that a page may add to a text, as a country code or a unit. */
const LONGEST_AFFIX = 8;
/** A number with its sign, the marks between its digits, and perhaps a currency or unit. */
const AMOUNT = /^[^\d-]{0,4}(-?)[^\d]{0,2}(\d+(?:[.,]\d+)?|\d{1,3}(?:([.,\s'])\d{3})+(?:(?!\3)[.,]\d+)?)[^\d]{0,4}$/;

/** @type {Map<HTMLElement, GivenValue>} The value that each field was last given. */
const givenValues = new Map();

/**
 * @param {string | null | undefined} text
 * @param {string} wanted
 */
const readsAs = (text, wanted) => squash(text).localeCompare(squash(wanted), undefined, { sensitivity: "base" }) === 0;

/** @param {string} text */
const wordsOf = (text) => text.normalize("NFKC").toLowerCase().match(/[\p{L}\p{M}\d]+/gu) ?? [];

/** @param {string} text */
const lettersOf = (text) => wordsOf(text).join("");

/**
 * @param {string} text
 * @param {string} part
 * @returns {number} How often the text has the words of `part` in a row.
 */
const countPhrase = (text, part) => ` ${wordsOf(text).join("  ")} `.split(` ${wordsOf(part).join("  ")} `).length - 1;

/**
 * @param {string} text
 * @returns {number[]} What an amount may mean: `1.200` is 1.2 or 1200, by the page's language.
 */
function amountsIn(text) {
  const [, sign, digits] = AMOUNT.exec(text.trim().replace("−", "-")) ?? [];
  if (!digits) return [];
  const [, whole, mark, last] = /^(.*?)(?:([.,])(\d+))?$/s.exec(digits) ?? [];
  const asFraction = mark && !whole.includes(mark) ? [`${whole.replace(/\D/g, "")}.${last}`] : [];
  const asWhole = !mark || last.length === 3 ? [digits.replace(/\D/g, "")] : [];
  return [...asFraction, ...asWhole].map((number) => Number(sign + number));
}

/**
 * @param {string} shown
 * @param {string} value
 * @returns {boolean} Whether a field shows the value, as it was typed or as a mask or format writes it.
 */
function showsValue(shown, value) {
  if (squash(shown).toLowerCase() === squash(value).toLowerCase()) return true;
  const day = parseDay(value);
  if (day) return showsDay(shown, day);
  const amounts = amountsIn(shown);
  if (amounts.length > 0 && /^-?\d+(\.\d+)?$/.test(value.trim())) return amounts.includes(Number(value));
  // The words compared below have neither a sign nor a decimal mark, by which `12,50` differs from `1250`.
  const given = /\d[.,]\d|^\s*[-−]/.test(value) ? amountsIn(value) : [];
  if (amounts.length > 0 && given.length > 0 && !given.some((amount) => amounts.includes(amount))) return false;
  const [words, wanted] = [wordsOf(shown), lettersOf(value)];
  const unpadded = (/** @type {string[]} */ parts) => parts.map((part) => part.replace(/^0+(?=\d$)/, "")).join(" ");
  if (words.length > 1 && amounts.length === 0 && unpadded(words) === unpadded(wordsOf(value))) return true;
  if (!wanted || words.join("").length > wanted.length + LONGEST_AFFIX) return !wanted && !value.trim() && words.length === 0;
  const firstWords = words.slice(0, LONGEST_AFFIX + 1);
  return firstWords.some((_, from) => [0, 1, 2].some((cut) => words.slice(from, words.length - cut).join("") === wanted));
}

/** @param {HTMLElement} el */
const isTicked = (el) => el.matches(":checked, [aria-checked=true]");

/**
 * @param {HTMLElement} el
 * @returns {HTMLElement} The largest box around a field, at most four levels up, that has no other field.
 */
function boxOfField(el) {
  const hasOther = (/** @type {Element} */ up) =>
    [...up.querySelectorAll("input, select, textarea, [role=combobox]")].some((other) => !el.contains(other) && !other.contains(el) && isDrawn(other));
  let box = el;
  for (let climbed = 0; climbed < 4 && box.parentElement && !box.parentElement.matches("form, body") && !hasOther(box.parentElement); climbed++) box = box.parentElement;
  return box;
}

/**
 * @param {HTMLElement} el
 * @returns {string} The text in and around a field, without that of messages and open lists.
 */
function textAround(el) {
  const box = see(boxOfField(el), null, 0);
  const isAside = (/** @type {VisibleNode} */ node) => node.live || node.role === "listbox" || (node.floats && childrenOf(node).length > 1 && !node.el.contains(el));
  return box ? rawText(box, isAside) : "";
}

/**
 * @param {HTMLElement} el A text area, or the editable element of an editor.
 * @param {string} value
 * @returns {boolean}
 */
function editorHolds(el, value) {
  const widget = standInOf(el);
  const editor = (widget && editorIn(widget)) ?? el;
  const same = (/** @type {string} */ text) => (hasWords(value) ? lettersOf(text) === lettersOf(value) : squash(text) === squash(value));
  // An editor may turn "1." into a list's own number.
  if (editor.isContentEditable) return same(editor.innerText) || lettersOf(editor.innerText) === lettersOf(value.replace(/^\s*\d+\. /gm, "") || value);
  // A code editor draws only the lines in view, between their numbers, and ends at the caret.
  const lastLine = value.split("\n").findLast(hasWords) ?? "";
  return same(Reflect.get(el, "value") ?? "") || lettersOf((widget ?? boxOfField(el)).innerText).includes(lettersOf(lastLine));
}

/**
 * @param {HTMLElement} el A dropdown.
 * @param {string} name
 * @param {string[]} [others] The texts of its other choices, which may hold the name, as "Not started" holds "Started".
 * @returns {boolean} Whether it holds the key of the choice with this name, or shows the name.
 */
function dropdownHolds(el, name, others = []) {
  const [input, item] = [hiddenValueOf(el), keyedChoices(el).find((one) => readsAs(one.textContent, name))];
  if (input && item) return input.value.split(",").includes(keyOf(item) ?? "");
  const text = textAround(el);
  const longer = others.filter((other) => countPhrase(other, name) > 0 && lettersOf(other) !== lettersOf(name));
  return readsAs(Reflect.get(el, "value"), name) || countPhrase(text, name) > Math.max(0, ...longer.map((other) => countPhrase(text, other)));
}

/**
 * Checks a field by what it holds now, with no knowledge of how it was filled.
 * @param {HTMLElement} el
 * @param {string} kind
 * @param {string} value
 * @returns {boolean}
 */
function holdsValue(el, kind, value) {
  if (el.localName === "select") {
    const select = /** @type {HTMLSelectElement} */ (el);
    const wanted = new Set(optionsNamed(select, value));
    return wanted.size === select.selectedOptions.length && [...wanted].every((option) => option?.selected);
  }
  if (kind === "radiogroup") return radiosNamed(el, value).named.some(isTicked);
  if (TICK_KIND.test(kind)) return isTicked(el) !== MEANS_OFF.test(value.trim());
  if (kind === "dropdown") return dropdownHolds(el, value) || (takesSeveral(el) && splitNames(value).every((name) => dropdownHolds(el, name)));
  if (el.isContentEditable || (el.localName === "textarea" && !isDrawn(el))) return editorHolds(el, value);
  const { value: shown = "" } = /** @type {HTMLInputElement} */ (el);
  return kind === "password" ? shown === value : showsValue(shown, value);
}

/**
 * Checks again a field that was filled earlier.
 * @param {{ref: number, kind: string, value: string, redrawn: boolean}} request With `redrawn`, the
 *   element has replaced the one that was filled.
 * @returns {FillStep}
 */
function readBack({ ref, kind, value, redrawn }) {
  const el = referred[ref]?.deref();
  const given = el && givenValues.get(el);
  if (!el?.isConnected || (given?.value !== value && !redrawn)) return "gone";
  const fault = given?.value === value ? given.check() : holdsValue(el, kind, value) ? null : NOT_KEPT;
  // A menu outside a form need not show its choice on the page that it has loaded.
  if (fault) return redrawn && kind === "dropdown" && !el.closest("form") && !hiddenValueOf(el) ? "gone" : { rejected: fault };
  // The browser does not send a disabled field.
  return el.matches("form [name]:disabled") ? "disabled" : "done";
}
