// Saving what exists only in the page: blobs and data URLs.

/** @param {string} url */
function saveUrl(url) {
  Object.assign(document.createElement("a"), { href: url, download: "" }).click();
}

/** @param {Event} event A navigation that is about to begin. */
function saveBlobInstead(event) {
  const { url } = Reflect.get(event, "destination");
  if (!url.startsWith("blob:") || Reflect.get(event, "downloadRequest") !== null) return;
  event.preventDefault();
  saveUrl(url);
}

/**
 * @param {boolean} saving Whether navigating to a blob URL downloads the blob instead of showing it.
 * @returns {string} The page's URL.
 */
function saveBlobs(saving) {
  Reflect.get(window, "navigation")?.[saving ? "addEventListener" : "removeEventListener"]("navigate", saveBlobInstead);
  return location.href;
}
