// The frame around every view: the site selector, the navigation and the palette's shortcut.

/** @import { Setting, Site, View } from "./types" */
import { openPalette } from "./palette.js";
import { field, select } from "./parts/controls.js";
import { fill, h } from "./parts/dom.js";
import { icon } from "./parts/icons.js";
import { toasts } from "./parts/messages.js";
import { linkTo } from "./place.js";
import { counted } from "./words.js";

const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

export class Shell {
  /**
   * @param {View[]} views
   * @param {Setting} setting
   */
  constructor(views, setting) {
    this.known = { views, setting, host: "", sites: /** @type {Site[]} */ ([]) };
    this.main = h("main", { tabIndex: -1 });
    this.chooser = select([], "");
    this.about = h("span", "");
    this.site = field("Site", this.chooser, this.about);
    this.links = views.map(({ name, title }) => h("a", "", icon(name), h("span", "", title)));

    const open = () => openPalette(this.known);
    const key = h("kbd", "", `${MODIFIER} K`);
    const skip = h(
      "button",
      { className: "skip", onclick: () => this.main.focus() },
      "Skip to content",
    );
    const logo = h("img", { src: "/assets/icon.svg", alt: "", width: 26, height: 26 });
    const side = h(
      "header",
      "side",
      skip,
      h("div", "brand", logo, "pwg", h("span", "muted", setting.version)),
      this.site,
      h("nav", { ariaLabel: "Views" }, this.links),
      h("button", { className: "button commands", onclick: open }, "Commands", key),
    );
    fill(document.body, side, this.main, toasts);
    addEventListener("keydown", (event) => {
      if (event.key?.toLowerCase() !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      open();
    });
  }

  /**
   * @param {View} view
   * @param {Site} site
   * @param {Site[]} sites
   */
  point(view, { host, summary }, sites) {
    Object.assign(this.known, { host, sites });
    document.title = [view.title, host, "pwg"].filter(Boolean).join(" · ");
    this.site.hidden = sites.length === 0;
    fill(
      this.chooser,
      sites.map(({ host }) => h("option", { value: host }, host)),
    );
    this.chooser.value = host;
    this.chooser.onchange = () => (location.hash = linkTo(view.name, { host: this.chooser.value }));
    const screens = counted(summary?.states ?? summary?.nodes ?? 0, "screen");
    fill(this.about, summary && screens + (summary.meta.complete === false ? ", incomplete" : ""));
    this.known.views.forEach(({ name }, at) => {
      this.links[at].href = linkTo(name, { host });
      this.links[at].ariaCurrent = name === view.name ? "page" : null;
    });
  }
}
