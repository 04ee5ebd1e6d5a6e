// Asking the server again and again, but only while the page can be seen.

/**
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/**
 * Repeats `work` until it fails, which an aborted signal makes it do.
 * @param {() => Promise<unknown>} work
 * @param {number} gap In milliseconds.
 * @param {AbortSignal} signal
 * @returns {Promise<never>}
 */
export async function poll(work, gap, signal) {
  for (;;) {
    if (document.hidden) {
      await new Promise((onshown) =>
        document.addEventListener("visibilitychange", onshown, { once: true, signal }),
      );
    }
    await work();
    await pause(gap, signal);
  }
}

/**
 * Wraps a function so that it runs only when its argument differs from the last one.
 * @template T
 * @param {(value: T) => void} draw
 * @returns {(value: T) => void}
 */
export function whenChanged(draw) {
  /** @type {string | undefined} */
  let last;
  return (value) => {
    const text = JSON.stringify(value);
    if (text !== last) draw(value);
    last = text;
  };
}
