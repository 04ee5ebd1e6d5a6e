// Closed shadow roots that the markup declares. They never pass through `attachShadow`, so the
// browser is asked for them once for each document, and again after more such markup was parsed.

/** Notes when this document may have gained such roots. */
function hookDeclaredRoots() {
  document.addEventListener("DOMContentLoaded", () => pulse.unsearched.add(document));
  /** @type {[object, string][]} */
  const parsers = [[Element.prototype, "setHTMLUnsafe"], [ShadowRoot.prototype, "setHTMLUnsafe"], [Document, "parseHTMLUnsafe"]];
  for (const [owner, name] of parsers.filter(([owner, name]) => name in owner)) {
    intercept(owner, name, (original, self, args) => {
      if (/shadowrootmode/i.test(String(args[0]))) pulse.unsearched.add(document);
      return Reflect.apply(original, self, args);
    });
  }
}

/** @returns {Document} The next document to search, which then counts as searched. */
function takeUnsearched() {
  const [next = document] = pulse.unsearched;
  pulse.unsearched.delete(next);
  return next;
}

/** @param {ShadowRoot} root A closed root that the browser has found. */
function adoptRoot(root) {
  if (Reflect.get(root.host, SHADOW)) return;
  Reflect.set(root.host, SHADOW, root);
  watch(root);
  pulse.changes++;
}
