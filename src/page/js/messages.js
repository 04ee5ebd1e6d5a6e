// Reading the messages shown after a form is submitted, and outlining a control for a screenshot.

/** @typedef {{field?: string, text: string, is_error: boolean, is_notice: boolean}} PageMessage As `page::PageMessage` reads it. */

const ERROR_NAME = /(^|[\s_-])(errors?|errorlist|errornote|invalid|danger|failure)([\s_-]|$)|[a-z]Error/;
const NOTICE_NAME = /(^|[\s_-])(alert|flash|toast|snackbar|messagelist|notification|errornote)([\s_-]|$)|(success|positive|negative|error)[\s_-]message/;

/**
 * @param {VisibleNode} root
 * @returns {PageMessage[]} The outermost alerts, status messages and elements with an error class or id.
 */
function shownMessages(root) {
  const fields = gatherFields(root, []);
  const described = (/** @type {VisibleNode} */ { el }) => `${el.getAttribute("aria-errormessage")} ${el.getAttribute("aria-describedby")}`.split(" ");
  const faulted = (/** @type {VisibleNode} */ node) =>
    node.el.id ? fields.find((field) => field.el.matches("[aria-invalid=true]") && described(field).includes(node.el.id)) : undefined;
  const isError = (/** @type {VisibleNode} */ node) => ERROR_NAME.test(namesOf(node.el)) || node.el.matches(".negative.message");
  const isNotice = (/** @type {VisibleNode} */ node) => node.live || NOTICE_NAME.test(namesOf(node.el));
  const isMessage = (/** @type {VisibleNode} */ node) =>
    node.size > 0 &&
    node.size < 600 &&
    !node.el.closest(INTERACTIVE) &&
    node.tag !== "label" &&
    findAll(node, isField).length === 0 &&
    (isNotice(node) || isError(node) || (Boolean(faulted(node)) && !/help|hint/.test(namesOf(node.el))));
  // In a table row with no fields, an error class styles the data and is not a message.
  const isData = (/** @type {VisibleNode} */ node) => closest(node, (at) => at.tag === "tr" && findAll(at, isField).length === 0) !== null;
  return findAll(root, isMessage).filter((node) => node.live || !isData(node)).map((node) => {
    const holder = closest(node, (at) => findAll(at, isField).length > 0);
    const beside = holder ? findAll(holder, isField) : [];
    const field = faulted(node) ?? (beside.length === 1 && holder?.tag !== "form" && holder !== root ? beside[0] : undefined);
    const is_error = isError(node) || findAll(node, isError).length > 0 || Boolean(faulted(node));
    return { field: is_error && field ? fieldLabel(field, fieldKind(field)) : undefined, text: textOf(node), is_error, is_notice: isNotice(node) };
  });
}

/**
 * @param {number | null} button A submit button, whose form the browser validates before submitting it.
 * @returns {PageMessage[]} The browser's validation errors, then the messages that the page shows.
 */
function readMessages(button) {
  const root = document.body && see(document.body, null, 0);
  if (!root) return [];
  const submit = /** @type {HTMLButtonElement | undefined} */ (button === null ? undefined : referred[button]?.deref());
  const checked = submit?.form && !submit.form.noValidate && !submit.formNoValidate ? submit.form : null;
  const refused = gatherFields(root, []).flatMap((node) => {
    const { form, willValidate, validationMessage } = /** @type {HTMLInputElement} */ (node.el);
    return checked && form === checked && willValidate && validationMessage
      ? [{ field: fieldLabel(node, fieldKind(node)), text: shorten(validationMessage, MAX_VALUE), is_error: true, is_notice: true }]
      : [];
  });
  return [...refused, ...shownMessages(root)].filter((message) => hasWords(message.text));
}

/** @type {Animation | undefined} */
let marking;

/**
 * The box of some fields and buttons with their labels, and their dialog's if they are in one. It scrolls the box into view.
 * @param {{refs: number[]}} wanted
 * @returns {object | null} As `View` in `page/picture.rs` reads it. Null for what is in a frame.
 */
function showTogether({ refs }) {
  const elements = refs.flatMap((ref) => referred[ref]?.deref() ?? []);
  if (elements.length === 0 || elements.some((el) => el.ownerDocument !== document)) return null;
  const dialog = elements.length > 1 ? elements[0].closest("dialog, [role=dialog], [role=alertdialog]") : null;
  /** @type {Element[]} */
  const parts = [...elements, ...elements.flatMap((el) => [...(Reflect.get(el, "labels") ?? [])]), ...(dialog ? [dialog] : [])];
  const boxes = () => parts.map((el) => el.getBoundingClientRect()).filter((box) => box.width > 0 && box.height > 0 && box.right > 0);
  const edge = (/** @type {"left" | "top" | "right" | "bottom"} */ side) => (/left|top/.test(side) ? Math.min : Math.max)(...boxes().map((box) => box[side]));
  if (boxes().length === 0) return null;
  if (edge("top") < 0 || edge("bottom") > innerHeight) {
    elements[0].scrollIntoView({ block: "center", behavior: "instant" });
    if (elements.length > 1) scrollBy({ top: edge("top") - innerHeight / 6, behavior: "instant" });
  }
  const [left, top] = [edge("left"), edge("top")];
  return { box: [left, top, edge("right") - left, edge("bottom") - top].map(Math.round), width: innerWidth, is_whole: edge("bottom") <= innerHeight };
}

/**
 * Outlines an element, or with null removes the outline. Uses an animation so that the DOM is unchanged.
 * @param {number | null} ref
 */
async function ring(ref) {
  marking?.cancel();
  const style = { outline: "3px solid #e11d48", outlineOffset: "1px", boxShadow: "0 0 0 8px #e11d4855" };
  marking = (ref === null ? undefined : referred[ref]?.deref())?.animate([style, style], { fill: "both" });
  await nextFrame();
}

/**
 * Like `ring`, and scrolls the element into view.
 * @param {number | null} ref
 */
function outline(ref) {
  const el = ref === null ? undefined : referred[ref]?.deref();
  const box = el?.getBoundingClientRect();
  if (box && (box.top < 0 || box.bottom > innerHeight)) el?.scrollIntoView({ block: "center", behavior: "instant" });
  return ring(ref);
}
