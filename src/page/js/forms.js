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
 * @returns {Map<Element, HTMLElement>} Its children that are shown in place of a select or text area, with that field.
 */
function standInsOf(node) {
  const selects = node.rich ? childrenOf(node).filter((kid) => kid.tag === "select").map((kid) => kid.el) : [];
  const pairs = [...(node.hidden ?? []), ...selects].map((el) => /** @type {const} */ ([standInOf(el), el]));
  return new Map(pairs.flatMap(([widget, el]) => (widget ? [[widget, el]] : [])));
}

/**
 * The visible fields, and the hidden ones that a styled label, widget, editor or drop zone stands for.
 * @param {VisibleNode} node
 * @param {VisibleNode[]} found
 * @returns {VisibleNode[]}
 */
function gatherFields(node, found) {
  const unseen = (/** @type {HTMLElement} */ el) => ({ ...node, el, tag: el.localName, role: "", parent: node, kids: [], size: 0, text: "" });
  for (const el of node.hidden ?? []) {
    const isStyled = el.matches("[type=checkbox], [type=radio]") && /** @type {HTMLInputElement} */ (el).labels?.[0]?.checkVisibility();
    if (el.matches("input[type=file]") || isStyled) found.push(unseen(el));
  }
  const standIns = node.hidden || node.rich ? standInsOf(node) : undefined;
  for (const kid of childrenOf(node)) {
    const replaced = standIns?.get(kid.el);
    // An editor's own field is the better one, unless only the text area has a label.
    const isNamed = replaced && (replaced.localName === "select" || Reflect.get(replaced, "labels").length > 0 || findAll(kid, (at) => isField(at) && at.tag !== "body").length === 0);
    const wraps = !FIELD_TAGS.has(kid.tag) && kid.rich && fieldKind(kid) !== "dropdown";
    if (isNamed) {
      if (node.hidden?.includes(replaced)) found.push({ ...unseen(replaced), section: kid.section, standIn: kid });
    } else if (isField(kid) && !wraps) found.push(kid);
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
  const isAdrift = (/** @type {VisibleNode} */ field) => field.parent === root && !root.kids.includes(field.standIn ?? field);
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
