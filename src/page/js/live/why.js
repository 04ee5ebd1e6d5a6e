// Each change of the DOM with the task that made it, for `page why`.

/**
 * The changes that one task made.
 * @typedef {{id: string, order: number, at: number, task?: Task, before: Cause[]}} Batch `before` has the latest causes, if the task is unknown.
 *
 * @typedef {object} DomChange
 * @property {Batch} batch
 * @property {WeakRef<Element>} element
 * @property {string} how
 * @property {boolean} isFirst Whether it is the first of its batch, which is the one whose stack the browser keeps.
 * @property {boolean} isMinor Whether it involves no text, picture or field.
 * @property {Node} [holder] The node that a repeating task has changed.
 */

/** What `live/journal.rs` knows a logged stack by. */
const STACK_MARK = "pwg.stack";
const MOST_STACKS_A_SECOND = 20;
const MOST_CHANGES = 100;
const MOST_RECORDS = 200;
/** Without a known task, what ran within this many ms before a change is offered as a guess. */
const GUESS_WITHIN = 2000;

/**
 * @type {{latest: DomChange[], within: WeakMap<Node, DomChange>, added: WeakMap<Node, DomChange>, styled: WeakMap<Node, DomChange>,
 *   repeated: WeakMap<Node, number>, stores: WeakSet<object>, storesSought: number}} The last change in each node, the one that added
 *   it and the last of its attributes, and how often repeating tasks have changed it.
 */
const changeLog = sharedWithFrames("changes", {
  ...{ latest: [], within: new WeakMap(), added: new WeakMap(), styled: new WeakMap(), repeated: new WeakMap() },
  ...{ stores: new WeakSet(), storesSought: 0 },
});

/** @type {number[]} When the latest stacks were logged. */
const stacksLogged = [];

/**
 * @param {Node} node
 * @returns {boolean} Whether it has text, a picture or a field.
 */
function hasContent(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeType === Node.TEXT_NODE && Boolean(node.nodeValue?.trim());
  const el = /** @type {Element} */ (node);
  if (UNSEEN.has(el.localName) || el.localName === "link") return false;
  return /^(img|svg|canvas|video|iframe|input|select|textarea)$/.test(el.localName) || Array.prototype.some.call(el.shadowRoot?.childNodes ?? el.childNodes, hasContent);
}

/**
 * @param {MutationRecord} record
 * @returns {{element: Element | null, how: string, isMinor: boolean}}
 */
function describeRecord({ type, target, addedNodes, removedNodes, attributeName }) {
  const holder = /** @type {Element | null} */ (target.nodeType === Node.ELEMENT_NODE ? target : holderOf(target));
  const element = holder?.nodeType === Node.ELEMENT_NODE ? holder : (Reflect.get(holder ?? {}, "host") ?? null);
  if (type === "attributes") return { element, how: `its attribute ${attributeName} changed`, isMinor: !hasContent(target) };
  const added = [...addedNodes].find(hasContent);
  if (added?.nodeType === Node.ELEMENT_NODE) return { element: /** @type {Element} */ (added), how: "it was added", isMinor: false };
  if (type === "characterData" || added) return { element, how: "its text changed", isMinor: false };
  return { element, how: removedNodes.length > 0 ? "a part of it was removed" : "a part was added to it", isMinor: ![...removedNodes].some(hasContent) };
}

/** @type {(change: DomChange) => boolean} Whether a poll or a clock keeps making it. */
const isRoutine = ({ holder }) => Boolean(holder && (changeLog.repeated.get(holder) ?? 0) > 1);

/**
 * @param {MutationRecord[]} records
 * @returns {Batch | undefined} Their batch, if any of them is on the page.
 */
function logChanges(records) {
  const task = taskNow();
  const [at, order] = [native.date(), ++tracing.count];
  const before = task?.cause ? [] : tracing.recent.map(({ cause }) => cause).filter((cause) => at - (cause.at ?? 0) < GUESS_WITHIN);
  const batch = { id: `${DOCUMENT_ID} ${order}`, order, at, task, before: before.slice(0, MOST_RIVALS) };
  const repeats = [task?.cause ?? before[0], task?.rivals[0]].some((cause) => chainOf(cause).some((one) => one.repeats));
  /** @type {DomChange[]} */
  const changes = [];
  const holders = new Set();
  for (const record of records.slice(0, MOST_RECORDS)) {
    const { element, ...described } = describeRecord(record);
    if (!element || element.closest("head, script, style")) continue;
    const holder = record.type === "characterData" ? element : record.target;
    const change = { batch, element: new WeakRef(element), ...described, isFirst: record === records[0], holder: repeats ? holder : undefined };
    changes.push(change);
    if (repeats && !holders.has(holder)) changeLog.repeated.set(holder, (changeLog.repeated.get(holder) ?? 0) + 1);
    holders.add(holder);
    for (const node of record.addedNodes) changeLog.added.set(node, change);
    if (record.type === "attributes") changeLog.styled.set(element, change);
    for (let up = /** @type {Node | null} */ (record.target); up; up = holderOf(up)) {
      const last = changeLog.within.get(up);
      if (last?.batch === batch && weightOf(last) >= weightOf(change)) break;
      changeLog.within.set(up, change);
    }
  }
  const main = changes.reduce((best, change) => (weightOf(change) > weightOf(best) ? change : best), changes[0]);
  if (!main) return undefined;
  // Only the last turn of a routine change is kept, so that a clock pushes nothing else out.
  changeLog.latest = [main, ...changeLog.latest.filter((one) => !(isRoutine(main) && one.holder === main.holder))].slice(0, MOST_CHANGES);
  return batch;
}

/** @type {(change: DomChange) => number} Which change of a batch stands for it: new content before attributes, and routine last. */
const weightOf = (change) => (change.isMinor ? 0 : 1 + Number(/^it was added|^its text/.test(change.how)) + 2 * Number(!isRoutine(change)));

/**
 * Has the browser report the async stack of the running `MutationObserver` callback, which leads to the script that made the change.
 * @param {Batch} batch
 */
function logStack({ id, at }) {
  if (stacksLogged.length === MOST_STACKS_A_SECOND && at - stacksLogged[0] < 1000) return;
  if (stacksLogged.push(at) > MOST_STACKS_A_SECOND) stacksLogged.shift();
  native.trace(STACK_MARK, id);
}

/** Notes each update of the page's stores in the task that makes it. Finding them takes time, so it is done at most once a second. */
function watchStores() {
  if (native.date() - changeLog.storesSought < 1000) return;
  changeLog.storesSought = native.date();
  for (const { kind, name, identity, subscribe } of findStores()) {
    if (changeLog.stores.has(identity)) continue;
    changeLog.stores.add(identity);
    try {
      subscribe?.((action) => {
        const stores = taskNow()?.stores ?? [];
        const update = shorten(squash([kind, name, action].filter(Boolean).map(String).join(" ")), MAX_IDENTIFIER);
        if (stores.length < MOST_RIVALS && !stores.includes(update)) stores.push(update);
      });
    } catch {
      // It only has the same methods as a store.
    }
  }
}

/** @param {boolean} logsStacks Whether stacks may be written to the console, which pwg does not do in a person's own browser. */
function traceChanges(logsStacks) {
  traceCauses();
  liveHooks.onChanges = (records) => {
    const batch = logChanges(records);
    if (batch && logsStacks) logStack(batch);
    lookForNotices(records);
  };
  liveHooks.onLook = watchStores;
  for (const type of ["pointerdown", "keydown"]) window.addEventListener(type, watchStores, true);
}

/**
 * @param {HTMLElement} el
 * @returns {DomChange | undefined} The last change in it, or that which added it. Failing both, one to an attribute around it.
 */
function lastChangeOf(el) {
  /** @type {Node[]} */
  const around = [];
  for (let up = /** @type {Node | null} */ (el); up; up = holderOf(up)) around.push(up);
  /** @type {(changes: (DomChange | undefined)[]) => DomChange | undefined} */
  const latest = (changes) => changes.reduce((last, change) => (change && change.batch.order > (last?.batch.order ?? 0) ? change : last), undefined);
  return latest([changeLog.within.get(el), ...around.map((up) => changeLog.added.get(up))]) ?? latest(around.map((up) => changeLog.styled.get(up)));
}

/**
 * @param {Cause} cause
 * @param {number} changed When the change was made.
 * @returns {object} As `live::see::why::Cause` reads it.
 */
function reportCause({ id, kind, what, at = 0, repeats, isParentGuess, origin, request, target, clicked }, changed) {
  const stack = String(origin?.stack).toWellFormed();
  const on = target && { ...describeChanged(target.deref()), ...(target.deref()?.isConnected ? {} : clicked) };
  return { id, kind, what: what.toWellFormed(), ms_before: Math.max(0, changed - at), repeats, is_parent_guess: isParentGuess, stack, request, on };
}

/**
 * @param {{ref: number | null}} question Without a ref, it is about the page's last change.
 * @returns {object | null} As `live::see::why::Traced` reads it, or null if nothing has changed.
 */
function readCauses({ ref }) {
  const isNews = (/** @type {DomChange} */ one) => !isRoutine(one) && !one.isMinor;
  const { latest } = changeLog;
  const el = ref === null ? undefined : elementOf(ref);
  const change = ref === null ? (latest.find(isNews) ?? latest.find((one) => !one.isMinor) ?? latest[0]) : el && lastChangeOf(el);
  if (!change) return null;
  const { id, at, task, before } = change.batch;
  // Work that keeps putting itself off, such as a drawing loop, serves whatever ran last.
  const isLoop = (task?.deferrals ?? 0) > 2;
  const causes = task?.cause ? (isLoop ? [...task.rivals, task.cause] : [task.cause, ...task.rivals]) : before;
  return {
    changed: describeChanged(change.element.deref()),
    how: change.how,
    ms_ago: native.date() - at,
    stack_id: id,
    is_first: change.isFirst,
    link: !task?.cause ? "time" : task.rivals.length > 0 ? "shared" : task.deferrals > 0 ? "deferred" : "task",
    chains: causes.map((cause) => chainOf(cause).map((one) => reportCause(one, at))),
    stores: task?.stores ?? [],
    passed_over: ref === null ? latest.indexOf(change) : 0,
    at,
  };
}
