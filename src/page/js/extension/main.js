// The extension's content script. It runs in a world of its own, which the page's scripts cannot reach.

/** Installs no hook, so the page runs as it would without pwg. */
function startInExtension() {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", () => watch(document));
  else watch(document);
  /** Whether a session is told of presses, as in Firefox, where it has no script in the page. */
  let isLent = false;
  const report = (/** @type {string} */ press) => {
    if (isLent) tellExtension({ type: "press", press });
    if (recording.isOn) sendPress(press, isLent);
  };
  watchPresses(report, () => isLent || recording.isOn);
  offerEntries({ ...liveEntries(), markUntilUsed, setRecording, syntheticMouse, syntheticKey, syntheticText });
  chrome.runtime.onMessage.addListener(({ entry, argument, bySession }, _sender, respond) => {
    if (entry === "setRecording" || bySession) isLent = Boolean(bySession);
    Reflect.get(window, "__pwg")(entry, argument).then(
      (/** @type {string} */ json) => respond({ json }),
      (/** @type {unknown} */ error) => respond({ error: String(error) }),
    );
    return true;
  });
  startRecording();
}
