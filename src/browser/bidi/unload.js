// BiDi does not intercept what a page sends while its window is being closed. So these listeners,
// added before any of the page's own, stop unload events from reaching the page.

function guardUnload() {
  for (const type of ["beforeunload", "pagehide", "unload", "visibilitychange"]) {
    addEventListener(type, (event) => event.stopImmediatePropagation(), true);
  }
}
