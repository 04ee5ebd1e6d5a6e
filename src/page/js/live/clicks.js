// What a click on an element would run, and which fields it depends on. Nothing is clicked.

const CLICK_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];

/** The elements that do something of their own when they, or anything in them, are clicked. */
const ACTIVATED = "a[href], area[href], button, input, select, textarea, summary, label";

/**
 * @param {Element} el
 * @returns {(Node | Window)[]} The element and all that its events pass through, the innermost first.
 */
function eventPath(el) {
  const path = [];
  for (let at = /** @type {Node | null} */ (el); at; at = holderOf(at)) path.push(at);
  const view = el.ownerDocument.defaultView;
  return view ? [...path, view] : path;
}

/**
 * @param {Element} el
 * @returns {HTMLInputElement | undefined} The link, button or field that a click on it activates.
 */
function activatedBy(el) {
  return /** @type {HTMLInputElement | undefined} */ (eventPath(el).find((at) => Reflect.get(at, "nodeType") === Node.ELEMENT_NODE && Element.prototype.matches.call(at, ACTIVATED)));
}

/**
 * @param {HTMLInputElement | undefined} control
 * @returns {HTMLFormElement | null} The form that a click on it submits.
 */
function submittedBy(control) {
  return control?.matches("button, input") && /^(submit|image)$/.test(control.type) ? control.form : null;
}

/**
 * @param {HTMLInputElement | undefined} control
 * @returns {string | undefined} What the browser does after the handlers, unless one prevents it.
 */
function defaultActionOf(control) {
  if (!control) return undefined;
  if (control.matches(":disabled")) return "none: it is disabled, so its click handlers do not run";
  const resolved = (/** @type {string} */ url) => URL.parse(url, control.baseURI)?.href ?? url;
  const form = submittedBy(control);
  if (form) {
    // A field called "action" or "method" hides the form's property of that name.
    const setting = (/** @type {string} */ name) => control.getAttribute(`form${name}`) ?? form.getAttribute(name);
    const method = setting("method")?.toUpperCase();
    if (method === "DIALOG") return "closes its dialog";
    return `submits its form: ${method === "POST" ? method : "GET"} ${resolved(setting("action") || control.ownerDocument.URL)}`;
  }
  if (control.matches("a, area")) {
    const url = resolved(control.getAttribute("href") ?? "");
    if (url.startsWith("javascript:")) return "runs the script in its href";
    return `${control.hasAttribute("download") ? "downloads" : "opens"} ${url}`;
  }
  if (control.localName === "summary") return "opens or closes its details";
  if (control.hasAttribute("popovertarget")) return "shows or hides its popover";
  if (control.type === "reset" && control.form) return "resets its form";
  return new Map([["checkbox", "ticks or clears it"], ["radio", "chooses it"], ["file", "asks for a file"]]).get(control.type);
}

/**
 * @param {any} target
 * @returns {string} A name such as `form#order`, `document` or `window`.
 */
function targetName(target) {
  if (target.window === target) return "window";
  if (target.nodeType !== Node.ELEMENT_NODE) return target.nodeType === Node.DOCUMENT_NODE ? "document" : "a shadow root";
  const id = target.getAttribute("id");
  return target.localName + (id ? `#${id}` : target.classList[0] ? `.${target.classList[0]}` : "");
}

/**
 * jQuery adds one listener of its own for each event, and keeps the page's handlers on the element.
 * @param {any} target
 * @param {string} type
 * @param {any[]} below The nodes that the event passes before it reaches the target.
 * @returns {{framework: string, handler: Function, selector?: string}[]}
 */
function jQueryHandlers(target, type, below) {
  const stores = Object.keys(target).filter((key) => /^jQuery\d+$/.test(key));
  /** @param {string} selector */
  function fits(selector) {
    if (!isSelector(`:scope ${selector}`)) return true; // jQuery has selectors of its own.
    const chosen = selector.trim().startsWith(">") ? [...(target.querySelectorAll?.(`:scope ${selector}`) ?? [])] : null;
    return below.some((at) => (chosen ? chosen.includes(at) : at.matches?.(selector)));
  }
  return stores
    .flatMap((key) => target[key]?.events?.[type] ?? [])
    .filter(({ handler, selector }) => typeof handler === "function" && (!selector || fits(selector)))
    .map(({ handler, selector }) => ({ framework: "jquery", handler, selector }));
}

/**
 * Describes where a click's events go, and the handlers that frameworks keep there. Only the browser
 * can list listeners and locate functions, so those objects are left in `__pwg.held` for it.
 * @param {number} ref
 * @returns {object | null} As `Click` in `live/see/handlers.rs` reads it.
 */
function readClick(ref) {
  const el = elementOf(ref);
  if (!el) return null;
  /** @type {unknown[]} */
  const held = [];
  Reflect.set(Reflect.get(window, "__pwg"), "held", held);
  const hold = (/** @type {unknown} */ value) => (value ? held.push(value) - 1 : undefined);
  const control = activatedBy(el);
  const form = submittedBy(control);
  const own = eventPath(el);
  const submitted = form ? eventPath(form) : [];
  const types = control?.matches("input[type=checkbox], input[type=radio]") ? [...CLICK_EVENTS, "input", "change"] : CLICK_EVENTS;
  const targets = [...new Set([...own, ...submitted])].map((target, depth) => {
    const events = [...(own.includes(target) ? types : []), ...(submitted.includes(target) ? ["submit"] : [])];
    const isElement = Reflect.get(target, "nodeType") === Node.ELEMENT_NODE;
    const handlers = events.flatMap((event) => {
      /** @type {{framework: string, handler?: Function, source?: string, selector?: string}[]} */
      const found = [...(isElement ? frameworkHandlers(/** @type {HTMLElement} */ (target), event) : []), ...jQueryHandlers(target, event, own.slice(0, depth))];
      return found.map(({ framework, handler, source, selector }) => ({ event, framework, held: hold(handler), source, selector }));
    });
    return { name: target === el ? "this element" : targetName(target), held: hold(target), is_own: [el, control, form].some((it) => it === target), events, handlers };
  });
  const components = componentsAround(el).map(({ name, definition, file, line }) => ({ name, held: hold(definition), file, line }));
  return { default_action: defaultActionOf(control), targets, components };
}

/**
 * @param {{ref: number, code: string}} click An element, and the code of its handlers.
 * @returns {object[]} The fields that the click sends or may read, each with the evidence.
 */
function readClickFields({ ref, code }) {
  const [el, root] = [elementOf(ref), seePage()];
  if (!el || !root) return [];
  const usable = findUsable(root);
  const fields = [...usable.values()].filter((one) => one.field).slice(0, MAX_FIELDS);
  const control = activatedBy(el);
  const form = submittedBy(control);
  /** @type {Map<Element, string>} */
  const found = new Map();
  const all = /** @type {HTMLInputElement[]} */ ([.../** @type {Document} */ (el.getRootNode()).querySelectorAll("input, select, textarea")]);
  for (const field of all.filter((one) => !/^(submit|image|button|reset)$/.test(one.type))) {
    const isQuoted = (/** @type {string} */ name) => name && [`"${name}"`, `'${name}'`, `"#${name}"`, `'#${name}'`].some((quoted) => code.includes(quoted));
    const sent = /^(checkbox|radio)$/.test(field.type) ? "sent with the form if it is chosen" : "sent with the form";
    if (form && field.form === form && !field.matches(":disabled")) found.set(field, field.name ? sent : "in the form, with no name to send");
    else if (field !== el && [field.id, field.name].some(isQuoted)) found.set(field, "named in a handler's code");
  }
  const button = usable.get(control ?? el) ?? usable.get(el);
  if (found.size === 0 && button) {
    for (const near of inputsOf(button, fields, root).flatMap((one) => elementOf(one) ?? [])) found.set(near, "a guess: it is near the element");
  }
  return [...found].map(([field, why]) => {
    const shown = usable.get(/** @type {HTMLElement} */ (field));
    const name = shown?.name || field.getAttribute("name") || field.id;
    return { ref: shown && refOf(shown.node.el), name, required: field.matches(":required") || undefined, hidden: !shown || undefined, why };
  });
}
