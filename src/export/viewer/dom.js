// DOM helpers. Strings always become text nodes, so a crawled page cannot inject markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flatMap((child) => child || []));
  return made;
}

/** @param {Kind} kind */
function icon(kind) {
  const made = element("span", { className: "icon", role: "img", ariaLabel: KINDS[kind].name });
  made.style.background = `var(--${kind})`;
  made.style.maskImage = `url("${iconUrl(kind, "black")}")`;
  return made;
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} url */
function pathOf(url) {
  return url.replace(/^https?:\/\/[^/]*(?=\/)/, "");
}

/**
 * A link for an HTTP(S) URL. Any other URL is plain text, because its scheme could run code.
 * @param {string} url
 */
function urlLink(url) {
  if (!/^https?:\/\//i.test(url)) return element("span", { className: "url" }, url);
  return element("a", { className: "url", href: url, target: "_blank", rel: "noreferrer" }, url);
}

/**
 * The icon, name and note that represent a place in a list.
 * @param {Place} place
 * @param {string} note
 */
function placeSummary(place, note) {
  const name = element("span", { className: "name", dir: "auto" }, place.name);
  return [icon(place.kind), name, element("span", { className: "note" }, note)];
}

/** @param {string} text */
function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}
