// Typing into text fields and editors, and choosing the suggestion that typing brings up.

/** The longest text that is typed key by key. A longer one is inserted at once, as if pasted. */
const LONGEST_KEYED = 200;
const SUGGESTS = "[autocomplete=off i], [aria-autocomplete]:not([aria-autocomplete=none]), [aria-controls], [aria-owns]";
const NO_TYPING = "it takes no typing, and pwg knows no other way to set it";

/**
 * @param {string} text
 * @returns {boolean} Whether the text is short, and each of its characters has a key.
 */
const canBeKeyed = (text) => text.length <= LONGEST_KEYED && !/[\p{Cc}\u{10000}-\u{10ffff}]/u.test(text);

/** @param {HTMLElement} el */
const readsKeys = (el) => ["onKeyDown", "onKeyPress", "onKeyUp"].some((handler) => listens(el, KEYS, handler));

/**
 * Focuses a field and selects what it holds, so that typing replaces it.
 * @param {HTMLElement} el
 */
function selectAllIn(el) {
  selectContents(refOf(el));
  // A code editor's own text area holds none of its text, so only its shortcut selects that.
  if (el.localName !== "textarea" || (isDrawn(el) && getComputedStyle(el).position !== "absolute")) return;
  const modifier = /^Mac/.test(navigator.platform) ? "metaKey" : "ctrlKey";
  el.dispatchEvent(new KeyboardEvent("keydown", { key: "a", code: "KeyA", keyCode: 65, [modifier]: true, bubbles: true, cancelable: true }));
}

/**
 * Replaces what a field holds.
 * @param {HTMLElement} el
 * @param {string} text
 * @param {boolean} byKeys
 * @returns {Steps}
 */
function* typeText(el, text, byKeys) {
  el.focus();
  // A mask moves the caret a moment after its field gets the focus.
  if (byKeys) yield "settle";
  // Typing goes to the last caret, which may be in another field.
  if (!(focused() === el || (el.isContentEditable && focused()?.contains(el))) || !el.matches(":read-write")) throw new Rejection(NO_TYPING);
  selectAllIn(el);
  if (text === "" || (byKeys && Reflect.get(el, "value"))) yield "delete";
  if (text !== "") yield byKeys ? { keys: text } : { insert: text };
}

/**
 * @param {HTMLElement} el A text area that an editor has replaced, or an editable element.
 * @param {string} value
 * @returns {Steps}
 */
function* typeInEditor(el, value) {
  const widget = standInOf(el);
  yield "last_input";
  yield* typeText((widget && editorIn(widget)) ?? el, value, false);
  yield* leaveField(el);
}

/**
 * Clicks the suggestion that is the typed text. A field that sends its text need not have one.
 * @param {HTMLInputElement} el
 * @param {string} value
 * @param {ChoiceList} list
 * @param {{input: HTMLInputElement, certain: boolean, held: string} | null} id Its hidden input, with
 *   what that held before the typing.
 * @returns {Steps<boolean>} Whether a suggestion was chosen.
 */
function* chooseSuggestion(el, value, list, id) {
  const mayLookUp = el.matches(SUGGESTS);
  if (mayLookUp || id) yield "await_list";
  const offered = list.choices();
  const named = choicesNamed(offered, value);
  if (named.length === 1) {
    yield clickOn(named[0].el);
    return true;
  }
  // A mask copies its value to its hidden input as it is typed.
  const isCopied = id && id.input.value !== "" && id.input.value !== id.held;
  const isUnsent = !el.name && Boolean(el.form?.querySelector("input[name]:not([type=hidden])"));
  const lacksId = id && !isCopied && (offered.length > 0 ? id.certain || id.input.value === "" : id.certain && mayLookUp);
  if (lacksId || (!isCopied && offered.length > 0 && (isUnsent || (named.length > 1 && !el.name)))) throw noSuchChoice(value, offered.map(textOf));
  return false;
}

/**
 * Types into an input or a text area. The text is inserted at once, unless the field listens to keys.
 * @param {HTMLInputElement} el
 * @param {FillRequest} request
 * @returns {Steps<Check>}
 */
function* typeInField(el, { kind, value, secret }) {
  if (el.maxLength >= 0 && value.length > el.maxLength && !parseDay(value)) throw new Rejection(`it takes at most ${el.maxLength} characters`);
  const day = parseDay(value);
  const text = (day && writeDay(day, el.placeholder)) ?? value;
  const isPlain = secret || isPrivate(el) || el.localName !== "input";
  const hidden = isPlain ? null : hiddenIdOf(el);
  const node = see(el, null, 0);
  // The suggestions of a search box lead to other pages.
  const isSearch = node !== null && isSearchBox(node) && !(hidden?.certain && el.form);
  const id = hidden && !isSearch ? { ...hidden, held: hidden.input.value } : null;
  const holds = () => holdsValue(el, kind, value);
  const isUnchanged = el.value === value;
  if (id?.certain && id.held !== "" && isUnchanged && el.defaultValue === value) return () => (holds() && id.input.value === id.held ? null : NOT_KEPT);

  const tags = () => Math.min(...splitNames(value).map((name) => countPhrase(textAround(el), name)));
  const tagsBefore = tags();
  const list = isPlain || isSearch || value === "" ? null : new ChoiceList(el, el);
  const mayKey = !isPlain && canBeKeyed(text);
  const byKeys = mayKey && !isSearch && readsKeys(el);
  yield "last_input";
  yield* typeText(el, text, byKeys);
  // A mask may hear keys through the document, or take only a pasted text. Pasting would bypass a
  // mask that keeps what it hears in a hidden input.
  if (mayKey && !(byKeys && id) && el.isConnected && !holds() && tags() <= tagsBefore) yield* typeText(el, text, !byKeys);
  const isChosen = list !== null && el.isConnected && (yield* chooseSuggestion(el, value, list, id));
  yield* leaveField(el, () => Boolean(list?.isOpen()));

  const [shown, key] = [el.value, id?.input.value];
  if (isChosen && id?.certain && (key === "" || (key === id.held && !isUnchanged))) throw new Rejection("its suggestion was clicked, but the page did not note the choice");
  // A page may turn the text into a tag beside the field, or show a suggestion in other words.
  const isTag = () => el.value === "" && hasWords(value) && tags() > tagsBefore;
  const isReworded = () => isChosen && el.value === shown && (countPhrase(shown, value) > 0 || (hasWords(shown) && countPhrase(value, shown) > 0));
  const keepsId = () => !id || key === id.held || id.input.value === key;
  const fault = () => (isPlain || el.value === "" ? NOT_KEPT : `${NOT_KEPT}: it shows “${shorten(squash(el.value), 100)}”`);
  return () => (!(holds() || isTag() || isReworded()) ? fault() : keepsId() ? null : NOT_KEPT);
}
