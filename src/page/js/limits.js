// Limits on the size of what is read from a page. docs/limits.md lists them.

/** RFC 9110 asks servers to accept URLs of this length. `page::MAX_URL` has the same value. */
const MAX_URL = 8000;
/** The longest id, class or tag name that is used in a selector or a signature. */
const MAX_IDENTIFIER = 200;
/** The longest value of any other kind, such as an attribute, an option or a cell. */
const MAX_VALUE = 3000;
/** The most characters in all of a page's controls. Fields, rows, rows' links and headings each have the same limit. */
const MAX_LIST = 8000000;
/** Characters allowed per requested row, when that total exceeds `MAX_LIST`. */
const ROW_ALLOWANCE = 800;

/** Keys of URLs, selectors and patterns, which shortening would break. They are limited where they are built. */
const EXACT_KEYS = new Set(["href", "css", "selector", "target", "pattern"]);

/** Shortens long strings and drops entries that exceed their list's size limit, and counts both. */
class Limiter {
  /** @param {string[]} cuts Receives a message for each kind of entry that was dropped. */
  constructor(cuts) {
    this.cuts = cuts;
    this.shortened = 0;
  }

  /**
   * Shortens the long strings in an object or array, in place.
   * @param {Record<string, any>} holder
   * @returns {number} The characters that are left in it.
   */
  shortenIn(holder) {
    let size = 0;
    for (const [key, value] of Object.entries(holder)) {
      if (typeof value === "string") {
        if (value.length > MAX_VALUE && !EXACT_KEYS.has(key)) {
          holder[key] = shorten(value, MAX_VALUE);
          this.shortened++;
        }
        size += holder[key].length;
      } else if (value && typeof value === "object" && key !== "links") {
        size += this.shortenIn(value);
      }
    }
    return size;
  }

  /**
   * Removes, in place, the entries for which the lists' shared limit has no room.
   * @param {unknown[][]} lists
   * @param {string} what The plural name of the entries.
   * @param {number} [limit]
   */
  fit(lists, what, limit = MAX_LIST) {
    let room = limit;
    let dropped = 0;
    for (const list of lists) {
      for (const entry of list.splice(0)) {
        const holder = [entry];
        const size = this.shortenIn(holder);
        if (size > room) {
          dropped++;
        } else {
          room -= size;
          list.push(holder[0]);
        }
      }
    }
    if (dropped > 0) this.cuts.push(`The ${what} have more than ${limit} characters in all, so ${dropped} were left out.`);
  }
}

/**
 * Brings an observation within the limits, in place, and adds what was cut to its `cuts`.
 * @param {{controls: Control[], gesture_targets?: Control[], forms: Form[], collections: Collection[], headings: string[], features: string[], layers: object[], cuts: string[]}} seen
 * @param {number} rows The most rows of a collection that were asked for.
 */
function limitObservation({ controls, gesture_targets = [], forms, collections, headings, features, layers, cuts }, rows) {
  const limiter = new Limiter(cuts);
  limiter.fit([controls, gesture_targets], "controls");
  limiter.fit(forms.map((form) => form.fields), "fields");
  limiter.fit(collections.flatMap(({ columns, items }) => [columns, items]), "rows", Math.max(MAX_LIST, rows * ROW_ALLOWANCE));
  limiter.fit(collections.flatMap(({ items }) => items.map(({ links }) => links ?? [])), "links of rows", Math.max(MAX_LIST, rows * ROW_ALLOWANCE));
  limiter.fit([headings], "headings");
  limiter.fit([features], "class names");
  limiter.fit([layers], "dialogs");
  if (limiter.shortened > 0) cuts.push(`Values of more than ${MAX_VALUE} characters were shortened: ${limiter.shortened}.`);
}
