// What the page's scripts are running for: an input, a request, a timer or a message.
// Each is noted when its task begins, and holds until that task and its promises have ended.

/**
 * @typedef {object} Cause
 * @property {"input" | "request" | "timer" | "message"} kind
 * @property {string} what
 * @property {string} key The same for each turn of a loop, such as a poll.
 * @property {number} id
 * @property {number} [at] When its task began.
 * @property {Cause} [parent] What was running when it was started.
 * @property {boolean} [isParentGuess]
 * @property {boolean} [repeats]
 * @property {Error} [origin] Holds the stack that started it.
 * @property {{method: string, url: string, began: number}} [request] `began` is in ms since 1970.
 * @property {WeakRef<Element>} [target] The element that got the input.
 * @property {{tag: string, text: string}} [clicked] That element as it was, since a click often removes it.
 *
 * @typedef {object} Task
 * @property {Cause} [cause]
 * @property {Cause[]} rivals What else ran while this task waited for its turn, and may have added to its work. The latest is first.
 * @property {string[]} stores The stores that it has updated.
 * @property {number} deferrals How often the work was put off to another task.
 */

/** A timer with a shorter delay than this, in ms, only puts work off, and is no cause of its own. */
const SHORTEST_TIMER = 20;
const MOST_RIVALS = 3;
const MOST_RECENT = 30;
/** The longest chain of causes that is kept. */
const LONGEST_CHAIN = 8;
/** Events on one element that are at most this many ms apart are one input. */
const ONE_INPUT = 500;

const INPUT_EVENTS = /^(pointer|mouse|key|touch|drag|drop|wheel|scroll|click|dblclick|auxclick|contextmenu|paste|resize)/;
/** Events that a script can set off too, and that are then a part of its task. */
const FOLLOWING_EVENTS = /^(beforeinput|input|change|submit|focus|blur|toggle|popstate|hashchange)/;

/**
 * @type {{task?: Task, event?: Event, count: number, recent: {order: number, cause: Cause}[], input?: Cause}} The running task, the event
 *   that began it, the latest causes and the latest input.
 */
const tracing = sharedWithFrames("tracing", { count: 0, recent: [] });

/** @type {WeakMap<object, Cause>} The request of each `XMLHttpRequest`, response, stream and reader. */
const requestOf = new WeakMap();
/** @type {WeakMap<object, (() => Task)[]>} The tasks that have been posted to each port of a channel. */
const postedTo = new WeakMap();
/** @type {WeakMap<object, MessagePort>} */
const otherPort = new WeakMap();

const taskScheduler = Reflect.get(window, "scheduler");

/** @type {(callback: () => void) => unknown} Runs the callback before the page's timers, messages and requests. */
const postUrgently = (callback) => taskScheduler.postTask(callback, { priority: "user-blocking" });

/**
 * @param {Task} task
 * @param {Event} [event]
 */
function beginTask(task, event) {
  Object.assign(tracing, { task, event });
  postUrgently(() => {
    if (tracing.task === task) Object.assign(tracing, { task: undefined, event: undefined });
  });
}

/**
 * @param {Cause} started
 * @param {Event} [event]
 */
function beginCause(started, event) {
  const cause = { ...started, at: native.date() };
  const others = tracing.recent.filter((one) => one.cause.id !== cause.id);
  tracing.recent = [{ order: ++tracing.count, cause }, ...others.slice(0, MOST_RECENT)];
  beginTask({ cause, rivals: [], stores: [], deferrals: 0 }, event);
}

/** @type {(cause: Cause | undefined) => Cause[]} The cause, then what led to it. */
const chainOf = (cause) => (cause ? [cause, ...chainOf(cause.parent)] : []);

/**
 * A cause that the running task starts.
 * @param {Pick<Cause, "kind" | "what" | "key" | "repeats" | "request">} own
 * @returns {Cause}
 */
function startCause(own) {
  const task = taskNow();
  const chain = chainOf(task?.cause);
  const cause = { ...own, id: ++tracing.count, origin: new Error() };
  // Each turn of a loop would lengthen the chain, so it takes the place of the turn before.
  const turn = chain.find(({ key }) => key === own.key);
  if (turn) return { ...cause, repeats: true, parent: turn.parent, isParentGuess: turn.isParentGuess };
  return chain.length < LONGEST_CHAIN ? { ...cause, parent: task?.cause, isParentGuess: Boolean(task?.rivals.length) } : cause;
}

/** @returns {() => Task} What gives the running task again when work that it has put off begins. */
function deferTask() {
  const [{ cause, rivals = [], stores = [], deferrals = 0 } = {}, since] = [taskNow(), tracing.count];
  return () => {
    const meanwhile = tracing.recent.filter((one) => one.order > since).map((one) => one.cause);
    const all = [...meanwhile, ...rivals].filter((one, at, every) => one.id !== cause?.id && every.findIndex(({ id }) => id === one.id) === at);
    return { cause, rivals: all.slice(0, MOST_RIVALS), stores: stores.slice(), deferrals: deferrals + 1 };
  };
}

/** @param {Event} event */
function beginInput(event) {
  const [first] = event.composedPath();
  const target = first instanceof native.Element ? first : document.documentElement;
  const last = tracing.input;
  const isSame = last?.target?.deref() === target && native.date() - (last.at ?? 0) < ONE_INPUT;
  // Which key it was could give a password away.
  const what = event.type.startsWith("key") ? "key" : isSame && FOLLOWING_EVENTS.test(event.type) ? last.what : event.type;
  tracing.input = { kind: "input", what, key: "input", id: isSame ? last.id : ++tracing.count, at: native.date(), target: new WeakRef(target) };
  if (event.type === "click") tracing.input.clicked = { tag: target.localName, text: shorten(squash(Reflect.get(target, "innerText")), LONGEST_DESCRIBED) };
  beginCause(tracing.input, event);
}

/**
 * @param {MessageEvent} event
 * @returns {string}
 */
function senderOf({ target, origin }) {
  if (target instanceof native.WebSocket) return `WebSocket ${target.url}`;
  if (target instanceof native.EventSource) return `event stream ${target.url}`;
  if (target instanceof native.BroadcastChannel) return `broadcast channel ${target.name}`;
  return target === window ? `window of ${origin}` : "worker or port";
}

/** @returns {Task | undefined} The running task. One that an event began is noticed only here. */
function taskNow() {
  const { event } = window;
  if (!event?.isTrusted || event === tracing.event) return tracing.task;
  const request = event.target && requestOf.get(event.target);
  if (request) beginCause(request, event);
  else if (event instanceof native.MessageEvent) beginCause({ kind: "message", what: senderOf(event), key: senderOf(event), id: ++tracing.count }, event);
  else if (INPUT_EVENTS.test(event.type) || (FOLLOWING_EVENTS.test(event.type) && !tracing.task)) beginInput(event);
  return tracing.task;
}

/**
 * @param {unknown} method
 * @param {unknown} address
 * @returns {Cause}
 */
function startRequest(method, address) {
  const url = (URL.parse(String(address), document.baseURI)?.href ?? "").split("#")[0];
  const request = { method: String(method).toUpperCase(), url, began: native.date() };
  const what = `${request.method} ${url}`;
  return startCause({ kind: "request", what, key: what.split("?")[0], request });
}

/**
 * @param {Promise<unknown>} promise
 * @param {Cause | undefined} cause
 * @returns {Promise<unknown>} The same result, whose handlers run as a task of the request.
 */
function settleAs(promise, cause) {
  if (!cause) return promise;
  const fulfil = (/** @type {unknown} */ value) => {
    beginCause(cause);
    if (value instanceof native.Response) requestOf.set(value, cause);
    return value;
  };
  return promise.then(fulfil, (error) => {
    beginCause(cause);
    throw error;
  });
}

function traceRequests() {
  intercept(window, "fetch", (original, self, args) => {
    const [wanted, options] = args;
    const cause = wanted instanceof native.Request ? startRequest(options?.method ?? wanted.method, wanted.url) : startRequest(options?.method ?? "GET", wanted);
    return settleAs(Reflect.apply(original, self, args), cause);
  });
  /** @type {Parameters<typeof intercept>[2]} */
  const read = (original, self, args) => settleAs(Reflect.apply(original, self, args), requestOf.get(self));
  for (const name of ["json", "text", "blob", "arrayBuffer", "formData"]) intercept(Response.prototype, name, read);
  intercept(ReadableStreamDefaultReader.prototype, "read", read);
  /** @type {Parameters<typeof intercept>[2]} */
  const passOn = (original, self, args) => {
    const [made, cause] = [Reflect.apply(original, self, args), requestOf.get(self)];
    if (made && cause) requestOf.set(made, cause);
    return made;
  };
  intercept(Response.prototype, "clone", passOn);
  interceptAccessor(Response.prototype, "body", "get", passOn);
  for (const name of ["getReader", "pipeThrough"]) intercept(ReadableStream.prototype, name, passOn);
  intercept(XMLHttpRequest.prototype, "open", (original, self, args) => {
    const isFirst = !requestOf.has(self);
    requestOf.set(self, startRequest(args[0], args[1]));
    // A request that runs at once is a part of the task that sends it.
    if (args[2] === false) requestOf.delete(self);
    else if (isFirst) self.addEventListener("load", taskNow);
    // `open` fires an event at once, which must not be taken for the answer.
    const running = { task: tracing.task, event: tracing.event };
    const result = Reflect.apply(original, self, args);
    if (tracing.task !== running.task) Object.assign(tracing, running);
    return result;
  });
}

/** Carries a task over to the work that it puts off, as frameworks do with rendering. */
function traceDeferredWork() {
  for (const name of ["requestAnimationFrame", "requestIdleCallback"].filter((one) => one in window)) {
    intercept(window, name, (original, self, [callback, ...rest]) => Reflect.apply(original, self, [deferred(callback), ...rest]));
  }
  window.MessageChannel = new Proxy(MessageChannel, {
    construct(original, args, target) {
      /** @type {MessageChannel} */
      const channel = Reflect.construct(original, args, target);
      for (const [port, other] of [[channel.port1, channel.port2], [channel.port2, channel.port1]]) {
        /** @type {(() => Task)[]} */
        const posted = [];
        otherPort.set(port, other);
        postedTo.set(port, posted);
        port.addEventListener("message", (event) => {
          const task = posted.shift()?.();
          if (task) beginTask(task, event);
        });
      }
      return channel;
    },
  });
  intercept(MessagePort.prototype, "postMessage", (original, self, args) => {
    const posted = postedTo.get(otherPort.get(self) ?? self);
    // A port that was handed to a worker takes none of them.
    if (posted && posted.length < MOST_RECENT) posted.push(deferTask());
    return Reflect.apply(original, self, args);
  });
}

/**
 * @param {unknown} callback
 * @returns {any} The callback, as a part of the running task.
 */
function deferred(callback) {
  if (typeof callback !== "function") return callback;
  const resume = deferTask();
  return (/** @type {unknown[]} */ ...given) => {
    beginTask(resume());
    return callback.apply(window, given);
  };
}

function traceCauses() {
  traceRequests();
  traceDeferredWork();
  liveHooks.wrapTimer = (callback, { delay, repeats }) => {
    if (delay < SHORTEST_TIMER && !repeats) return deferred(callback);
    const what = repeats ? `setInterval of ${delay} ms` : `setTimeout of ${delay} ms`;
    const cause = startCause({ kind: "timer", what, repeats, key: what + Function.prototype.toString.call(callback).slice(0, 100) });
    return (/** @type {unknown[]} */ ...given) => {
      beginCause(cause);
      return callback.apply(window, given);
    };
  };
  for (const type of ["pointerdown", "click", "keydown", "change"]) window.addEventListener(type, taskNow, true);
}
