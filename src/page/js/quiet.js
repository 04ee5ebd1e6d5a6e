// Waiting until the page has stopped changing.

/**
 * @param {number} ms
 * @returns {Promise<void>}
 */
function pause(ms) {
  return new Promise((resolve) => native.setTimeout(resolve, ms));
}

/**
 * Resolves after the next frame's callbacks and the tasks that were queued by then.
 * @returns {Promise<void>}
 */
async function nextFrame() {
  await Promise.race([new Promise(native.requestAnimationFrame), pause(100)]);
  await pause(0);
}

/**
 * Jumps animations to their end, and returns keys for the endless ones, which count as spinners.
 * @returns {string[]}
 */
function finishAnimations() {
  const effects = Reflect.get(window, "jQuery")?.fx;
  if (effects) effects.off = true;
  const spinners = [];
  for (const root of pulse.roots) {
    if (!root.isConnected) {
      continue;
    }
    for (const animation of root.getAnimations()) {
      const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
      if (!effect || animation.playState !== "running" || animation.playbackRate === 0) continue;
      if (effect.getComputedTiming().endTime !== Infinity) animation.finish();
      else if (effect.target?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) {
        spinners.push(`spinner ${effect.target.getAttribute("class")}`);
      }
    }
  }
  if (document.querySelector('[aria-busy="true"]')?.checkVisibility()) spinners.push("busy");
  return spinners;
}

/** Called just before pwg's input: clears earlier waits, which that input did not cause. */
function beginAction() {
  markStorage();
  pulse.waits.clear();
  pulse.ended.clear();
  pulse.acting = true;
}

/** @param {number} longest Timers with a longer delay than this, in ms, no longer run. */
function dropTimers(longest) {
  pulse.longest = longest;
}

/** A timer that is due sooner than this, in ms, is not worth a skip. */
const LEAST_SKIP = 20;

/** @type {{deadline: number, timers: Timer[]}} The wait that `quiet` last broke off, and the timers that it was left with. */
let brokenOff = { deadline: 0, timers: [] };

/**
 * @param {Wait[]} waits
 * @returns {number} The ms until the first of these ends, or 0 unless all are timers that can be skipped.
 */
function timeToSkip(waits) {
  if (waits.length === 0 || waits.some(({ timer }) => !timer || timer.isReal)) return 0;
  return waits.reduce((least, { timer }) => Math.min(least, timer?.due ?? 0), Infinity) - native.date();
}

/**
 * Waits until the DOM is still and no timer or spinner is pending. With `skips`, it breaks off when only timers are
 * left. Rust, which sees all requests, then has it go on with `resume` or with `skip`.
 * @param {{patience: number, idle: string[], skips: boolean, step?: "resume" | "skip"}} options `patience` is the longest
 *   wait, in ms, and `idle` the waits that are known not to change the page.
 * @returns {Promise<{idle: string[], useful: string[], unsearched: number, is_late: boolean} | null>} The long waits, by
 *   whether the page then changed, how many documents are still to be searched for closed shadow roots, and whether time
 *   ran out. It is null if the wait was broken off.
 */
async function quiet({ patience, idle, skips, step }) {
  // A blank popup filled by `document.write` may never be closed, so DOMContentLoaded may never fire.
  const isWritten = () => !performance.getEntriesByType("navigation")[0]?.name.startsWith("http");
  if (document.readyState === "loading" && !(window.opener && isWritten())) {
    await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
  }
  const matters = (/** @type {string} */ key) => !idle.includes(key);
  const waitsNow = () => [...pulse.waits].filter((wait) => wait.delay <= patience && matters(wait.key));
  let deadline = (step && brokenOff.deadline) || native.now() + patience;
  // A timer that was set meanwhile may be the timeout of a request that Rust has not seen.
  if (step === "skip" && waitsNow().every(({ timer }) => timer && brokenOff.timers.includes(timer))) {
    const ms = Math.max(0, Math.min(timeToSkip(waitsNow()), deadline + SHORT_WAIT - native.now()));
    skipTime({ ms, longest: patience });
    deadline -= ms;
    await pause(0);
  }
  let awaited = step ? waitsNow().map((wait) => wait.key) : [];
  for (let calm = 0; native.now() < deadline + SHORT_WAIT; ) {
    const before = pulse.changes;
    // A page that no script has touched needs no frame to prove that it is still.
    await (before > 0 || pulse.acting || awaited.length > 0 ? nextFrame() : pause(0));
    pulse.acting = false;
    const waits = waitsNow();
    const loading = document.readyState === "complete" ? [] : ["load"];
    awaited = [...waits.map((wait) => wait.key), ...[...loading, ...finishAnimations()].filter(matters)];
    if (skips && pulse.changes === before && awaited.length === waits.length && timeToSkip(waits) >= LEAST_SKIP) {
      brokenOff = { deadline, timers: waits.flatMap(({ timer }) => timer ?? []) };
      return null;
    }
    calm = pulse.changes === before && awaited.length === 0 ? calm + 1 : 0;
    if (calm >= (before > 0 ? 2 : 1)) break;
  }
  const ended = [...pulse.ended];
  const unchanged = ended.filter(([, end]) => end.reshapes === pulse.reshapes && !end.isReported);
  pulse.ended.clear();
  // A short timer may have sent a request, so it is judged once more after that is answered.
  for (const [key, end] of unchanged) if (end.delay <= DEBOUNCE) pulse.ended.set(key, { ...end, isReported: true });
  return {
    idle: [...awaited, ...unchanged.map(([key]) => key)],
    useful: ended.filter(([, end]) => end.reshapes !== pulse.reshapes).map(([key]) => key),
    unsearched: pulse.unsearched.size,
    is_late: native.now() >= deadline,
  };
}
