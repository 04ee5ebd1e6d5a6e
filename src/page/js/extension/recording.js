// Telling the extension what a person presses, and what the page then shows.

/** How often the page is checked for a change, in ms. It is read once two checks agree. */
const CHECK_EVERY = 300;

/** For how long after a press or a load the page's changes are read, in ms. Later ones are its own doing. */
const WATCH_FOR = 5000;

/** How long a page that keeps changing is waited for, in ms. */
const LONGEST_CHANGE = 3000;

const recording = {
  isOn: false,
  /** The last press, or the load. */
  used: Date.now(),
  /** @type {number | null} When the page began to differ from its last reading; null if it came from the history. */
  began: navigationEntry()?.type === "back_forward" ? null : performance.timeOrigin,
  /** When a check first saw it differ, and its stamp at the last check. */
  noticed: 0,
  stamp: "",
  /** The URL and the stamp of its last reading. */
  url: "",
  read: "",
  hasRead: false,
};

/** @returns {PerformanceNavigationTiming | undefined} */
function navigationEntry() {
  return /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"))[0];
}

/**
 * Sends a message to the extension. After an update this script is cut off, and stops.
 * @param {object} message
 * @returns {Promise<any>}
 */
async function tellExtension(message) {
  try {
    return await chrome.runtime.sendMessage(message);
  } catch {
    recording.isOn &&= Boolean(chrome.runtime?.id);
    return undefined;
  }
}

/** @param {object[]} events */
function sendEvents(events) {
  tellExtension({ type: "events", events, typed: takeNewlyTyped(), passwords: passwords() });
}

/**
 * @param {object} seen
 * @returns {object} The event for an observation.
 */
function observedEvent(seen) {
  forgetTypingOfLastPage();
  const load = navigationEntry();
  const isError = load?.name === location.href && load.responseStatus >= 400;
  const event = { kind: "observed", seen: withoutTyping(seen), is_left_out: isError, began: recording.began };
  Object.assign(recording, { noticed: 0, url: location.href, read: told.stamp, hasRead: true, began: Date.now() });
  return event;
}

async function readIfChanged() {
  const [stamp, now] = [stampNow(), Date.now()];
  if (!recording.isOn || stamp === recording.read || document.readyState !== "complete") return;
  if (!recording.noticed && recording.hasRead && recording.began !== null) recording.began = now;
  recording.noticed ||= now;
  const isStill = stamp === recording.stamp;
  recording.stamp = stamp;
  if (recording.url === location.href && recording.noticed - recording.used > WATCH_FOR) return;
  const isLate = now - recording.noticed > LONGEST_CHANGE;
  if (!isLate && (!isStill || (await tellExtension({ type: "isBusy" })))) return;
  if (recording.isOn && stamp !== recording.read) sendEvents([observedEvent(await observeAndNote())]);
}

/**
 * @param {string} report A press, as `watchPresses` gives it.
 * @param {boolean} isLent Whether a session reads the page through this script too, which changes its refs.
 */
async function sendPress(report, isLent) {
  const { path, seen = isLent || recording.read !== stampNow() ? await observeAndNote() : undefined } = JSON.parse(report);
  recording.used = Date.now();
  if (seen && recording.hasRead && !recording.noticed && recording.began !== null) recording.began = recording.used;
  sendEvents([...(seen ? [observedEvent(seen)] : []), { kind: "pressed", path, time: recording.used }]);
}

/** @param {boolean} isOn */
function setRecording(isOn) {
  if (isOn && !recording.isOn) {
    recording.read = "";
    // What was done meanwhile is not known, so no earlier press has led here.
    if (recording.hasRead) Object.assign(recording, { url: "", noticed: 0, began: null });
  }
  recording.isOn = isOn;
}

function startRecording() {
  const fromHistory = () => Object.assign(recording, { url: "", noticed: 0, began: null });
  addEventListener("popstate", () => Date.now() - recording.used > CHECK_EVERY * 2 && fromHistory());
  addEventListener("pageshow", async ({ persisted }) => {
    if (!persisted) return;
    setRecording(false);
    setRecording(Boolean(await tellExtension({ type: "mayRecord" })));
  });
  watchTyping();
  // A form with no button is sent without a press.
  addEventListener("pagehide", () => recording.isOn && typing.values.size > 0 && sendEvents([]));
  addEventListener("submit", () => recording.isOn && sendEvents([]), true);
  setInterval(readIfChanged, CHECK_EVERY);
  tellExtension({ type: "mayRecord" }).then((may) => setRecording(Boolean(may)));
}
