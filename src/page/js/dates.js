// Reading and writing dates in the formats that pages show.

/** @typedef {{year: number, month: number, day: number, hour?: number, minute?: number}} Day January is 1. */

/** A widget often speaks another language than its page declares. */
const MONTH_LANGUAGES = ["en", "de", "es", "fr", "it", "nl", "pt", "ru", "ar"];

/** A placeholder that gives the format of a date. */
const DATE_FORMAT = /^(dd\Wmm\Wyyyy|mm\Wdd\Wyyyy|yyyy\Wmm\Wdd)$/i;

/**
 * @param {string} value
 * @returns {Day | null} The day of `2030-01-31`, which a time such as `14:30` may follow.
 */
function parseDay(value) {
  const parts = /^(\d{4})-(\d\d)-(\d\d)(?:[T ]([01]\d|2[0-3]):([0-5]\d)(?::00)?)?$/.exec(value.trim());
  if (!parts) return null;
  const [year, month, day, hour, minute] = parts.slice(1).map(Number);
  const date = new Date(Date.UTC(year, month - 1, day));
  if (date.getUTCMonth() !== month - 1 || date.getUTCDate() !== day) return null;
  return parts[4] ? { year, month, day, hour, minute } : { year, month, day };
}

/** @param {string} text */
const lowerWords = (text) => text.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? [];

/** @type {Map<string, number>[] | undefined} */
let monthNames;

/** @returns {Map<string, number>[]} The months by their full names, and by their short ones. */
function listMonthNames() {
  const own = document.documentElement.lang.match(/^[a-z]{2,3}\b/i) ?? [];
  return /** @type {const} */ (["long", "short"]).map((month) => {
    const names = new Map();
    for (const language of [...own, ...MONTH_LANGUAGES]) {
      // Some languages inflect a month's name when a day comes with it.
      for (const day of /** @type {const} */ ([undefined, "numeric"])) {
        const format = new Intl.DateTimeFormat(language, { month, day, calendar: "gregory" });
        for (let at = 0; at < 12; at++) {
          const name = lowerWords(format.formatToParts(new Date(2030, at, 15)).find((part) => part.type === "month")?.value ?? "")[0];
          if (name && name.length > 1 && !names.has(name)) names.set(name, at + 1);
        }
      }
    }
    return names;
  });
}

/**
 * @param {string} text
 * @returns {number | undefined} The first month that the text names.
 */
function monthNamedIn(text) {
  const numbered = /(\d{1,2})\s*[月월]/.exec(text);
  if (numbered) return Number(numbered[1]);
  const words = lowerWords(text);
  monthNames ??= listMonthNames();
  return monthNames.flatMap((names) => words.map((word) => names.get(word))).find(Boolean);
}

/**
 * @param {string} text
 * @param {Day} wanted
 * @returns {boolean} Whether the text is that day, with its parts in any order, and its time if it has one.
 */
function showsDay(text, { year, month, day, hour, minute }) {
  const time = /(\d{1,2}):(\d\d)(?::\d\d)?\s*(?:([ap])\.?m\b)?/i.exec(text);
  if (hour !== undefined) {
    const shown = time?.[3] ? (Number(time[1]) % 12) + (/p/i.test(time[3]) ? 12 : 0) : Number(time?.[1]);
    if (shown !== hour || Number(time?.[2]) !== minute) return false;
  }
  const date = time ? text.slice(0, time.index) + text.slice(time.index + time[0].length) : text;
  const numbers = (date.match(/\d+/g) ?? []).map(Number);
  const are = (/** @type {number[]} */ ...parts) => parts.toSorted().join() === numbers.toSorted().join();
  if (numbers[0] === year && numbers.length === 3) return numbers[1] === month && numbers[2] === day;
  return [year, year % 100].some((shown) => are(shown, month, day) || (are(shown, day) && monthNamedIn(date) === month));
}

/**
 * @param {Day} wanted
 * @param {string} placeholder
 * @returns {string | null} The day in the format of a placeholder such as `dd/mm/yyyy`.
 */
function writeDay({ year, month, day, hour }, placeholder) {
  if (hour !== undefined || !DATE_FORMAT.test(placeholder)) return null;
  const padded = (/** @type {number} */ number) => String(number).padStart(2, "0");
  return placeholder.replace(/dd/i, padded(day)).replace(/mm/i, padded(month)).replace(/yyyy/i, String(year));
}
