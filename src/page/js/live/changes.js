// What an outline cannot tell of the time since the last look: what moved or scrolled, and the toasts and spinners that came and went.

/** @typedef {{kind: "toast" | "spinner", shape: string, text: string, el?: HTMLElement}} Notice It has `el` for as long as it is shown. */

const MOST_MEASURED = 3000;
const MOST_NOTICES = 200;
/** How many changed elements are examined in one frame. */
const MOST_EXAMINED = 30;
const LONGEST_NOTICE = 300;
/** Far more of an element's text than is shown, so that Rust can mask a secret before it cuts. */
const LONGEST_DESCRIBED = 5000;
/** A smaller move, in pixels, is rounding. */
const LEAST_MOVE = 2;

const LANDMARKS = "h1, h2, h3, h4, h5, h6, p, li, tr, img, canvas";
const ANNOUNCED = "[role=alert], [role=status], [aria-live=polite], [aria-live=assertive]";
const BUSY = "[role=progressbar], [aria-busy=true], progress:not([value])";

/**
 * @typedef {{places: Map<HTMLElement, {inView: Point, inPage: Point}>, scrolls: Map<Element, Point>}} Layout `inPage` leaves scrolling out.
 */

/** @type {{layout?: Layout, notices: Notice[], shown: Notice[]}} The layout at the last look, the notices since then, and those on the page. */
const sinceLook = sharedWithFrames("look", { notices: [], shown: [] });

/** @type {Set<HTMLElement>} The elements that have changed in this frame. */
const unexamined = new Set();

/** @param {HTMLElement} el */
const isOnShow = (el) => el.isConnected && el.checkVisibility({ visibilityProperty: true }) && el.getClientRects().length > 0;

/**
 * @param {HTMLElement} el
 * @returns {Notice | undefined} The toast or spinner that the element is, holds or lies in.
 */
function noticeAt(el) {
  if (!isOnShow(el) || el.getElementsByTagName("*").length > MOST_EXAMINED) return undefined;
  const endless = el.getAnimations({ subtree: true }).find(({ effect }) => effect?.getComputedTiming().endTime === Infinity);
  const spinner = el.matches(BUSY) ? el : (el.querySelector(BUSY) ?? /** @type {KeyframeEffect | undefined} */ (endless?.effect)?.target);
  const isToast = () => el.closest(ANNOUNCED) || el.querySelector(ANNOUNCED) || MESSAGE_NAME.test(namesOf(el)) || getComputedStyle(el).position === "fixed";
  const node = spinner || isToast() ? see(el, null, 0) : null;
  const text = node ? textOf(node) : "";
  if (!node || node.dialog || node.rich || text.length > LONGEST_NOTICE || !(spinner || text)) return undefined;
  const shaped = spinner ?? el;
  return { kind: spinner ? "spinner" : "toast", shape: `${shaped.localName} ${shaped.classList[0] ?? ""}`.toWellFormed(), text, el };
}

function examineChanged() {
  const found = [...unexamined].flatMap((el) => noticeAt(el) ?? []);
  unexamined.clear();
  for (const notice of sinceLook.shown) if (notice.el && noticeAt(notice.el)?.text !== notice.text) notice.el = undefined;
  sinceLook.shown = sinceLook.shown.filter(({ el }) => el);
  for (const notice of found) {
    const isKnown = sinceLook.shown.some(({ el, text }) => text === notice.text && (el?.contains(notice.el ?? null) || notice.el?.contains(el ?? null)));
    if (isKnown || sinceLook.shown.length === MOST_EXAMINED) continue;
    sinceLook.shown.push(notice);
    if (sinceLook.notices.push(notice) > MOST_NOTICES) sinceLook.notices.shift();
  }
}

/**
 * Examines what has changed just before the next frame, when the browser needs the styles anyway.
 * @param {MutationRecord[]} records
 */
function lookForNotices(records) {
  if (unexamined.size === 0) native.requestAnimationFrame(examineChanged);
  for (const { target, addedNodes } of records.slice(0, MOST_EXAMINED)) {
    const added = [...addedNodes].filter((node) => node.nodeType === Node.ELEMENT_NODE);
    for (const el of added.length > 0 ? added : [target.nodeType === Node.ELEMENT_NODE ? target : target.parentElement]) {
      if (el && unexamined.size < MOST_EXAMINED) unexamined.add(/** @type {HTMLElement} */ (el));
    }
  }
}

/** @returns {Layout} */
function measureLayout() {
  /** @type {Layout} */
  const { places, scrolls } = { places: new Map(), scrolls: new Map() };
  /** @type {Map<Node, Point>} */
  const totals = new Map();
  /** @type {(node: Node | null) => Point} How far the node and those around it are scrolled. */
  const scrollIn = (node) => {
    if (!node) return { x: 0, y: 0 };
    let total = totals.get(node);
    if (!total) {
      const [{ x, y }, { scrollLeft = 0, scrollTop = 0 }] = [scrollIn(holderOf(node)), /** @type {Element} */ (node)];
      if (scrollLeft || scrollTop) scrolls.set(/** @type {Element} */ (node), { x: scrollLeft, y: scrollTop });
      totals.set(node, (total = { x: x + scrollLeft, y: y + scrollTop }));
    }
    return total;
  };
  scrollIn(document.scrollingElement);
  const controls = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(`${LANDMARKS}, ${INTERACTIVE}`));
  for (const el of [...Array.prototype.slice.call(controls, 0, MOST_MEASURED), ...Object.values(referred).slice(-MOST_MEASURED).flatMap((known) => known.deref() ?? [])]) {
    if (places.has(el)) continue;
    const { x, y, width } = el.getBoundingClientRect();
    if (width === 0) continue;
    const scrolled = scrollIn(holderOf(el));
    places.set(el, { inView: { x, y }, inPage: { x: x + scrolled.x, y: y + scrolled.y } });
  }
  return { places, scrolls };
}

/** Makes this moment the one that `readChanges` compares with. */
function markLook() {
  examineChanged();
  Object.assign(sinceLook, { layout: measureLayout(), notices: [] });
  liveHooks.onLook?.();
}

/** @type {(now: Point | undefined, before: Point | undefined) => [number, number]} */
const shiftBetween = (now, before) => [Math.round((now?.x ?? 0) - (before?.x ?? 0)), Math.round((now?.y ?? 0) - (before?.y ?? 0))];

/** @param {[number, number]} shift */
const isMove = (shift) => shift.some((length) => Math.abs(length) >= LEAST_MOVE);

/**
 * @param {Element | undefined} el
 * @returns {{ref?: number, tag?: string, text?: string}}
 */
function describeChanged(el) {
  const node = el?.isConnected ? see(/** @type {HTMLElement} */ (el), null, 0) : null;
  const name = node && (textOf(node) || accessibleName(node.el));
  return { ref: el?.isConnected ? refOf(/** @type {HTMLElement} */ (el)) : undefined, tag: el?.localName, text: shorten(name ?? "", LONGEST_DESCRIBED) };
}

/**
 * @param {Layout} before
 * @param {Layout} now
 * @returns {object[]} Each group of elements that have moved by the same distance, the largest first.
 */
function findMoves(before, now) {
  const moves = [...now.places].flatMap(([el, { inView, inPage }]) => {
    const earlier = before.places.get(el);
    const by = shiftBetween(inPage, earlier?.inPage);
    // A fixed element stays in the viewport while the page scrolls.
    return earlier && isMove(by) && isMove(shiftBetween(inView, earlier.inView)) ? [{ el, by }] : [];
  });
  const groups = [...Map.groupBy(moves, ({ by }) => String(by)).values()].map((group) => {
    const all = new Set(group.map(({ el }) => el));
    /** @type {(up: HTMLElement | null) => boolean} */
    const isInner = (up) => up !== null && (all.has(up) || isInner(up.parentElement));
    const outermost = [...all].filter((el) => !isInner(el.parentElement));
    return { by: group[0].by, count: outermost.length, first: outermost.slice(0, 3).map(describeChanged) };
  });
  return groups.sort((one, other) => other.count - one.count);
}

/** @returns {object} As `live::see::changes::Movements` reads it. */
function readChanges() {
  examineChanged();
  const [now, before] = [measureLayout(), sinceLook.layout];
  const scrollers = new Set([...now.scrolls.keys(), ...(before?.scrolls.keys() ?? [])]);
  const scrolled = [...scrollers].flatMap((el) => {
    const by = shiftBetween(now.scrolls.get(el), before?.scrolls.get(el));
    return before && el.isConnected && isMove(by) ? [{ by, ref: el === document.scrollingElement ? undefined : refOf(/** @type {HTMLElement} */ (el)) }] : [];
  });
  const notices = sinceLook.notices.map(({ el, ...notice }) => ({ ...notice, is_shown: Boolean(el) }));
  return { moved: before ? findMoves(before, now) : [], scrolled, notices };
}
