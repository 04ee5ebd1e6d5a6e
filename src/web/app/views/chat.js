// A site's chats, and the one that is open.

/** @import { Page, View } from "../types" */
/** @import { Chat, Listing } from "./chat/types" */
import { get, post, request, wasAborted } from "../api.js";
import { button, field, linkButton } from "../parts/controls.js";
import { fill, h } from "../parts/dom.js";
import { empty, failed, heading } from "../parts/messages.js";
import { linkTo } from "../place.js";
import { moment } from "../words.js";
import { Conversation, chatPath } from "./chat/conversation.js";
import { openInFlows } from "./chat/drafter.js";
import { tokenOffer } from "./chat/locked.js";

/** @param {Listing["chats"][number]} entry */
const nameOf = ({ name, is_damaged }) => name ?? (is_damaged ? "A damaged chat" : "Empty chat");

/**
 * @param {Listing} listing
 * @param {string | undefined} open
 * @param {string} host
 */
function chatLinks({ chats }, open, host) {
  return chats.map((entry) =>
    h(
      "a",
      {
        href: linkTo("chat", { host, chat: entry.id }),
        ariaCurrent: entry.id === open ? "page" : null,
      },
      h("strong", { className: "clamp", dir: "auto" }, nameOf(entry)),
      entry.updated && h("span", "help", moment(entry.updated)),
    ),
  );
}

/**
 * The open chat's name, with Rename and Delete.
 * @param {Listing["chats"][number]} entry
 * @param {Page} page
 * @param {() => unknown} onRenamed
 */
function titleBar(entry, page, onRenamed) {
  const [path, name, trouble] = [chatPath(page, entry.id), nameOf(entry), h("div", "stack")];
  const report = (/** @type {unknown} */ error) => fill(trouble, failed(error));
  const remove = () => {
    if (!confirm(`Delete “${name}”?`)) return;
    const leave = () => location.replace(linkTo("chat", { host: page.site.host }));
    request(path, { method: "DELETE" }).then(leave, report);
  };
  /** @param {boolean} isRenaming */
  const setRenaming = (isRenaming) => {
    [bar.hidden, form.hidden] = [isRenaming, !isRenaming];
    fill(trouble);
    (isRenaming ? input : renamer).focus();
    if (isRenaming) input.select();
  };
  const input = h("input", { value: entry.name ?? "", required: true, dir: "auto" });
  const renamer = button("Rename", null, () => setRenaming(true), "quiet");
  const actions = [!entry.is_damaged && renamer, button("Delete", "remove", remove, "quiet")];
  const bar = h("div", "toolbar", h("h2", { dir: "auto" }, name), h("div", "actions", actions));
  const form = h(
    "form",
    { className: "toolbar renaming", hidden: true },
    field("Name", input),
    button("Save", null, null, "primary"),
    button("Cancel", null, () => setRenaming(false)),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const finish = () => {
      setRenaming(false);
      onRenamed();
    };
    post(`${path}/name`, { name: input.value }).then(finish, report);
  };
  return [bar, form, trouble];
}

/** @type {View} */
export const chat = {
  name: "chat",
  title: "Chat",
  about: "Questions about a site, kept with their answers",
  needsSite: true,
  async show(page) {
    const [{ host }, { signal }] = [page.site, page];
    const id = page.params.get("chat") || undefined;
    /** @type {[Listing, Chat | Error | null]} */
    const [listing, opened] = await Promise.all([
      get(chatPath(page), signal),
      id ? get(chatPath(page, id), signal).catch((error) => error) : null,
    ]);
    signal.throwIfAborted();
    const links = h("nav", { className: "chats", ariaLabel: "Chats" });
    const [title, welcome] = [h("div", "stack tight"), h("div", "stack")];
    /** @type {string | undefined} The name in the title bar, whose form may be in use. */
    let shownName;
    /** @param {Listing} latest */
    const draw = (latest) => {
      const open = conversation?.id ?? id;
      const entry = latest.chats.find((entry) => entry.id === open);
      fill(links, chatLinks(latest, open, host));
      if (entry && nameOf(entry) === shownName) return;
      shownName = entry && nameOf(entry);
      fill(title, entry && titleBar(entry, page, refresh));
    };
    const refresh = () =>
      get(chatPath(page), signal).then(draw, (error) => {
        shownName = undefined;
        if (!wasAborted(error)) fill(title, failed(error, refresh));
      });
    /** @type {Conversation | null} */
    const conversation =
      opened instanceof Error
        ? null
        : new Conversation(opened, listing, page, {
            placeholder: "Ask how to do or find something",
            useDraft: (document) => openInFlows(document, conversation?.id, page),
            onStored() {
              fill(welcome);
              refresh();
            },
          });
    if (!id) {
      const ideas = "Type a goal such as “add a user”, or any text to find.";
      fill(welcome, empty("chat", `Ask about ${host}`, ideas));
    }
    draw(listing);
    const create = linkButton("New chat", "add", linkTo("chat", { host }));
    const main = h("div", "stack", title, welcome, conversation?.element ?? failed(opened));
    fill(
      page.root,
      heading(this.title, this.about),
      tokenOffer(listing, page),
      h("div", "split", h("div", "stack tight chat-list", create, links), main),
    );
    conversation?.reveal();
    if (document.activeElement?.tagName !== "SELECT") conversation?.composer.focus();
  },
};
