// Choosing a date in the calendar that a field opens. A calendar is known by its days, and each of
// its arrows by what a click on it does.

/**
 * @typedef {object} Calendar
 * @property {VisibleNode[]} nodes All of its parts.
 * @property {VisibleNode[]} header The parts before its first day.
 * @property {VisibleNode[][]} months The days of each month that it shows.
 * @property {number} first The first of those months, counted from January of the year 0.
 */

/** The most clicks on a calendar's arrows: fifty years, month by month. */
const MOST_TURNS = 600;
const NO_ARROW = /close|clear|today|reset|cancel|[×✕]/i;
const WEEK_NUMBER = /(^|[\s_-])(weeks?|cw|week-?(col|number))(\s|$)/i;

/** @param {VisibleNode} node */
const describedAs = (node) => [namesOf(node.el), node.el.getAttribute("aria-label"), tooltipOf(node.el), node.el.getAttribute("data-action"), textOf(node)].join(" ");

/**
 * @param {VisibleNode} arrow
 * @returns {number} 1 if it says that it goes forward, -1 if back, else 0.
 */
function directionOf(arrow) {
  const name = describedAs(arrow);
  return Number(/next|forward|[›»>→]/i.test(name)) - Number(/prev|back(?!ground)|[‹«<←]/i.test(name));
}

/**
 * @param {VisibleNode} node
 * @returns {string} Its text, with the values of its fields.
 */
function textWithValues(node) {
  if (node.tag === "select") return /** @type {HTMLSelectElement} */ (node.el).selectedOptions[0]?.text ?? "";
  if (node.tag === "input") return /** @type {HTMLInputElement} */ (node.el).value;
  return node.kids.map((kid) => (typeof kid === "string" ? kid : textWithValues(kid))).join(" ");
}

/**
 * @param {VisibleNode[]} nodes
 * @returns {VisibleNode[][]} Each run of cells that counts from 1 to 28 or more.
 */
function monthsAmong(nodes) {
  const isCell = (/** @type {VisibleNode} */ node) => node.size > 0 && node.size <= 2 && childrenOf(node).every((kid) => kid.size === 0);
  /** @type {VisibleNode[][]} */
  const runs = [];
  for (const cell of nodes.filter((node) => isCell(node) && !WEEK_NUMBER.test(namesOf(node.el)))) {
    const [number, run] = [Number(textOf(cell)), runs.at(-1)];
    if (number === 1) runs.push([cell]);
    else if (run && number === run.length + 1) run.push(cell);
  }
  return runs.filter((run) => run.length >= 28 && run.length <= 31);
}

/**
 * @param {Set<Element>} before What was visible before the calendar opened.
 * @returns {Calendar | null}
 */
function readCalendar(before) {
  for (const appeared of appearedSince(before)) {
    const nodes = allNodes(appeared);
    const months = monthsAmong(nodes);
    if (months.length === 0) continue;
    const header = nodes.slice(0, nodes.indexOf(months[0][0])).filter((node) => !node.el.contains(months[0][0].el));
    const text = textWithValues(appeared);
    const numeric = /\b(\d{4})[-/.](\d\d?)\b|\b(\d\d?)[-/.](\d{4})\b/.exec(text);
    // A calendar may show the chosen date above its month, so the last heading before the days counts.
    const heading = header.filter((node) => node.tag !== "option").map(textWithValues).findLast((part) => /\d{4}/.test(part) && monthNamedIn(part)) ?? text;
    const year = Number(/(?<!\d)\d{4}(?!\d)/.exec(heading)?.[0]);
    const month = monthNamedIn(heading) ?? Number(numeric?.[2] ?? numeric?.[3]);
    return { nodes, header, months, first: year * 12 + month - 1 };
  }
  return null;
}

/**
 * @param {Calendar} calendar
 * @returns {VisibleNode[]} What can be clicked in its header, but for its month and year.
 */
function arrowsOf({ header }) {
  const isClickable = (/** @type {VisibleNode} */ node) => node.el.matches("a, button, [role=button]") || node.cursor === "pointer" || listens(node.el, CLICKS, "onClick");
  const isArrow = (/** @type {VisibleNode} */ node) => isClickable(node) && !node.rich && !/\d/.test(textOf(node)) && !monthNamedIn(textOf(node)) && !NO_ARROW.test(describedAs(node));
  // A button with other words, such as "Remove date", does something else.
  const arrows = header.filter((node) => isArrow(node) && (directionOf(node) !== 0 || !/\p{L}+\s+\p{L}/u.test(textOf(node))));
  // Arrows beside a field for the year only step that field.
  const isSpinner = (/** @type {VisibleNode} */ node) => node.parent?.kids.some((kid) => typeof kid !== "string" && kid.el.matches("[type=number]"));
  return arrows.filter((node) => !isSpinner(node) && !closest(node.parent, (at) => arrows.includes(at)));
}

/**
 * Sets the calendar's own fields for the year and the month, where it has them.
 * @param {() => Calendar} look
 * @param {Day} wanted
 * @returns {Steps}
 */
function* jumpToMonth(look, { year, month }) {
  const fields = () => look().header.filter((node) => FIELD_TAGS.has(node.tag));
  const yearField = fields().find((node) => /^\d{4}\D?$/.test(textWithValues(node).trim()));
  if (yearField?.tag === "input" && Number(textWithValues(yearField)) !== year && yearField.el.matches(":read-write")) yield* typeText(yearField.el, String(year), true);
  /** @type {((text: string) => boolean)[]} */
  const tests = [(text) => parseInt(text) === year, (text) => monthNamedIn(text) === month];
  for (const test of tests) {
    const options = fields().flatMap((node) => (node.tag === "select" ? [.../** @type {HTMLSelectElement} */ (node.el).options] : []));
    const option = options.find((one) => test(one.text));
    if (!option || option.selected) continue;
    option.selected = true;
    announceChange(/** @type {HTMLElement} */ (option.closest("select")));
    yield "settle";
  }
}

/**
 * Clicks arrows until the calendar shows a month.
 * @param {() => Calendar} look
 * @param {number} month
 * @returns {Steps}
 */
function* turnToMonth(look, month) {
  /** @type {Map<string, number>} How many months each arrow that was tried moves. */
  const moves = new Map();
  for (let turns = 0; turns < MOST_TURNS; turns++) {
    const calendar = look();
    const distance = month - calendar.first;
    if (distance >= 0 && distance < calendar.months.length) return;
    const direction = Math.sign(distance);
    const arrows = arrowsOf(calendar).map((node, at, all) => {
      const way = directionOf(node);
      // An arrow is known by its place among its like, as the calendar is drawn anew for each month.
      const key = `${way} ${all.slice(0, at).filter((one) => directionOf(one) === way).length}`;
      // Of arrows with no name, the later ones usually go forward.
      return { el: node.el, key, way, rank: way === direction ? -all.length : -at * direction };
    });
    const gain = (/** @type {{key: string}} */ { key }) => Math.abs(distance) - Math.abs(distance - (moves.get(key) ?? 0));
    const [best] = arrows.filter((arrow) => gain(arrow) > 0).sort((a, b) => gain(b) - gain(a));
    const [untried] = arrows.filter((arrow) => !moves.has(arrow.key) && arrow.way !== -direction).sort((a, b) => a.rank - b.rank);
    // Far from the month, another arrow that points there may move by years.
    const arrow = untried && (!best || (Math.abs(distance) > 12 && untried.way === direction)) ? untried : best;
    if (!arrow || !canBeClicked(arrow.el)) break;
    yield arrow.way === 0 ? tryClickOn(arrow.el) : clickOn(arrow.el);
    moves.set(arrow.key, look().first - calendar.first);
  }
  throw new Rejection("its calendar could not be turned to that month");
}

/**
 * Types the time into the fields for hours and minutes below a calendar's days.
 * @param {Calendar} calendar
 * @param {number} hour
 * @param {number} minute
 * @returns {Steps}
 */
function* setTime({ nodes, header }, hour, minute) {
  const below = nodes.filter((node) => !header.includes(node));
  const [hours, minutes] = below.filter((node) => node.el.matches("input:read-write"));
  if (!minutes) return;
  const half = below.findLast((node) => /^[ap]m$/i.test(textOf(node)))?.el;
  yield* typeText(hours.el, String(half ? hour % 12 || 12 : hour), false);
  yield* typeText(minutes.el, String(minute), false);
  minutes.el.blur();
  yield "settle";
  if (half && /p/i.test(half.innerText) !== hour >= 12) yield clickOn(half);
}

/**
 * @param {HTMLElement} el
 * @returns {HTMLElement | undefined} The button beside a field that says that it opens a calendar.
 */
function calendarButtonOf(el) {
  const buttons = /** @type {HTMLElement[]} */ ([...boxOfField(el).querySelectorAll("button[type=button], img, [role=button], [data-toggle]")]);
  return buttons.find((button) => isDrawn(button) && /calendar|(?<![a-z])date|picker/i.test(button.outerHTML) && !NO_ARROW.test(button.outerHTML));
}

/**
 * Chooses a day in the calendar that a click on a field opens.
 * @param {HTMLInputElement} el
 * @param {Day} wanted
 * @returns {Steps<Check | null>} Null if no calendar opens, or if it cannot be used and the field takes typing.
 */
function* chooseDay(el, wanted) {
  const before = visibleElements();
  if (canBeClicked(el)) yield clickOn(el);
  const button = readCalendar(before) ? undefined : calendarButtonOf(el);
  if (button && (el.readOnly || !writeDay(wanted, el.placeholder))) yield tryClickOn(button);
  if (!readCalendar(before)) return null;
  const look = () => {
    const calendar = readCalendar(before);
    if (calendar && !Number.isNaN(calendar.first)) return calendar;
    throw new Rejection(calendar ? "its calendar does not say which month it shows" : "its calendar closed before a day was chosen");
  };
  const month = wanted.year * 12 + wanted.month - 1;
  const cell = () => look().months[month - look().first]?.[wanted.day - 1];
  try {
    if (Math.abs(month - look().first) > 2) yield* jumpToMonth(look, wanted);
    yield* turnToMonth(look, month);
  } catch (error) {
    if (error instanceof Rejection && !el.readOnly) return null;
    throw error;
  }
  const day = cell();
  const isOff = (/** @type {VisibleNode} */ at) => at.size <= 2 && at.el.matches(":disabled, [aria-disabled=true], [class*=disabled i]");
  if (!day || closest(day, isOff)) throw new Rejection("its calendar does not offer that day");
  yield "last_input";
  yield clickOn(day.el);
  const stillOpen = readCalendar(before);
  if (stillOpen && wanted.hour !== undefined) yield* setTime(stillOpen, wanted.hour, wanted.minute ?? 0);
  const confirm = readCalendar(before)?.nodes.findLast((node) => node.el.matches("button, [role=button]") && /^(ok|apply|done)$/i.test(textOf(node)));
  if (confirm) yield clickOn(confirm.el);
  yield* leaveField(el, () => readCalendar(before) !== null);
  // Some pickers show one format, and send another from a hidden input.
  const input = [el.previousElementSibling, hiddenIdOf(el)?.input].filter(isHiddenValue).find((one) => showsDay(one.value, wanted));
  const [shown, sent] = [el.value, input?.value];
  const isRight = input !== undefined || showsDay(shown, wanted);
  return () => (isRight && el.value === shown && input?.value === sent ? null : el.value ? `${NOT_KEPT}: it shows “${shorten(squash(el.value), 100)}”` : NOT_KEPT);
}
