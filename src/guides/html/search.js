// Searches a help centre's articles as the reader types. It needs no server.

/** @param {string} text */
const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * The articles that have every word, those with the most words in their titles first.
 * @param {string[]} words
 * @returns {string[][]} Each as its slug, its title and its text.
 */
function findArticles(words) {
  /** @type {string[][]} */
  const articles = Reflect.get(window, "articles");
  const hits = (/** @type {string} */ text) => words.filter((word) => searchable(text).includes(word)).length;
  return articles.filter(([, title, text]) => hits(`${title} ${text}`) === words.length).sort((a, b) => hits(b[1]) - hits(a[1]));
}

function showResults() {
  const box = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  const results = /** @type {HTMLElement} */ (document.getElementById("results"));
  const words = searchable(box.value).split(/\s+/).filter(Boolean);
  const links = findArticles(words).map(([slug, title]) => Object.assign(document.createElement("a"), { href: `${encodeURIComponent(slug)}.html`, textContent: title }));
  const none = Object.assign(document.createElement("p"), { textContent: "No article has those words." });
  results.replaceChildren(...(links.length > 0 ? links : [none]));
  results.hidden = words.length === 0;
}

document.getElementById("search")?.addEventListener("input", showResults);
