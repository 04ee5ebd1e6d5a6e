// The frame around every view: the site and profile selectors, the navigation and the palette's shortcut.

/** @import { Setting, Site, View } from "./types" */
import { openPalette } from "./palette.js";
import { field, iconButton, select } from "./parts/controls.js";
import { fill, h } from "./parts/dom.js";
import { icon } from "./parts/icons.js";
import { toasts } from "./parts/messages.js";
import { DEFAULT_PROFILE, currentProfile, here, linkTo } from "./place.js";
import { counted } from "./words.js";

const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/**
 * Makes a selector lead to a link for each value.
 * @param {HTMLSelectElement} chooser
 * @param {string[]} values
 * @param {string} current
 * @param {(value: string) => string} link
 */
function offer(chooser, values, current, link) {
  // New options would close the selector while it is open.
  if (String([...chooser.options].map(({ value }) => value)) !== String(values)) {
    const options = values.map((value) => h("option", { value }, value));
    fill(chooser, options);
  }
  chooser.value = current;
  chooser.onchange = () => (location.hash = link(chooser.value));
}

export class Shell {
  /**
   * @param {Record<string, View[]>} groups The views, under their headings.
   * @param {Setting} setting
   */
  constructor(groups, setting) {
    const views = Object.values(groups).flat();
    this.known = { views, setting, host: "", sites: /** @type {Site[]} */ ([]) };
    this.main = h("main", { tabIndex: -1 });
    this.chooser = select([], "");
    this.about = h("span", "");
    this.site = field("Site", this.chooser, this.about);
    this.profileChooser = select([], "");
    this.profile = field("Profile", this.profileChooser);
    this.links = views.map(({ name, title }) => h("a", "", icon(name), h("span", "", title)));
    const sections = Object.entries(groups).map(([name, own]) =>
      h(
        "div",
        { role: "group", ariaLabel: name },
        h("span", { className: "label", ariaHidden: "true" }, name),
        own.map((view) => this.links[views.indexOf(view)]),
      ),
    );
    // On a phone, this shows and hides the navigation.
    this.menu = iconButton("Menu", "menu", () => {
      this.menu.ariaExpanded = String(this.menu.ariaExpanded !== "true");
    });
    this.menu.classList.add("menu");
    const closeMenu = () => (this.menu.ariaExpanded = "false");
    closeMenu();

    const open = () => {
      closeMenu();
      openPalette(this.known);
    };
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
      this.menu,
      this.profile,
      h("nav", { ariaLabel: "Views", onclick: closeMenu }, sections),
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
   * @param {string[]} profiles Those that have a site.
   */
  point(view, { host, summary }, sites, profiles) {
    Object.assign(this.known, { host, sites });
    document.title = [view.title, host, "pwg"].filter(Boolean).join(" · ");
    this.site.hidden = sites.length === 0;
    const kept = () =>
      Object.fromEntries([...here().params].filter(([name]) => view.keeps?.includes(name)));
    const hosts = sites.map(({ host }) => host);
    offer(this.chooser, hosts, host, (host) => linkTo(view.name, { host, ...kept() }));
    const current = currentProfile() ?? DEFAULT_PROFILE;
    const names = [...new Set([DEFAULT_PROFILE, ...profiles, current])];
    this.profile.hidden = names.length === 1;
    offer(this.profileChooser, names, current, (profile) =>
      linkTo(view.name, { ...kept(), profile }),
    );
    const screens = counted(summary?.states ?? summary?.nodes ?? 0, "screen");
    fill(this.about, summary && screens + (summary.meta.complete === false ? ", incomplete" : ""));
    this.known.views.forEach(({ name }, at) => {
      this.links[at].href = linkTo(name, { host });
      this.links[at].ariaCurrent = name === view.name ? "page" : null;
    });
  }
}
