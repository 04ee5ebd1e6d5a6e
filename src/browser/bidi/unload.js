// BiDi does not intercept what a page sends while its window is being closed. So a page is not told
// that it is being left. These listeners are added before any of the page's own.

function guardUnload() {
  for (const type of ["beforeunload", "pagehide", "unload", "visibilitychange"]) {
    addEventListener(type, (event) => event.stopImmediatePropagation(), true);
  }
}
