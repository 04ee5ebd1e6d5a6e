// The page's timers and clocks. pwg sees which timers are pending, and can skip the time until they are due.

/**
 * A pending `setTimeout`.
 * @typedef {object} Timer
 * @property {number} delay
 * @property {number} due When it fires, by the real clock.
 * @property {boolean} isReal Whether it must take its real time, because it may be the timeout of a message.
 * @property {boolean} isFromInput Whether pwg's input set it.
 * @property {() => void} rearm Applies a change to `due`.
 */

/** A timer set by a hover event with a longer delay than this, in ms, is assumed to show a tooltip. */
const TOOLTIP_DELAY = 250;
const ENTERS = /^(mouse|pointer)(enter|over|move)$/;

/** A timer that is set within this many ms of a message to a socket or a worker may be its timeout. */
const NEAR_MESSAGE = 50;

/** This many ms after a skip, the page's clocks begin to run at half speed until they are right again. */
const CATCH_UP_AFTER = 1000;

/** @returns {number} By how many ms the page's clocks are ahead. */
function clockLead() {
  const { ms, since } = pulse.lead;
  return ms && Math.max(0, ms - Math.max(0, native.date() - since - CATCH_UP_AFTER) / 2);
}

/**
 * Lets time pass at once. Slow timers, such as a socket's heartbeat, keep to the real time.
 * @param {{ms: number, longest: number}} skip How much time, and the longest delay of a timer that moves with it.
 */
function skipTime({ ms, longest }) {
  pulse.lead = { ms: clockLead() + ms, since: native.date() };
  const moved = [...pulse.timers].filter((timer) => timer.delay <= longest && !timer.isReal);
  for (const timer of moved.sort((one, other) => one.due - other.due)) {
    timer.due -= ms;
    timer.rearm();
  }
}

/** Notes that the page has begun to wait for something that is in no network log, such as the answer to a message. */
function noteMessage() {
  pulse.lastMessage = native.date();
  for (const timer of pulse.timers) timer.isReal ||= pulse.lastMessage - (timer.due - timer.delay) < NEAR_MESSAGE;
}

function hookTimers() {
  /** @type {Map<number, () => void>} For each id that the page holds, what cancels its timer. */
  const pending = new Map();
  intercept(window, "setTimeout", (original, self, [callback, after, ...rest]) => {
    if (typeof callback !== "function") return Reflect.apply(original, self, [callback, after, ...rest]);
    let delay = Number(after) || 0;
    if (delay > TOOLTIP_DELAY && ENTERS.test(window.event?.type ?? "") && pulse.tooltips !== "natural") {
      // With its real delay, whether the tooltip is seen would depend on the machine's speed.
      if (pulse.tooltips === "never") return Reflect.apply(original, self, [() => {}, 0]);
      delay = 0;
    }
    const key = `${delay} ${Function.prototype.toString.call(callback).slice(0, 100)}`;
    const wrapped = liveHooks.wrapTimer?.(callback, { delay, repeats: false }) ?? callback;
    const run = () => {
      pulse.fired.set(key, (pulse.fired.get(key) ?? 0) + 1);
      pending.get(id)?.();
      return delay > pulse.longest ? undefined : wrapped.apply(window, rest);
    };
    /** @type {number} */
    const id = Reflect.apply(original, self, [run, delay]);
    let armed = id;
    const now = native.date();
    /** @type {Timer} */
    const timer = {
      delay,
      due: now + delay,
      isReal: now - pulse.lastMessage < NEAR_MESSAGE,
      isFromInput: pulse.acting,
      rearm() {
        native.clearTimeout(armed);
        armed = native.setTimeout(run, timer.due - native.date());
      },
    };
    pulse.timers.add(timer);
    const repeats = (pulse.fired.get(key) ?? 0) >= (delay > SHORT_WAIT ? 1 : 12);
    const endWait = pulse.acting || !repeats ? beginWait(key, delay, timer) : undefined;
    pending.set(id, () => {
      pending.delete(id);
      pulse.timers.delete(timer);
      native.clearTimeout(armed);
      endWait?.();
    });
    return id;
  });
  intercept(window, "setInterval", (original, self, args) => {
    // Wait for the first tick of a short interval, because the content that it writes is missing until then.
    const period = Number(args[1]) || 0;
    const [callback, ...rest] = args;
    noteMessage(); // Intervals keep to the real time, and so must a timer that ends one.
    const wrapped = (typeof callback === "function" && liveHooks.wrapTimer?.(callback, { delay: period, repeats: true })) || callback;
    const tick = (/** @type {unknown[]} */ ...given) => period > pulse.longest || wrapped.apply(window, given);
    const id = Reflect.apply(original, self, typeof callback === "function" ? [tick, ...rest] : args);
    if (period <= 2 * SHORT_WAIT) native.setTimeout(beginWait("tick", Math.min(period, SHORT_WAIT)), period + 1);
    return id;
  });
  for (const name of ["clearTimeout", "clearInterval"]) {
    intercept(window, name, (original, self, args) => {
      pending.get(Number(args[0]))?.();
      return Reflect.apply(original, self, args);
    });
  }
  // The timers of a frame that is gone never fire.
  window.addEventListener("pagehide", (event) => {
    if (window.top !== window && !event.persisted) for (const cancel of [...pending.values()]) cancel();
  });
}

/** Adds the skipped time to the clocks that scripts measure with, so that a timer that is run early finds its time passed. */
function hookClocks() {
  const now = () => Math.floor(native.date() + clockLead());
  intercept(Date, "now", now);
  intercept(Performance.prototype, "now", (original, self, args) => Reflect.apply(original, self, args) + clockLead());
  window.Date = new Proxy(Date, {
    construct: (original, args, target) => Reflect.construct(original, args.length > 0 ? args : [now()], target),
  });
  Date.prototype.constructor = Date;
  interceptAccessor(Event.prototype, "timeStamp", "get", (original, self, args) => Reflect.apply(original, self, args) + clockLead());
  intercept(window, "requestAnimationFrame", (original, self, [callback]) => {
    const run = typeof callback === "function" ? (/** @type {number} */ time) => callback(time + clockLead()) : callback;
    return Reflect.apply(original, self, [run]);
  });
}
