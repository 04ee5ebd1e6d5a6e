// Lists what a crawl found, and what it skipped and why.

/** @import { Child } from "../parts/dom.js" */
/** @import { Page, View } from "../types" */
import { tabs } from "../parts/controls.js";
import { fill, h } from "../parts/dom.js";
import { heading, load, warnings } from "../parts/messages.js";
import { linkTo } from "../place.js";
import { ending } from "../words.js";
import { blocked } from "./explore/blocked.js";
import { content, downloads, forms } from "./explore/found.js";
import { skipped } from "./explore/skipped.js";

/** @type {Record<string, (page: Page) => Promise<Child>>} */
const PARTS = {
  Forms: forms,
  Content: content,
  Downloads: downloads,
  Skipped: skipped,
  Blocked: blocked,
};

/** @type {View} */
export const explore = {
  name: "explore",
  title: "Explore",
  about: "Forms, lists and downloads, and what the crawl left alone",
  needsSite: true,
  show(page) {
    const { root, params, site, signal } = page;
    const names = Object.keys(PARTS);
    const chosen = names.find((name) => name.toLowerCase() === params.get("part")) ?? names[0];
    const parts = names.map((text) => {
      const href = linkTo("explore", { host: site.host, part: text.toLowerCase() });
      return { text, href, current: text === chosen };
    });
    const [report, body] = [site.summary?.meta ?? {}, h("div", "stack")];
    const cut = `The crawl is not complete (${ending(report).toLowerCase()}), so the site may have more.`;
    const said = [
      ...(report.complete === false || report.needs_login ? [cut] : []),
      ...(report.warnings ?? []),
      ...(site.summary?.warnings ?? []),
    ];
    const bar = tabs("What to list", parts);
    fill(root, heading(this.title, this.about), warnings(said), bar, body);
    if (params.has("part")) bar.querySelectorAll("a")[names.indexOf(chosen)].focus();
    return load(body, signal, () => PARTS[chosen](page));
  },
};
