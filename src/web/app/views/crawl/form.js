// The form that starts a crawl. For a site that was crawled before, it takes that crawl's settings,
// and offers to resume it if it is unfinished.

/** @import { LatestCrawl } from "./types" */
import { FIELDS } from "../../advice.js";
import { button, field } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { notice, prose } from "../../parts/messages.js";
import { DEFAULT_PROFILE, linkTo } from "../../place.js";
import { counted } from "../../words.js";
import { CrawlOptions } from "./options.js";
import { canResume, isSameSite } from "./standing.js";

/** @typedef {{ profile: string } & Record<string, unknown>} CrawlArguments */

/** @param {string} address A URL, which may lack its scheme. */
function hostOf(address) {
  const url = address.includes("://") ? address : `https://${address}`;
  return URL.canParse(url) ? new URL(url).host : "";
}

export class CrawlForm {
  /** @type {LatestCrawl[]} */
  #crawls = [];
  /** The site and profile whose settings were last filled in. */
  #filledFor = "";
  /** What the notices were last made from. They are kept until it changes, and so is the focus. */
  #noticesFor = "";
  #isStarting = false;
  #options = new CrawlOptions();
  #notices = h("div", "stack");
  #submit = button("Start crawl", "play", null, "primary");
  #address = h("input", { required: true, placeholder: "https://app.example/", inputMode: "url" });
  #profile = h("input", {
    placeholder: DEFAULT_PROFILE,
    pattern: "[a-z0-9][a-z0-9_\\-]{0,63}",
    title: "Lower-case letters, digits, - and _",
    autocapitalize: "off",
  });

  /**
   * @param {{ address: string, profile: string }} initial
   * @param {() => Promise<unknown>} refresh Has `update` called with the crawls as they are now.
   * @param {(args: CrawlArguments) => Promise<void>} onstart
   */
  constructor({ address, profile }, refresh, onstart) {
    this.onstart = onstart;
    [this.#address.value, this.#profile.value] = [address, profile];
    const help = [
      "The crawl submits no form and blocks writes. It signs in as the last crawl did, or as ",
      h("a", { href: linkTo("logins", {}) }, "Logins"),
      " says.",
    ];
    const first = h(
      "div",
      "start",
      field("Start address", this.#address, help),
      field("Profile", this.#profile, "Each has its own login."),
      this.#submit,
    );
    this.element = h("form", "card pad stack", first, this.#notices, this.#options.element);
    this.element.oninput = () => this.#review();
    this.element.onsubmit = async (event) => {
      event.preventDefault();
      await refresh();
      if (!this.#submit.disabled) this.#start(false);
    };
  }

  focus() {
    this.#address.focus();
  }

  /** @param {LatestCrawl[]} crawls */
  update(crawls) {
    this.#crawls = crawls;
    this.#review();
  }

  /**
   * Fills in all of a site's last crawl.
   * @param {LatestCrawl} crawl
   * @param {string} [address] Where its graph starts, for a crawl whose settings were not kept.
   */
  repeat({ host, profile, setup, unfinished }, address) {
    this.#address.value = setup?.start ?? unfinished?.start ?? address ?? host;
    this.#profile.value = profile === DEFAULT_PROFILE ? "" : profile;
    this.#options.fill(setup ?? {});
    this.#filledFor = `${host} ${profile}`;
    this.#review();
    this.focus();
  }

  /** @param {LatestCrawl} crawl */
  resume(crawl) {
    this.repeat(crawl);
    this.#start(true);
  }

  get #site() {
    const profile = this.#profile.value.trim() || DEFAULT_PROFILE;
    return { host: hostOf(this.#address.value.trim()), profile };
  }

  /** @param {boolean} resume */
  async #start(resume) {
    if (this.#isStarting || !this.element.reportValidity()) return;
    const [start, { profile }] = [this.#address.value.trim(), this.#site];
    const args = { ...this.#options.read(), start, profile, resume };
    this.#isStarting = true;
    await this.onstart({ ...args, reuse_login: true, wait_seconds: 0 });
    this.#isStarting = false;
  }

  /** Brings the fields and notices in line with the last crawl of the site that is typed. */
  #review() {
    const crawl = this.#crawls.find((crawl) => isSameSite(crawl, this.#site));
    const site = crawl ? `${crawl.host} ${crawl.profile}` : "";
    // A login may have been saved since a visitor's crawl, so only "Crawl again" repeats that choice.
    if (site !== this.#filledFor && !this.#options.isEdited)
      this.#options.fill({ ...crawl?.setup, no_session: false });
    this.#filledFor = site;
    this.#submit.disabled = Boolean(crawl?.running || crawl?.unfinished);

    const isOtherScope = Boolean(crawl?.setup && !this.#options.hasScopeOf(crawl.setup));
    const basis = JSON.stringify(crawl?.running ? [site] : [crawl, isOtherScope]);
    if (basis !== this.#noticesFor) fill(this.#notices, crawl && this.#about(crawl, isOtherScope));
    this.#noticesFor = basis;
  }

  /**
   * @param {LatestCrawl} crawl
   * @param {boolean} isOtherScope
   */
  #about(crawl, isOtherScope) {
    const { setup, running, unfinished } = crawl;
    if (running) return [notice("info", "This site is being crawled now.")];
    const flags = setup?.other_flags.map((flag) => `\`${flag}\``).join(", ");
    const lacking = `The last crawl was given ${flags}, which this form has no field for. To keep that, crawl in a terminal.`;
    const unknown = `The last crawl's settings are not known. If it left pages out, fill in “${FIELDS.exclude}” again.`;
    const restore = button("Use its settings", null, () => this.repeat(crawl));
    return [
      unfinished && this.#offer(crawl, isOtherScope),
      !setup && notice("warn", unknown),
      flags ? notice("warn", prose(lacking)) : null,
      isOtherScope && !unfinished && notice("info", "The last crawl had another scope.", restore),
    ];
  }

  /**
   * The choice between resuming an unfinished crawl and discarding it.
   * @param {LatestCrawl} crawl
   * @param {boolean} isOtherScope
   */
  #offer(crawl, isOtherScope) {
    const resume = () => {
      if (crawl.setup) this.#options.fillScope(crawl.setup);
      this.#address.value = crawl.setup?.start ?? crawl.unfinished?.start ?? "";
      this.#start(true);
    };
    const found = counted(crawl.unfinished?.states ?? 0, "screen");
    const own = isOtherScope && " Resuming it uses its own scope, and not the one below.";
    const choices = h(
      "div",
      "toolbar",
      canResume(crawl) && button(FIELDS.resume, "play", resume, "primary"),
      button("Start over", null, () => this.#start(false)),
    );
    const text = `This site has an unfinished crawl, with ${found}. Starting over discards them.`;
    return notice("warn", text, own, choices);
  }
}
