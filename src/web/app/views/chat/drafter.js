// The chat above a flow's editor, which drafts into it.

/** @import { Page } from "../../types" */
/** @import { Chat, FlowEditor, Listing, Turn } from "./types" */
import { Failure, get } from "../../api.js";
import { button } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { failed, load, notice } from "../../parts/messages.js";
import { linkTo } from "../../place.js";
import { withExactNumbers } from "../flows/document.js";
import { Draft, unusedNumber } from "../flows/draft.js";
import { Conversation, chatPath } from "./conversation.js";
import { tokenOffer } from "./locked.js";

/**
 * Opens a new flow with a chat's draft in its editor.
 * @param {string} document
 * @param {string | undefined} chat
 * @param {Page} page
 */
export function openInFlows(document, chat, { site: { host } }) {
  const place = { draft: String(unusedNumber()), host };
  new Draft(String(new URLSearchParams(place)), { text: "", revision: "" }, document);
  location.assign(linkTo("flows", { ...place, chat }));
}

/**
 * @param {Page} page
 * @param {FlowEditor} editor
 */
async function panel(page, editor) {
  const [id, outcome] = [page.params.get("chat"), h("div", { className: "stack", role: "status" })];
  /** @type {Listing} */
  const listing = await get(chatPath(page), page.signal);
  /** @param {unknown} error */
  const startAnew = (error) => {
    if (!(error instanceof Failure)) throw error;
    fill(outcome, failed(error));
    return null;
  };
  /** @type {Chat | null} */
  const chat = id ? await get(chatPath(page, id), page.signal).catch(startAnew) : null;

  /** @param {string} document */
  const useDraft = (document) => {
    const before = editor.read();
    if (before === document) return;
    editor.write(document);
    const putBack = button("Put back what was there", null, () => {
      if (editor.read() !== document && !confirm("Discard your edits of the draft too?")) return;
      editor.write(before);
      fill(outcome);
    });
    const done = "The draft is in the editor. It has not been saved or run.";
    fill(outcome, notice("info", done, putBack));
  };
  const readFlow = () => withExactNumbers(editor.read());
  /** @type {(turn: Turn, sent: string | undefined) => void} */
  const onReplied = ({ ending, parts, is_flow_masked }, sent) => {
    const draft = parts.findLast((part) => part.kind === "flow");
    if (!draft || ending !== "complete") return;
    if (readFlow() === sent && !is_flow_masked) return useDraft(draft.document);
    const kept = is_flow_masked
      ? "The draft has a mask in place of a secret, so your flow was kept."
      : "You edited the flow while the draft was written, so your edits were kept.";
    fill(outcome, notice("warn", kept));
  };
  const placeholder =
    listing.model && page.setting.has_token
      ? "Describe the flow, or a change to it"
      : "Name a step to add, such as “add a user”";
  const options = { placeholder, useDraft, onReplied, readFlow };
  const conversation = new Conversation(chat, listing, page, options);
  requestAnimationFrame(() => conversation.reveal());
  return [conversation.element, outcome, tokenOffer(listing, page)];
}

/**
 * The panel, which loads when it is first opened. It is hidden if the site has no graph.
 * @param {Page} page
 * @param {FlowEditor} editor
 */
export function drafter(page, editor) {
  const [body, title] = [h("div", "stack"), h("summary", "", "Draft with chat")];
  const element = h("details", "card drafter", title, body);
  const open = () => load(body, page.signal, () => panel(page, editor));
  element.addEventListener("toggle", open, { once: true });
  element.hidden = !page.site.summary;
  element.open = !element.hidden && page.params.has("chat");
  return element;
}
