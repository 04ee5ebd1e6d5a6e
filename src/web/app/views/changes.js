// A site's crawls, and the difference between two of them.

/** @import { Tone } from "../parts/messages.js" */
/** @import { Difference, Report, View } from "../types" */
import { get, latestOnly, sitePath, tool } from "../api.js";
import { command, field, linkButton, select } from "../parts/controls.js";
import { fill, h } from "../parts/dom.js";
import { badge, empty, heading, load, notice, warnings } from "../parts/messages.js";
import { rememberedTable, table } from "../parts/table.js";
import { linkTo, remember } from "../place.js";
import { commandLine, duration, ending, moment, titled } from "../words.js";

/** @typedef {{ name: string, report: Report }} Snapshot */

/** @type {Record<string, Tone | undefined>} */
const TONES = { added: "good", shorter: "good", removed: "bad", broke: "bad", longer: "warn" };

/**
 * @param {Difference} difference
 * @returns {Tone}
 */
function toneOf({ thing, change }) {
  if (["script_error", "failed_request"].includes(thing)) return change === "added" ? "bad" : "good";
  return TONES[change] ?? "info";
}

/** @param {string[]} places */
function where([first = "", ...others]) {
  if (others.length === 0) return h("span", "url", first);
  const summary = h("summary", "", h("span", "url", first), ` and ${others.length} more`);
  return h(
    "details",
    "",
    summary,
    others.map((place) => h("div", "url", place)),
  );
}

/** @param {Difference[]} following */
function consequences(following) {
  if (following.length === 0) return "";
  const line = (/** @type {Difference} */ { thing, change, name }) =>
    h("div", "help", `${thingName(thing)} ${change}: ${name}`);
  return h("details", "", h("summary", "", `${following.length} following from it`), following.map(line));
}

/** @param {string} thing */
const thingName = (thing) => (thing === "state" ? "Screen" : titled(thing.replace("_", " ")));

/** @param {{ status: string, changes: Difference[], not_compared?: string[], warnings: string[] }} diff */
function differences({ status, changes: all, not_compared: unseen = [], warnings: given }) {
  const said = given.map((text) => text.replace(/\d+-\d{8}T\d{6}Z/g, moment));
  const notCompared =
    unseen.length > 0 ? [h("h2", "", "Not compared"), h("div", "", where(unseen))] : [];
  if (status === "incomplete") {
    const text = "A crawl stopped early, so the rest of the site may have changed.";
    return [...warnings(said), empty("changes", "No change in what was compared", text), ...notCompared];
  }
  if (status === "same") {
    const text = "The two crawls found the same screens, controls, forms and routes.";
    return [...warnings(said), empty("check", "Nothing changed", text)];
  }
  const changes = all.flatMap((change, at) =>
    change.caused_by === undefined
      ? [{ ...change, following: all.filter(({ caused_by }) => caused_by === at) }]
      : [],
  );
  const counts = [...Map.groupBy(changes, ({ change }) => change)].map(([change, { length }]) =>
    badge(`${length} ${change}`, TONES[change] ?? "info"),
  );
  return [
    ...warnings(said),
    rememberedTable(
      "changes",
      [
        {
          name: "Change",
          value: (row) => row.change,
          cell: (row) => badge(titled(row.change), toneOf(row)),
        },
        { name: "What", value: ({ thing }) => thingName(thing) },
        {
          name: "Name",
          value: (row) => `${row.name} ${row.detail}`,
          cell: (row) => [
            h("div", "clamp", row.name),
            h("div", "help", row.detail),
            consequences(row.following),
          ],
        },
        { name: "Where", value: (row) => row.at.join(" "), cell: (row) => where(row.at) },
      ],
      changes,
      counts,
    ),
    ...notCompared,
  ];
}

/** @param {Snapshot[]} snapshots */
function pastCrawls(snapshots) {
  return table(
    "crawls",
    [
      { name: "Crawled", value: (row) => row.name, cell: (row) => moment(row.name) },
      {
        name: "Result",
        value: ({ report }) => ending(report),
        cell: ({ report }) => badge(ending(report), report.complete ? "good" : ""),
      },
      { name: "Screens", value: ({ report }) => report.states },
      { name: "Forms", value: ({ report }) => report.forms },
      {
        name: "Took",
        value: ({ report }) => report.seconds,
        cell: ({ report }) => (report.seconds ? duration(report.seconds) : ""),
      },
    ],
    snapshots,
  );
}

/**
 * @param {string[]} names
 * @param {string} host
 */
function noLongerKept(names, host) {
  const which = [...new Set(names)].map(moment).join(" and of ");
  return notice(
    "warn",
    h("p", "", `This link compares the crawl of ${which}, which pwg no longer has.`),
    linkButton("Compare the latest crawls", null, linkTo("changes", { host })),
  );
}

/** @type {View} */
export const changes = {
  name: "changes",
  title: "Changes",
  about: "What is different from one crawl to the next",
  needsSite: true,
  async show({ root, params, site: { host, summary }, setting, signal }) {
    const start = summary?.meta.start ?? "";
    const again =
      setting.groups.includes("crawl") &&
      linkButton("Crawl again", "crawl", linkTo("crawl", { host, start }));
    fill(root, heading(this.title, this.about, again));
    /** @type {{ snapshots: Snapshot[], warnings: string[] }} */
    const stored = await get(sitePath(host, "history"), signal);
    const { snapshots } = stored;
    root.append(...warnings(stored.warnings));
    const past = snapshots.length > 0 ? [h("h2", "", "History"), pastCrawls(snapshots)] : [];
    const named = [params.get("old"), params.get("new")].filter((name) => name !== null);
    const gone = named.filter((wanted) => !snapshots.some(({ name }) => name === wanted));
    if (gone.length > 0) return root.append(noLongerKept(gone, host), ...past);
    if (snapshots.length < 2) {
      const text =
        "Crawl the site again after a release, and this page lists the screens, controls, fields and routes that changed.";
      const how = !again && start && command(commandLine("pwg", "crawl", start));
      return root.append(empty("changes", "Nothing to compare yet", text, how), ...past);
    }

    const [output, nextSignal] = [h("div", "stack"), latestOnly(signal)];
    const compare = () => {
      const [signal, args] = [nextSignal(), { host, old: older.value, snapshot: newer.value }];
      remember({ old: older.value, new: newer.value });
      load(output, signal, async () => differences(await tool("diff", args, signal)));
    };
    const [newer, older] = ["new", "old"].map((side, at) => {
      const chosen = snapshots.find(({ name }) => name === params.get(side)) ?? snapshots[at];
      return select(
        snapshots.map((it) => [it.name, moment(it.name)]),
        chosen.name,
        compare,
      );
    });
    root.append(h("div", "fields pair", field("From", older), field("To", newer)), output, ...past);
    compare();
  },
};
