// The errors of a page's own scripts.

const MOST_UNCAUGHT = 100;

/** What the browser raises for a failed or cancelled request, another origin's script or a late layout. None is a fault of a script. */
const BROWSER_ERROR = /^TypeError: (Failed to fetch|Load failed|NetworkError when.*)$|Error: Network Error$|^AbortError|^Script error|ResizeObserver loop/;

/** @param {unknown} thrown */
function noteUncaught(thrown) {
  const { name, message } = Object(thrown);
  const text = typeof thrown === "string" ? thrown : [name, message].filter((part) => typeof part === "string" && part).join(": ");
  if (!BROWSER_ERROR.test(text) && pulse.uncaught.length < MOST_UNCAUGHT) pulse.uncaught.push(shorten(squash(text), 300) || "An error with no message");
}

/** Counts thrown and logged errors. Frameworks catch a view's error, log it and render an error view. */
function hookFaults() {
  window.addEventListener("error", (event) => {
    pulse.faults++;
    noteUncaught(event.error ?? event.message);
  });
  window.addEventListener("unhandledrejection", (event) => noteUncaught(event.reason));
  intercept(console, "error", (original, self, args) => {
    if (args.some((one) => one instanceof Error)) pulse.faults++;
    return Reflect.apply(original, self, args);
  });
}
