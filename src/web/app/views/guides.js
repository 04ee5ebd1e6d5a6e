// The site's help centre: building articles, reading them, and checking which are stale.

/** @import { Page, View } from "../types" */
/** @import { Action } from "./actions/types" */
/** @import { Article, BuildRequest, Centre, Topic } from "./guides/types" */
import { get, latestOnly, post, request, sitePath, wasAborted } from "../api.js";
import { browserBarrier } from "../parts/browsing.js";
import { button, iconButton } from "../parts/controls.js";
import { fill, h, saveFile } from "../parts/dom.js";
import { failed, heading, load, notice, toast } from "../parts/messages.js";
import { Work, workAt } from "../parts/work.js";
import { linkTo } from "../place.js";
import { capitalised, counted } from "../words.js";
import { articleText } from "./guides/article.js";
import { chooser } from "./guides/chooser.js";
import { fault, judgeGuides, statusBadge } from "./guides/status.js";

class HelpCentre {
  #report = h("div", { className: "stack guide-report", tabIndex: -1 });
  #contents = h("div", "stack");
  #adding = h("section", "stack");

  /**
   * @param {Centre} centre
   * @param {Action[]} actions
   * @param {Page} page
   */
  constructor(centre, actions, page) {
    this.actions = actions;
    this.page = page;
    this.host = page.site.host;
    this.slug = page.params.get("article");
    this.link = linkTo("guides", { host: this.host });
    this.nextSignal = latestOnly(page.signal);
    this.barrier = browserBarrier("Building or checking", centre.may_browse, page.setting);
    const form = this.barrier ?? chooser(actions, centre, (asked) => this.#start("build", asked));
    fill(this.#adding, h("h2", "", "Build articles"), form);
    this.parts = [this.#report, this.#contents, !this.slug && this.#adding];
    this.#refresh(centre);
  }

  /** @param {string[]} rest */
  #path(...rest) {
    return sitePath(this.host, "guides", ...rest);
  }

  get #isBusy() {
    return workAt(this.link)?.ending === null;
  }

  /** @returns {((topics: Topic[]) => void) | null} */
  get #build() {
    return this.barrier || this.#isBusy ? null : (articles) => this.#start("build", { articles });
  }

  /**
   * @param {"build" | "check"} task
   * @param {BuildRequest | {}} args
   * @returns {Promise<boolean>} Whether it ran to its end.
   */
  async #start(task, args) {
    if (this.#isBusy) return false;
    const work = new Work({
      link: this.link,
      name: `Guides of ${this.host}`,
      path: this.#path(task),
      args,
      judge: (ending) => judgeGuides(task, ending),
    });
    this.#refresh();
    this.#report.focus();
    return Boolean((await work.ended).result);
  }

  /** @param {Centre} [known] */
  #refresh(known) {
    const work = workAt(this.link);
    const onstep = this.slug ? undefined : () => this.#load();
    work?.watch(() => this.#refresh(), this.page.signal, onstep);
    this.#adding.hidden = this.#isBusy;
    if (!work?.ending) fill(this.#report, work?.progress());
    else if (known && this.slug) fill(this.#report);
    else if (!work.ending.result && !wasAborted(work.ending.error)) this.#fail(work.ending.error);
    else {
      const { tone, title } = work.order.judge(work.ending);
      fill(this.#report, Object.assign(notice(tone, title), { role: "alert" }));
    }
    this.#load(known);
  }

  /** @param {Centre} [known] */
  #load(known) {
    const signal = this.nextSignal();
    return load(this.#contents, signal, async () => {
      /** @type {Centre} */
      const centre = known ?? (await get(this.#path(), signal));
      return this.slug ? this.#reader(centre, this.slug, signal) : this.#index(centre);
    });
  }

  /** @param {unknown} error */
  #fail(error) {
    fill(this.#report, failed(error));
  }

  /** @param {Article} article */
  #titleOf({ title, goal, action, slug }) {
    const named = this.actions.find((it) => it.id === action)?.name;
    return title ?? capitalised(goal ?? named ?? slug);
  }

  /** @param {Centre} centre */
  #index({ title, articles }) {
    if (articles.length === 0) return null;
    const [build, hasText] = [this.#build, articles.some((it) => it.title)];
    const tools = [
      build && hasText && button("Check", "check", () => this.#start("check", {})),
      build && button("Build all again", null, () => build(articles.map(topicOf))),
      hasText && !this.#isBusy && button("Save as ZIP", "save", () => this.#save()),
    ];
    const count = h("span", "muted", counted(articles.length, "article"));
    const sections = [...Map.groupBy(articles, (it) => it.section)].map(([name, own]) => [
      h("h3", "label", name || "General"),
      h(
        "ul",
        "card guide-list",
        own.map((article) => this.#entry(article)),
      ),
    ]);
    const name = h("h2", "", title ?? "Help");
    return [h("div", "toolbar", name, count, h("div", "actions", tools)), ...sections.flat()];
  }

  /** @param {Article} article */
  #entry(article) {
    const [name, build] = [this.#titleOf(article), this.#build];
    const href = linkTo("guides", { host: this.host, article: article.slug });
    const tools = build && [
      iconButton(`Build “${name}” again`, "changes", () => build([topicOf(article)])),
      iconButton(`Remove “${name}”`, "remove", () => this.#remove(article)),
    ];
    const title = article.title ? h("a", { href, dir: "auto" }, name) : h("span", "", name);
    const line = h("div", "toolbar", title, h("div", "actions", statusBadge(article), tools));
    return h("li", "", line, fault(article, this.actions, build));
  }

  /**
   * @param {Centre} centre
   * @param {string} slug
   * @param {AbortSignal} signal
   */
  async #reader({ articles }, slug, signal) {
    const back = h("a", { href: this.link }, "← All articles");
    const article = articles.find((it) => it.slug === slug && it.title);
    if (!article) return [back, notice("warn", "The help centre does not have this article.")];
    const { pieces } = await get(this.#path("articles", slug), signal);
    const [build, why] = [this.#build, fault(article, this.actions, this.#build)];
    const again = build && button("Build again", "changes", () => build([topicOf(article)]));
    return [
      h("div", "toolbar", back, h("div", "actions", statusBadge(article), again)),
      why && notice("warn", why),
      articleText(pieces),
    ];
  }

  /** @param {Article} article */
  async #remove(article) {
    try {
      await post(this.#path("articles", article.slug, "remove"), {});
      fill(this.#report);
      toast(`Removed “${this.#titleOf(article)}”`);
    } catch (error) {
      this.#fail(error);
    }
    await this.#load();
  }

  async #save() {
    try {
      saveFile(`help-${this.host}.zip`, await (await request(this.#path("zip"), {})).blob());
    } catch (error) {
      this.#fail(error);
    }
  }
}

/**
 * @param {Article} article
 * @returns {Topic}
 */
function topicOf({ goal, action }) {
  return { goal, action };
}

/** @type {View} */
export const guides = {
  name: "guides",
  title: "Guides",
  about: "Illustrated help articles, each written only after its steps have worked",
  needsSite: true,
  async show(page) {
    const { root, site, signal } = page;
    const [centre, { actions }] = await Promise.all(
      ["guides", "actions"].map((part) => get(sitePath(site.host, part), signal)),
    );
    fill(root, heading(this.title, this.about), new HelpCentre(centre, actions, page).parts);
  },
};
