// The links in the rows of a collection.

/** @typedef {{text: string, href: string}} Link */

const MAX_ROW_LINKS = 6;
/** How many links of a row are looked at to choose those. */
const MAX_LINKS_SEEN = 30;
const TITLE_NAME = /title|subject|headline/i;

/**
 * @param {VisibleNode} part A row, or a part of one.
 * @returns {(Link & {titled: boolean})[]} Its links to web pages. `titled` says that the markup makes one the row's title.
 */
function linksIn(part) {
  const isLink = (/** @type {VisibleNode} */ node) => node.tag === "a" && node.el.hasAttribute("href");
  // The entries of a list inside an entry are rows of their own.
  const stops = (/** @type {VisibleNode} */ node) => isLink(node) || (isListItem(part) && isList(node));
  const anchors = isLink(part) ? [part] : findAll(part, stops).filter(isLink).slice(0, MAX_LINKS_SEEN);
  const isTitle = (/** @type {VisibleNode} */ at) => isHeading(at) || at.tag === "th" || at.role === "rowheader" || TITLE_NAME.test(namesOf(at.el));
  const links = anchors.map((node) => ({
    text: shorten(cellText(node), 160),
    href: linkCandidate(node)?.href ?? "",
    titled: node.size > 0 && (closest(node, (at) => at === part || isTitle(at)) !== part || childrenOf(node).some(isHeading)),
  }));
  const whole = part.el.getAttribute("data-href");
  if (whole) links.push({ text: shorten(textOf(part), 160), href: linkedUrl(whole, part.el)?.href ?? "", titled: false });
  return links.filter(({ href }) => /^https?:/.test(href) && href.length <= MAX_URL);
}

/**
 * @param {Entry[]} entries
 * @returns {Item[]} Their items, each with its links. The link that names an item comes first.
 */
function linkedItems(entries) {
  const rows = entries.map(({ parts }) => parts.flatMap(linksIn));
  /** @type {(key: "text" | "href") => Map<string, string[]>} */
  const rowsBy = (key) => Map.groupBy(rows.flatMap((links) => [...new Set(links.map((link) => link[key]))]), (value) => value);
  const [byText, byTarget] = [rowsBy("text"), rowsBy("href")];
  return entries.map(({ item }, at) => {
    // Rows share the targets of their authors and tags, and the texts of their commands.
    /** @param {Link & {titled: boolean}} link */
    const weight = ({ text, href, titled }) =>
      4 * Number(byTarget.get(href)?.length === 1) + 3 * Number(titled) + 2 * Number(hasWords(text)) + Number(byText.get(text)?.length === 1) +
      // A single row cannot be compared, so its record is told by an id at the end of a URL.
      Number(entries.length === 1 && /[/=]\d+\/?($|[&#])/.test(href)) / 2;
    const best = rows[at].reduce((most, link) => {
      // A title such as "owner / project" names its last part.
      const isInside = link.titled && most.titled && link.href.startsWith(`${most.href}/`) && /\p{L}/u.test(link.text);
      return weight(link) + Number(isInside) > weight(most) ? link : most;
    }, rows[at][0]);
    if (!best) return item;
    const targets = [...Map.groupBy([best, ...rows[at]], ({ href }) => href)].slice(0, MAX_ROW_LINKS);
    return { ...item, links: targets.map(([href, same]) => ({ text: same.find(({ text }) => text)?.text ?? "", href })) };
  });
}
