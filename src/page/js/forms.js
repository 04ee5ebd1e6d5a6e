// Grouping fields into forms, whether or not a <form> holds them.

/** @typedef {Record<string, unknown> & {fields: Field[], secondary: boolean}} Form As `page::SeenForm` reads it. */

/** The most fields of a form, and the most radio buttons of a group, as each needs a label search. */
const MAX_FIELDS = 1000;
const SEARCH_NAME = /^(q|s|query|term|keywords?)$|search|filter/i;

/**
 * @param {VisibleNode} node
 * @returns {boolean}
 */
function isSearchBox({ el }) {
  const names = ["name", "id", "placeholder", "aria-label"].map((name) => el.getAttribute(name) ?? "");
  return el.matches("[type=search], [role=searchbox], [role=search] *, search *") || (el.matches("input") && names.some((name) => SEARCH_NAME.test(name)));
}

/**
 * @param {VisibleNode} node
 * @param {VisibleNode | undefined} field The last field before it.
 * @returns {boolean} Whether it is the widget that is shown in place of a select just before it.
 */
function dressesUp({ el, tag }, field) {
  if (field?.tag !== "select" || FIELD_TAGS.has(tag) || field.el.nextElementSibling !== el) return false;
  return field.el.offsetWidth <= 2 && el.querySelector("[role=combobox]") !== null;
}

/**
 * The visible fields, and the hidden inputs that a styled label, editor or drop zone stands for.
 * @param {VisibleNode} node
 * @param {VisibleNode[]} found
 * @returns {VisibleNode[]}
 */
function gatherFields(node, found) {
  for (const el of node.hidden ?? []) {
    const input = /** @type {HTMLInputElement} */ (el);
    const isStyled = el.matches("[type=checkbox], [type=radio]") && input.labels?.[0]?.checkVisibility();
    // A code editor hides the text area that it replaces, and may show none of its own.
    const editor = el.localName === "textarea" && childrenOf(node).find((kid) => kid.el === el.nextElementSibling);
    const isReplaced = editor && editor.el.querySelector(EDITOR) && findAll(editor, isField).length === 0;
    if (el.matches("input[type=file]") || isStyled || isReplaced) {
      found.push({ ...node, el, tag: el.localName, role: "", parent: node, kids: [], size: 0, text: "" });
    }
  }
  for (const kid of childrenOf(node)) {
    if (dressesUp(kid, found.at(-1))) continue;
    const wraps = !FIELD_TAGS.has(kid.tag) && kid.rich && fieldKind(kid) !== "dropdown";
    if (isField(kid) && !wraps) found.push(kid);
    else gatherFields(kid, found);
  }
  return found;
}

/**
 * @param {VisibleNode} field
 * @param {VisibleNode} root
 * @returns {VisibleNode} The node that stands for the field's form.
 */
function formNodeOf(field, root) {
  const owner = /** @type {HTMLInputElement} */ (field.el).form;
  const form = closest(field, (at) => at.el === owner || at.tag === "form" || at.role === "form");
  if (form) return form;
  if (isSearchBox(field)) return field;
  return closest(field, (at) => at.dialog || (at.navigation && !at.parent?.navigation)) ?? root;
}

/**
 * @param {VisibleNode[]} nodes
 * @param {(el: Element) => string} selectorOf
 * @param {Block[]} blocks Receives the fields' values.
 * @param {string[]} cuts Receives messages about what was left out.
 * @returns {Field[]}
 */
function describeFields(nodes, selectorOf, blocks, cuts) {
  const groupOf = (/** @type {VisibleNode} */ node) =>
    fieldKind(node) === "radio" ? (node.el.getAttribute("name") ?? closest(node, (at) => at.role === "radiogroup") ?? node) : node;
  /** @type {Map<string, Field>} */
  const fields = new Map();
  const groups = [...Map.groupBy(nodes, groupOf).values()];
  if (groups.length > MAX_FIELDS) cuts.push(`Only ${MAX_FIELDS} of a form's ${groups.length} fields were kept.`);
  for (const group of groups.slice(0, MAX_FIELDS)) {
    const field = group.length > 1 ? describeRadios(group.slice(0, MAX_FIELDS), selectorOf) : describeField(group[0], selectorOf);
    const offered = Math.max(group.length, field.options?.length ?? 0);
    field.options &&= field.options.slice(0, MAX_OPTIONS);
    if (field.options?.length && field.options.length < offered) cuts.push(`Only ${field.options.length} of ${offered} options were kept in “${field.label}”.`);
    const value = shownValue(group[0], field);
    if (value) blocks.push({ text: `${field.label}: ${value}`, navigation: group[0].navigation || undefined, typed: true });
    // A select and the custom dropdown that replaces it count as one field.
    const key = field.kind === "select" || field.kind === "dropdown" ? field.label : field.selector;
    if (!fields.has(key)) fields.set(key, field);
  }
  return [...fields.values()];
}

/**
 * @param {HTMLElement} form
 * @returns {string | undefined} The URL that it is sent to, unless that is the page's own.
 */
function targetOf(form) {
  const url = linkedUrl(form.getAttribute("action")?.trim() || form.ownerDocument.URL, form)?.href.split("#")[0];
  return url && /^https?:/.test(url) && url.length <= MAX_URL && url !== location.href.split("#")[0] ? url : undefined;
}

/**
 * @param {VisibleNode} root
 * @param {Candidate[]} candidates
 * @param {(el: Element) => string} selectorOf
 * @param {Block[]} blocks
 * @param {string[]} cuts
 * @returns {Form[]} The main form first.
 */
function readForms(root, candidates, selectorOf, blocks, cuts) {
  const forms = [];
  const every = gatherFields(root, []);
  // Drop zones keep their input at the end of the body, away from their form.
  const isAdrift = (/** @type {VisibleNode} */ field) => field.parent === root && !root.kids.includes(field);
  const placed = every.filter((field) => !isAdrift(field));
  const host = placed.find((field) => !field.navigation && !isSearchBox(field));
  const groups = Map.groupBy([...placed, ...every.filter(isAdrift)], (field) => formNodeOf(isAdrift(field) ? (host ?? field) : field, root));
  for (const [node, all] of groups) {
    // Unlabelled checkboxes that select table rows are not form fields.
    const picksRow = (/** @type {VisibleNode} */ field) =>
      fieldKind(field) === "checkbox" && closest(field, (at) => isRow(at) && at.item) !== null && !Reflect.get(field.el, "labels")?.length;
    const inputs = all.filter((field) => !picksRow(field));
    const fields = describeFields(inputs, selectorOf, blocks, cuts);
    if (fields.length === 0) continue;
    const real = node.tag === "form";
    const inside = candidates.filter(({ node: button, href }) => !href && closest(button, (at) => at === node || at === node.layer));
    const submits = candidates.filter(({ node: button, kind }) => kind === "submit" && Reflect.get(button.el, "form") === node.el);
    const typed = inputs.filter((field) => !/^(select|dropdown|checkbox|radio|toggle)$/.test(fieldKind(field)));
    const searches = typed.length > 0 && typed.every(isSearchBox);
    const dialog = node.layer?.dialog ? layerTitle(node.layer) : undefined;
    forms.push({
      title: dialog || inputs[0].section || node.section,
      is_dialog: dialog !== undefined,
      secondary: node.navigation || searches || (typed.length === 0 && inputs.length < all.length),
      method: real ? (node.el.getAttribute("method")?.toLowerCase() === "post" ? "POST" : "GET") : undefined,
      target: real ? targetOf(node.el) : undefined,
      navigation: node.navigation,
      search_box: searches ? refOf(typed[0].el) : undefined,
      one_time_code: typed.some(({ el }) => el.matches("[autocomplete~=one-time-code]")),
      digit_boxes: typed.length > 1 && typed.every(({ el }) => el.matches("[maxlength='1'], [inputmode=numeric], [type=tel], [type=number]")),
      fields,
      submits: submits.map(({ node: button }) => refOf(button.el)),
      buttons: inside.map(({ node: button }) => refOf(button.el)),
    });
  }
  return forms.sort((a, b) => Number(a.secondary) - Number(b.secondary) || b.fields.length - a.fields.length);
}
