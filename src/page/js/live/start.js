// Starting in the page's own world, where its functions and objects can be read.

/**
 * Sets pwg up in a new document of a live session.
 * @param {boolean} skipsTime Whether time may be skipped.
 * @param {boolean} logsStacks Whether the stack of each change is written to the console.
 */
function startLive(skipsTime, logsStacks) {
  // The browser adds the binding to each document, but not always before this runs.
  watchPresses((message) => Reflect.get(window, "__pwgTell")?.(message));
  if (window.top === window) watchVitals();
  watchFrameworks();
  start(null, skipsTime, {
    ...liveEntries(),
    ...{ readVitals, readFrameworks, readKeyValues, readCanvases, readCauses, readClick, readClickFields },
    drawOptionsInPage,
  });
  traceChanges(logsStacks);
}
