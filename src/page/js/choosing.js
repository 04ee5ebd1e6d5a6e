// Choosing from lists: native selects, the widgets over them, and custom dropdowns.

const CHOICE_ROLE = /^(option|menuitem(checkbox|radio)?|treeitem)$/;
const LISTED_CHOICES = 25;

/** @param {string} value Several names between commas. */
const splitNames = (value) => value.split(",").map(squash).filter(hasWords);

/**
 * @param {string} value
 * @param {string[]} choices
 * @returns {Rejection}
 */
function noSuchChoice(value, choices) {
  const offered = choices.filter(hasWords).slice(0, LISTED_CHOICES).map((choice) => `“${shorten(choice, 100)}”`);
  return new Rejection(`it has no single choice “${value}”${offered.length > 0 ? `; it offers ${offered.join(", ")}` : ""}`);
}

/**
 * @param {VisibleNode} node
 * @returns {VisibleNode[]} The items of the lists in a node, by their role, tag, key or cursor.
 */
function choicesIn(node) {
  if (node.size === 0 || node.live || node.tag === "select") return [];
  if (node.role === "option") return [node];
  const kids = childrenOf(node);
  const inner = kids.flatMap(choicesIn);
  if (node.rich || node.role === "listbox" || node.tag === "ul") return inner;
  if (CHOICE_ROLE.test(node.role) || node.tag === "a" || node.tag === "li" || node.el.matches(KEYED)) {
    // An item that only wraps a link or button is clicked there, and one with several items is a group.
    const wraps = inner.length === 1 && inner[0].size === node.size && !node.el.matches(KEYED);
    return wraps || (inner.length > 1 && node.tag !== "a") ? inner : [node];
  }
  if (inner.length > 0) return inner;
  const isClickable = node.tag === "button" || (node.cursor === "pointer" && node.parent?.cursor !== "pointer") || listens(node.el, CLICKS, "onClick");
  const rows = kids.filter((kid) => kid.block && kid.size > 0);
  const isList = rows.length > 1 && rows.every((row) => row.tag === rows[0].tag && row.el.className === rows[0].el.className);
  return isClickable ? (isList && node.floats ? rows : [node]) : [];
}

/**
 * The choices that a field shows: those of the list that it names, else those that have appeared.
 * @param {HTMLElement} el
 * @param {Set<Element>} before What was visible before the field was used.
 * @returns {VisibleNode[]}
 */
function shownChoices(el, before) {
  const root = seePage();
  if (!root) return [];
  const named = [el, focused()].map((owner) => owner && ownedList(owner));
  const own = findAll(root, (node) => named.includes(node.el)).flatMap(choicesIn);
  const isInList = (/** @type {VisibleNode} */ node) => closest(node, (at) => at.role === "option" || at.role === "listbox" || (at.floats && !at.dialog && !at.el.contains(el)));
  const appeared = findAll(root, (node) => !before.has(node.el)).flatMap(choicesIn);
  const box = boxOfField(el);
  // Hints and errors appear beside a field as well, but cannot be clicked.
  const isClickable = (/** @type {VisibleNode} */ at) =>
    !at.el.contains(el) && (at.cursor === "pointer" || /^(option|listbox|menu)$/.test(at.role) || at.el.matches("a, button") || listens(at.el, CLICKS, "onClick"));
  const all = own.length > 0 ? own : appeared.filter((node) => (isInList(node) || box.contains(node.el)) && (closest(node, isClickable) || node.el.matches(KEYED)));
  const options = all.filter((node) => node.role === "option");
  // A link that sets no hidden input leads to another page, and may act there.
  const leaves = (/** @type {VisibleNode} */ node) => node.tag === "a" && linkCandidate(node)?.kind === "link" && !hiddenValueOf(el) && !standInOf(el);
  return (options.length > 0 ? options : all.filter((node) => !leaves(node))).filter((node) => !node.el.matches("[aria-disabled=true], .disabled, :disabled"));
}

/**
 * @param {VisibleNode[]} choices
 * @param {string} name
 * @returns {VisibleNode[]} Those with exactly this text, else in any case, else as their first line.
 */
function choicesNamed(choices, name) {
  /** @type {((node: VisibleNode) => boolean)[]} */
  const tests = [(node) => textOf(node) === squash(name), (node) => readsAs(textOf(node), name) || readsAs(node.el.textContent, name), (node) => readsAs(node.el.innerText?.split("\n").find(hasWords), name)];
  return tests.map((test) => choices.filter(test)).find((named) => named.length > 0) ?? [];
}

/**
 * @param {HTMLElement} widget
 * @returns {HTMLElement} The part that a person clicks to open its list.
 */
function openerIn(widget) {
  const parts = allNodes(see(widget, null, 0)).filter((node) => isDrawn(node.el));
  const part = ["input", OPENER, "button"].map((selector) => parts.find((node) => node.el.matches(selector))).find(Boolean);
  return widget.matches(OPENER) ? widget : (part?.el ?? widget);
}

/** A custom list, and the way to open it. */
class ChoiceList {
  /**
   * @param {HTMLElement} field
   * @param {HTMLElement} widget The field itself, or what is shown in its place.
   */
  constructor(field, widget) {
    this.field = field;
    this.widget = widget;
    this.before = visibleElements();
    /** @type {HTMLElement[]} The choices that it last showed. */
    this.items = [];
    /** @type {Set<string>} The texts of all the choices that it has shown. */
    this.texts = new Set();
    /** Whether it was opened and nothing was chosen yet. It may then be open and still have no choices. */
    this.isFresh = false;
  }

  /** @returns {VisibleNode[]} */
  choices() {
    const choices = shownChoices(this.field.localName === "select" ? openerIn(this.widget) : this.field, this.before);
    if (choices.length > 0) this.items = choices.map((node) => node.el);
    for (const choice of choices) this.texts.add(textOf(choice));
    return choices;
  }

  /** @returns {boolean} Whether a choice that it showed is still visible. */
  isOpen() {
    const visible = visibleElements();
    return this.items.some((item) => visible.has(item));
  }

  /** @returns {Steps<VisibleNode[]>} */
  *open() {
    const opener = openerIn(this.widget);
    if (!this.isFresh && !this.isOpen() && !(opener.matches("[aria-expanded=true]") && this.choices().length > 0)) {
      if (this.items.length > 0) this.before = visibleElements();
      yield clickOn(opener);
      this.isFresh = true;
    }
    return this.choices();
  }

  /**
   * Finds a choice in the open list, else among those that typing its name brings up.
   * @param {string} name
   * @returns {Steps<VisibleNode>}
   */
  *find(name) {
    let offered = yield* this.open();
    let named = choicesNamed(offered, name);
    const search = focused();
    if (named.length === 0 && search?.matches("input:read-write") && (this.widget.contains(search) || !this.before.has(search))) {
      yield* typeText(search, name, canBeKeyed(name));
      yield "await_list";
      const found = this.choices();
      named = choicesNamed(found, name);
      if (offered.length === 0) offered = found;
    }
    if (named.length !== 1) throw noSuchChoice(name, (named.length > 1 ? named : offered).map(textOf));
    this.isFresh = false;
    return named[0];
  }

  /**
   * Removes a choice by the cross of its tag, if the widget shows one.
   * @param {string} name
   * @returns {Steps<boolean>}
   */
  *removeTag(name) {
    const nodes = allNodes(see(this.widget.matches("input") ? boxOfField(this.widget) : this.widget, null, 0));
    const tag = nodes.find((node) => node.el !== this.widget && !node.rich && lettersOf(textOf(node)) === lettersOf(name) && (node.tag !== "ul" || node.kids.length === 1));
    const cross = allNodes(tag ?? null).find((node) => !hasWords(textOf(node)) && (node.cursor === "pointer" || node.el.matches("a, button")) && canBeClicked(node.el));
    if (cross) yield clickOn(cross.el);
    return Boolean(cross);
  }

  /** @returns {Steps} */
  *close() {
    yield* leaveField(this.widget, () => this.isOpen());
  }
}

/**
 * @param {HTMLSelectElement} el
 * @param {string} name
 * @returns {HTMLOptionElement[]} The options with this text, else with it in any case, else with this value.
 */
function matchingOptions(el, name) {
  const options = [...el.options].filter((option) => !option.matches(":disabled"));
  /** @type {((option: HTMLOptionElement) => boolean)[]} */
  const tests = [(option) => squash(option.text) === squash(name), (option) => readsAs(option.text, name), (option) => option.value === name.trim()];
  return tests.map((test) => options.filter(test)).find((named) => named.length > 0) ?? [];
}

/**
 * @param {HTMLSelectElement} el
 * @param {string} value One option, or for a multiple select several between commas.
 * @returns {string[]}
 */
const optionNames = (el, value) => (el.multiple && matchingOptions(el, value).length === 0 ? splitNames(value) : [value]);

/**
 * @param {HTMLSelectElement} el
 * @param {string} value
 * @returns {(HTMLOptionElement | undefined)[]} Undefined for a name that fits no option, or options with different values.
 */
function optionsNamed(el, value) {
  return optionNames(el, value).map((name) => {
    const named = matchingOptions(el, name);
    return named.every((option) => option.value === named[0].value) ? (named.find((option) => option.selected) ?? named[0]) : undefined;
  });
}

/**
 * Uses the widget over a select, so that the page's own handlers run, and options that are loaded
 * on demand are found. What the widget does not show is left for `chooseOptions` to set.
 * @param {HTMLSelectElement} el
 * @param {HTMLElement} widget
 * @param {string} value
 * @returns {Steps}
 */
function* chooseInWidget(el, widget, value) {
  const list = new ChoiceList(el, widget);
  const unwanted = el.multiple ? [...el.selectedOptions].filter((option) => !optionsNamed(el, value).includes(option)) : [];
  for (const option of unwanted) yield* list.removeTag(option.text);
  for (const name of optionNames(el, value)) {
    const [option] = optionsNamed(el, name);
    if (option?.selected) continue;
    if (!option && matchingOptions(el, name).length > 1) return;
    const offered = yield* list.open();
    const text = option?.text ?? name;
    // The widget may write its options in another way, or have none that pwg recognises.
    if (option && choicesNamed(offered, text).length !== 1 && (offered.length > 0 || !el.multiple)) break;
    const choice = yield* list.find(text);
    yield "last_input";
    yield clickOn(choice.el);
    if (el.isConnected && !optionsNamed(el, name)[0]?.selected) throw new Rejection(NOT_KEPT);
  }
  yield* list.close();
}

/**
 * @param {HTMLSelectElement} el
 * @param {string} value
 * @returns {Steps}
 */
function* chooseOptions(el, value) {
  const widget = standInOf(el);
  if (widget && canBeClicked(openerIn(widget))) {
    yield* chooseInWidget(el, widget, value);
    if (!el.isConnected || holdsValue(el, "select", value)) return;
  }
  const chosen = optionsNamed(el, value);
  if (chosen.includes(undefined)) throw noSuchChoice(value, [...el.options].map((option) => squash(option.text)));
  yield "last_input";
  for (const option of el.options) option.selected = chosen.includes(option);
  announceChange(el);
  yield* leaveField(el);
}

/**
 * Makes a check for a choice without a key, from what the dropdown shows once the choice is made.
 * @param {HTMLElement} el
 * @param {string} name
 * @param {{text: string, item: HTMLElement}} choice
 * @param {ChoiceList} list
 * @param {Set<Element>} before
 * @returns {() => boolean}
 */
function watchShownChoice(el, name, { text, item }, list, before) {
  const others = [...list.texts].filter((other) => other !== text);
  if (dropdownHolds(el, name, others)) return () => dropdownHolds(el, name, others);
  // The field may show only a part of the choice's text, or the page may show the choice elsewhere.
  const shown = () => squash(Reflect.get(el, "value") ?? el.innerText);
  const part = shown();
  if (hasWords(part) && countPhrase(text, part) > 0 && !others.some((other) => readsAs(other, part))) return () => shown() === part;
  const tag = appearedSince(before).flatMap((node) => allNodes(node)).find((node) => !node.live && !node.el.contains(item) && !item.contains(node.el) && readsAs(textOf(node), name));
  if (tag) return () => allNodes(seePage()).some((node) => readsAs(textOf(node), name));
  return () => item.matches("[aria-checked=true], [aria-multiselectable=true] [aria-selected=true]");
}

/**
 * Chooses in a custom dropdown. One that takes several choices ends with these and no others.
 * @param {HTMLElement} el
 * @param {string} value
 * @returns {Steps<Check>}
 */
function* chooseInDropdown(el, value) {
  const list = new ChoiceList(el, el);
  const { before } = list;
  const input = hiddenValueOf(el) ?? (el.localName === "input" ? hiddenIdOf(/** @type {HTMLInputElement} */ (el))?.input : null);
  const heldKeys = () => keysIn(input?.value ?? "");
  const hadValue = heldKeys().join();
  const offered = yield* list.open();
  if (offered.length === 0 && el.matches("input[readonly]:not([role=combobox])")) throw new Rejection("it is read-only");
  const several = takesSeveral(el);
  const isListed = (/** @type {string} */ name) => choicesNamed(offered, name).length === 1;
  // Doubtful names come first, since a dropdown may save each choice as it is made.
  const names = (several && !isListed(value) ? splitNames(value) : [value]).sort((a, b) => Number(isListed(a)) - Number(isListed(b)));
  const isChosen = (/** @type {Element} */ item) =>
    input && keyOf(item) ? heldKeys().includes(keyOf(item) ?? "") : item.matches("[aria-checked=true], [aria-multiselectable=true] [aria-selected=true], :has(:checked)");
  const made = [];
  for (const name of names) {
    const held = several ? keyedChoices(el).find((item) => isChosen(item) && readsAs(item.textContent, name)) : undefined;
    const choice = held ? undefined : yield* list.find(name);
    const item = /** @type {HTMLElement} */ (held ?? choice?.el);
    made.push({ name, item, key: keyOf(item), text: choice ? textOf(choice) : name });
    if (name === names.at(-1)) yield "last_input";
    // In most lists of several, and in some of one, a second click takes a choice back.
    if (!isChosen(item)) yield clickOn(item);
  }
  const keys = made.map(({ key }) => key);
  if (several) {
    const texts = made.map(({ text }) => text);
    const chosen = input ? keyedChoices(el).filter((item) => !keys.includes(keyOf(item))) : list.choices().filter((node) => !texts.includes(textOf(node))).map((node) => node.el);
    for (const item of /** @type {HTMLElement[]} */ (chosen.filter(isChosen))) {
      if (!isDrawn(item) && (yield* list.removeTag(item.textContent ?? ""))) continue;
      yield* list.open();
      if (isDrawn(item)) yield clickOn(item);
    }
  }
  yield* list.close();
  if (!el.isConnected) return () => null;
  if (input && keys.some((key) => key && input.value.split(",").includes(key))) {
    const hasOthers = () => heldKeys().some((key) => !keys.includes(key));
    return () => (!keys.every((key) => input.value.split(",").includes(key ?? "")) ? NOT_KEPT : hasOthers() ? "it also holds other choices" : null);
  }
  // An input that was empty, and that the choice left empty, shows that a choice with a key did not take.
  const lacksKey = input && keys.some((key) => keysIn(key ?? "").length > 0) && heldKeys().join() === hadValue && (hadValue === "" || listsKey(el, hadValue));
  const checks = made.map((choice) => watchShownChoice(el, choice.name, choice, list, before));
  const id = input && input.value !== hadValue ? input.value : null;
  return () => (!lacksKey && checks.every((check) => check()) && (id === null || input?.value === id) ? null : NOT_KEPT);
}
