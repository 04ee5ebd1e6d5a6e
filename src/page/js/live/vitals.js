// How fast the page loads and responds, as the browser measures it.

/** Layout shifts this close together, and within this long of the first, are one burst. In ms. */
const SHIFT_GAP = 1000;
const SHIFT_BURST = 5000;

const vitals = { lcp: NaN, cls: 0, slowest: NaN, longTasks: 0, blocking: 0 };

function watchVitals() {
  /** @type {(type: string, take: (entry: any) => void) => void} */
  const follow = (type, take) => {
    const options = /** @type {PerformanceObserverInit} */ ({ type, buffered: true, durationThreshold: 16 });
    new PerformanceObserver((list) => list.getEntries().forEach(take)).observe(options);
  };
  let burst = { began: -Infinity, last: -Infinity, sum: 0 };
  follow("largest-contentful-paint", (entry) => (vitals.lcp = entry.startTime));
  follow("layout-shift", ({ hadRecentInput, startTime, value }) => {
    if (hadRecentInput) return;
    if (startTime - burst.last > SHIFT_GAP || startTime - burst.began > SHIFT_BURST) burst = { began: startTime, last: 0, sum: 0 };
    burst.last = startTime;
    burst.sum += value;
    vitals.cls = Math.max(vitals.cls, burst.sum);
  });
  follow("event", ({ interactionId, duration }) => {
    if (interactionId) vitals.slowest = Math.max(vitals.slowest || 0, duration);
  });
  follow("longtask", ({ duration }) => {
    vitals.longTasks++;
    vitals.blocking += duration - 50;
  });
}

/** @returns {object} What has not been measured is null. */
function readVitals() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const resources = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"));
  const ms = (/** @type {number | undefined} */ time) => (time ? Math.round(time) : null);
  return {
    ttfb_ms: ms(load?.responseStart),
    fcp_ms: ms(performance.getEntriesByName("first-contentful-paint")[0]?.startTime),
    lcp_ms: ms(vitals.lcp),
    load_ms: ms(load?.loadEventEnd),
    cls: Number(vitals.cls.toFixed(4)),
    slowest_interaction_ms: ms(vitals.slowest),
    long_tasks: vitals.longTasks,
    blocking_ms: Math.round(vitals.blocking),
    resources: resources.length,
    transferred_bytes: resources.reduce((sum, entry) => sum + entry.transferSize, load?.transferSize ?? 0),
    elements: document.getElementsByTagName("*").length,
    heap_bytes: Reflect.get(performance, "memory")?.usedJSHeapSize ?? null,
  };
}
