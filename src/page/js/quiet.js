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
  pulse.waits.clear();
  pulse.ended.clear();
  pulse.acting = true;
}

/** @param {number} longest Timers with a longer delay than this, in ms, no longer run. */
function dropTimers(longest) {
  pulse.longest = longest;
}

/**
 * Waits until the DOM is still and no timer or spinner is pending.
 * @param {{patience: number, idle: string[]}} options The longest wait, in ms, and the waits that
 *   are known not to change the page.
 * @returns {Promise<{idle: string[], useful: string[], unsearched: number}>} The long waits, by whether the page then
 *   changed, and how many documents are still to be searched for closed shadow roots.
 */
async function quiet({ patience, idle }) {
  // A blank popup filled by `document.write` may never be closed, so DOMContentLoaded may never fire.
  const isWritten = () => !performance.getEntriesByType("navigation")[0]?.name.startsWith("http");
  if (document.readyState === "loading" && !(window.opener && isWritten())) {
    await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
  }
  const deadline = native.now() + patience;
  const matters = (/** @type {string} */ key) => !idle.includes(key);
  /** @type {string[]} */
  let awaited = [];
  for (let calm = 0; native.now() < deadline + SHORT_WAIT; ) {
    const before = pulse.changes;
    // A page that no script has touched needs no frame to prove that it is still.
    await (before > 0 || pulse.acting || awaited.length > 0 ? nextFrame() : pause(0));
    pulse.acting = false;
    const timers = [...pulse.waits].filter((wait) => wait.delay <= patience).map((wait) => wait.key);
    const loading = document.readyState === "complete" ? [] : ["load"];
    awaited = [...timers, ...loading, ...finishAnimations()].filter(matters);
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
  };
}

/**
 * The page's text and its count of errors, which show whether a client-side navigation worked.
 * @returns {[string, number]}
 */
function readRoute() {
  return [document.body?.innerText.toWellFormed() ?? "", pulse.faults];
}
