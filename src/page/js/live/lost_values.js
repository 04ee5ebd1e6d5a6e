// Noticing that a field has lost its value when it was left, or when another field was set.

/** @type {{el: HTMLElement, given: GivenValue}[]} The fields that held their values before this action. */
let heldValues = [];

/** @type {WeakSet<GivenValue>} The values that were lost, and have not yet stopped their form. */
const lostValues = new WeakSet();

/** Notes which fields still hold their values. One that a click or a key changed was changed on purpose. */
function watchValues() {
  heldValues = [...givenValues].filter(([el, given]) => el.isConnected && !given.check()).map(([el, given]) => ({ el, given }));
}

/**
 * @param {HTMLElement[]} fields
 * @returns {string[]}
 */
function labelsOf(fields) {
  const root = fields.length > 0 ? seePage() : null;
  return (root ? gatherFields(root, []) : []).filter((node) => fields.includes(node.el)).map((node) => fieldLabel(node, fieldKind(node)));
}

/** @returns {string[]} The labels of the fields that have lost their values since `watchValues`. */
function newlyLostValues() {
  const lost = heldValues.splice(0).filter(({ el, given }) => el.isConnected && givenValues.get(el) === given && given.check());
  for (const { given } of lost) lostValues.add(given);
  return labelsOf(lost.map(({ el }) => el));
}

/**
 * Leaves the focused field before a click sends its form, so that what the page then does to it is seen.
 * @param {number} ref What is about to be clicked.
 * @returns {boolean} Whether that is a submit button, of a form in which values were given.
 */
function leaveBeforeSubmit(ref) {
  const button = /** @type {HTMLButtonElement | null | undefined} */ (elementOf(ref)?.closest("button, input"));
  if (button?.type !== "submit" || ![...givenValues.keys()].some((el) => button.form?.contains(el))) return false;
  watchValues();
  beginAction();
  const field = focused();
  if (field && givenValues.has(field)) field.blur();
  return true;
}

/**
 * @param {number} ref A part of a form.
 * @returns {string[]} The labels of the form's fields that have lost their values. Each is given only once.
 */
function takeLostValues(ref) {
  const form = elementOf(ref)?.closest("form");
  const lost = [...givenValues].filter(([el, given]) => form?.contains(el) && lostValues.delete(given) && given.check());
  return labelsOf(lost.map(([el]) => el));
}
