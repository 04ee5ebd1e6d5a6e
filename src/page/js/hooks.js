// Runs before the page's own scripts, to record what cannot be queried later: listeners, closed
// shadow roots, pending timers and changes to the DOM.

/** The built-ins that pwg relies on, taken before the page can replace them. */
const native = {
  setTimeout: window.setTimeout.bind(window),
  clearTimeout: window.clearTimeout.bind(window),
  requestAnimationFrame: window.requestAnimationFrame.bind(window),
  queueMicrotask: window.queueMicrotask.bind(window),
  now: performance.now.bind(performance),
  date: Date.now,
  fetch: window.fetch.bind(window),
  stringify: JSON.stringify,
  trace: console.trace.bind(console),
  ...{ Request, Response, Element, MessageEvent, WebSocket, EventSource, BroadcastChannel },
};

// Registered symbols, so that the top document can read the marks made in its frames.
const CLICKS = Symbol.for("pwg.clicks");
const HOVERS = Symbol.for("pwg.hovers");
const KEYS = Symbol.for("pwg.keys");
const LISTENERS = Symbol.for("pwg.listeners");
const SHADOW = Symbol.for("pwg.shadow");
const PULSE = Symbol.for("pwg.pulse");

/**
 * Something that the page waits for. `key` names it across pages.
 * @typedef {{key: string, delay: number, timer?: Timer}} Wait
 *
 * The activity of a document and its same-origin frames.
 * @typedef {object} Pulse
 * @property {number} changes How often the DOM has changed.
 * @property {number} reshapes How many of those changes were more than new text.
 * @property {number} faults How many errors the page's scripts have thrown or logged.
 * @property {string[]} uncaught The messages of the errors that no script caught, oldest first.
 * @property {Set<Wait>} waits
 * @property {Map<string, {reshapes: number, delay: number, isReported?: boolean}>} ended The long waits that have ended,
 *   each with `reshapes` at that moment.
 * @property {Set<Document | ShadowRoot>} roots
 * @property {Set<Document>} unsearched The documents that may have closed shadow roots that are not in `roots`.
 * @property {boolean} acting Whether pwg's input is being handled.
 * @property {"natural" | "now" | "never"} tooltips When delayed tooltips appear.
 * @property {number} longest Timers with a longer delay than this, in ms, do not run.
 * @property {Set<Timer>} timers
 * @property {Map<string, number>} fired How often the timer with each key has fired.
 * @property {{ms: number, since: number}} lead How far the last skip put the clocks ahead, and when that was.
 * @property {number} lastMessage When a message last went to a socket or a worker.
 * @property {boolean} [hasCanvasText] Whether any text has been drawn on a canvas.
 */

/** @returns {Pulse} */
function sharedPulse() {
  try {
    const above = window.parent !== window && Reflect.get(window.parent, PULSE);
    if (above) return above;
  } catch {
    // A frame from another origin keeps its own.
  }
  return {
    ...{ changes: 0, reshapes: 0, faults: 0, waits: new Set(), ended: new Map(), roots: new Set(), unsearched: new Set(), acting: false },
    ...{ longest: Infinity, timers: new Set(), fired: new Map(), lead: { ms: 0, since: 0 }, lastMessage: 0 },
    tooltips: "natural",
    uncaught: [],
  };
}

const pulse = sharedPulse();
Object.defineProperty(window, PULSE, { value: pulse });

/**
 * @template {object} T
 * @param {string} name
 * @param {T} initial
 * @returns {T} The one object of this name that a document and its same-origin frames have.
 */
function sharedWithFrames(name, initial) {
  const key = Symbol.for(`pwg.shared.${name}`);
  if (!(key in pulse)) Reflect.set(pulse, key, initial);
  return Reflect.get(pulse, key);
}

/**
 * What a live session adds to these hooks.
 * @type {{onChanges?: (records: MutationRecord[]) => void, onLook?: () => void,
 *   wrapTimer?: (callback: Function, timer: {delay: number, repeats: boolean}) => Function}}
 */
const liveHooks = {};

/** A wait up to this long, in ms, is part of rendering; a longer one may be a poll or a timeout. */
const SHORT_WAIT = 120;

/** A timer up to this long, in ms, may only be holding back a request. `page/settle.rs` has the same value. */
const DEBOUNCE = 400;

/** How long, in ms, a task that a page posts to itself is given to run. */
const SLICE_WAIT = 10;

/** @type {WeakMap<Node, {count: number, since: number}>} */
const churn = new WeakMap();

/**
 * Whether a node has been changing for so long that it must be a clock or an animation.
 * @param {Node} node
 * @param {number} now
 * @returns {boolean}
 */
function isTicking(node, now) {
  const record = churn.get(node) ?? { count: 0, since: now };
  churn.set(node, record);
  return ++record.count > 25 && now - record.since > 500;
}

const mutations = new MutationObserver((records) => {
  liveHooks.onChanges?.(records);
  const now = native.now();
  const real = records.filter((record) => !isTicking(record.target, now));
  if (real.length === 0) return;
  pulse.changes++;
  const addsElement = (/** @type {MutationRecord} */ record) =>
    Array.prototype.some.call(record.addedNodes, (node) => node.nodeType === Node.ELEMENT_NODE);
  if (real.some((record) => record.type === "attributes" || addsElement(record))) pulse.reshapes++;
});

/** @param {Document | ShadowRoot} root */
function watch(root) {
  pulse.roots.add(root);
  mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

/**
 * Notes that the page waits for something, and returns the function that ends the wait.
 * @param {string} key
 * @param {number} delay
 * @param {Timer} [timer] The timer that ends it, if it is one.
 * @returns {() => void}
 */
function beginWait(key, delay, timer) {
  const wait = { key, delay, timer };
  pulse.waits.add(wait);
  return () => {
    if (pulse.waits.delete(wait) && delay > SHORT_WAIT) pulse.ended.set(key, { reshapes: pulse.reshapes, delay });
  };
}

/**
 * Wraps a method so that it still looks native.
 * @param {object} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} apply
 */
function intercept(owner, name, apply) {
  Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
}

/**
 * Like `intercept`, for the getter or setter of a property.
 * @param {object} owner
 * @param {string} name
 * @param {"get" | "set"} accessor
 * @param {(original: Function, self: any, args: any[]) => unknown} apply
 */
function interceptAccessor(owner, name, accessor, apply) {
  const property = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(owner, name));
  intercept(property, accessor, apply);
  Object.defineProperty(owner, name, property);
}

/** Replies from sockets and workers are not in the network log, so this adds a short wait for them. */
function hookMessages() {
  const expectAnswer = () => native.setTimeout(beginWait("answer", SHORT_WAIT), SHORT_WAIT);
  intercept(Worker.prototype, "postMessage", (original, self, args) => {
    if (pulse.acting) expectAnswer();
    noteMessage();
    return Reflect.apply(original, self, args);
  });
  intercept(WebSocket.prototype, "send", (original, self, args) => {
    noteMessage();
    return Reflect.apply(original, self, args);
  });
  // React renders in slices that it posts to itself, and hydrates a page with no change to the DOM.
  intercept(MessagePort.prototype, "postMessage", (original, self, args) => {
    native.setTimeout(beginWait("slice", SLICE_WAIT), SLICE_WAIT);
    return Reflect.apply(original, self, args);
  });
  window.EventSource = new Proxy(EventSource, {
    construct(original, args, target) {
      noteMessage();
      return Reflect.construct(original, args, target);
    },
  });
  window.WebSocket = new Proxy(WebSocket, {
    construct(original, args, target) {
      /** @type {WebSocket} */
      const socket = Reflect.construct(original, args, target);
      const end = beginWait("socket", 1000);
      socket.addEventListener("close", end);
      socket.addEventListener("open", () => {
        expectAnswer();
        end();
      });
      return socket;
    },
  });
}

/** Waits for IndexedDB, which is in no network log. Every request but `open` belongs to a transaction. */
function hookDatabases() {
  /** @type {(target: EventTarget, database: unknown, endings: string[]) => EventTarget} */
  const awaited = (target, database, endings) => {
    const end = beginWait(`database ${String(database)}`, 0);
    for (const type of endings) target.addEventListener(type, end);
    return target;
  };
  for (const name of ["open", "deleteDatabase"]) {
    intercept(IDBFactory.prototype, name, (original, self, args) => awaited(Reflect.apply(original, self, args), args[0], ["success", "error", "blocked"]));
  }
  intercept(IDBDatabase.prototype, "transaction", (original, self, args) => awaited(Reflect.apply(original, self, args), self.name, ["complete", "abort"]));
}

/** The events whose listeners are counted. Only a library that listens for every event asks for `encrypted`. */
const COUNTED_EVENTS = new Set(["contextmenu", "scroll", "change", "encrypted", "popstate"]);

/**
 * @param {object} target
 * @param {string} type
 */
function countListener(target, type) {
  const counts = Reflect.get(target, LISTENERS) ?? {};
  counts[type] = (counts[type] ?? 0) + 1;
  Reflect.set(target, LISTENERS, counts);
}

function hookElements() {
  intercept(IntersectionObserver.prototype, "observe", (original, self, args) => {
    countListener(window, "scroll");
    return Reflect.apply(original, self, args);
  });
  /** @type {Map<string, symbol>} */
  const marks = new Map();
  for (const type of ["click", "mousedown", "mouseup", "pointerdown", "pointerup"]) marks.set(type, CLICKS);
  for (const type of ["mouseenter", "mouseover", "pointerenter"]) marks.set(type, HOVERS);
  for (const type of ["keydown", "keypress", "keyup"]) marks.set(type, KEYS);
  intercept(EventTarget.prototype, "addEventListener", (original, self, args) => {
    const mark = marks.get(args[0]);
    if (mark && self instanceof Element) Reflect.set(self, mark, true);
    if (COUNTED_EVENTS.has(args[0]) && args[1] !== preventBrowserMenu) countListener(self ?? window, args[0]);
    return Reflect.apply(original, self, args);
  });
  intercept(Element.prototype, "attachShadow", (original, self, args) => {
    /** @type {ShadowRoot} */
    const root = Reflect.apply(original, self, args);
    Reflect.set(self, SHADOW, root);
    watch(root);
    return root;
  });
}

/** Waits for each `new Image()` with a load or error handler, because the handler will change the page. */
function hookPictures() {
  window.Image = new Proxy(window.Image, {
    construct(original, args, target) {
      /** @type {HTMLImageElement} */
      const picture = Reflect.construct(original, args, target);
      queueMicrotask(() => {
        if (picture.complete || picture.loading === "lazy" || !(picture.onload ?? picture.onerror)) return;
        const end = beginWait("picture", 0);
        for (const type of ["load", "error"]) picture.addEventListener(type, end);
      });
      return picture;
    },
  });
}

/** @param {boolean} skipsTime Whether time may be skipped in this document. */
function installHooks(skipsTime) {
  if (skipsTime) hookClocks();
  hookFetch();
  hookFaults();
  hookPictures();
  hookTimers();
  hookMessages();
  hookDatabases();
  hookElements();
  hookDeclaredRoots();
  hookCanvases();
  // Printing opens a system dialog that no script can close, so only a person's own click may.
  intercept(window, "print", (original, self, args) => {
    if (!pulse.acting && !navigator.webdriver && navigator.userActivation?.isActive) Reflect.apply(original, self, args);
  });
  // Watch the DOM only after parsing: recording the parser's mutations would only cost time.
  document.addEventListener("DOMContentLoaded", () => watch(document));
  // A tab that a person shares has been parsed already.
  if (document.readyState !== "loading" && location.protocol.startsWith("http")) watch(document);
}
