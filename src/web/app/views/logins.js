// What pwg signs in to each site with. Secrets are sent to the server, and never come back.

/** @import { Saved, SiteLogins } from "./logins/types" */
import { get } from "../api.js";
import { button } from "../parts/controls.js";
import { fill, h } from "../parts/dom.js";
import { heading, load } from "../parts/messages.js";
import { remember } from "../place.js";
import { loginForm } from "./logins/form.js";
import { secretsPart } from "./logins/secrets.js";
import { siteCard } from "./logins/site.js";

/** @type {import("../types").View} */
export const logins = {
  name: "logins",
  title: "Logins",
  about: "What crawls, Show me and flows sign in with",
  needsSite: false,
  needsToken: true,
  async show(page) {
    const { root, params, signal } = page;
    const [editor, list] = [h("div", "stack"), h("div", "stack")];
    /** @type {SiteLogins[]} */
    let sites = [];

    const closeForm = () => {
      for (const name of ["url", "way"]) params.delete(name);
      remember({ url: null, way: null });
      fill(editor);
      add.hidden = false;
    };
    const openForm = () => {
      /** @param {Saved} saved */
      const onsaved = (saved) => {
        closeForm();
        showSites(saved);
      };
      fill(
        editor,
        loginForm(page, () => sites, onsaved, closeForm),
      );
      add.hidden = true;
      editor.querySelector("input")?.focus();
    };
    /** @param {Saved} [saved] What was saved just now. Its site gets the focus. */
    const showSites = async (saved) => {
      /** @param {SiteLogins} site */
      const isSaved = ({ host, profile }) => host === saved?.host && profile === saved.profile;
      await load(list, signal, async () => {
        ({ sites } = await get("/app/logins", signal));
        return sites.map((site) =>
          siteCard(site, isSaved(site) ? saved : undefined, signal, () => showSites()),
        );
      });
      list.querySelectorAll("section")[sites.findIndex(isSaved)]?.focus();
    };

    const add = button("Add a login", "add", openForm, "primary");
    fill(root, heading(this.title, this.about, add), editor, list, secretsPart(signal));
    await showSites();
    const isWanted = params.has("url") || params.has("way") || sites.length === 0;
    if (isWanted && !signal.aborted && !add.hidden) openForm();
  },
};
