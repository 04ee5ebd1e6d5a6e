// Edits one flow in two synchronised editors, outline and JSON, and validates it on each edit.

/** @import { Doc, FlowFormat, Page } from "../../types" */
/** @import { Draft } from "./draft.js" */
import { Failure, latestOnly, request, tool } from "../../api.js";
import { button } from "../../parts/controls.js";
import { debounced, fill, h } from "../../parts/dom.js";
import { Editor } from "../../parts/editor.js";
import { badge, failed, notice, toast, warnings } from "../../parts/messages.js";
import { here, linkTo } from "../../place.js";
import { capitalised } from "../../words.js";
import { drafter } from "../chat/drafter.js";
import { conflict } from "./conflict.js";
import { flowPath, parse, printed } from "./document.js";
import { Outline } from "./outline.js";
import { RunPanel } from "./run.js";
import { placedMessage, reworded } from "./wording.js";

/** The text field that has the focus, if one has. */
const typedField = () => document.activeElement?.closest("textarea, input:not([type=checkbox])");

/**
 * The host whose graph resolves the flow's goals: the selected site, if it has been crawled and the
 * flow names no other host. Otherwise undefined, and the flow's own `host` applies.
 * @param {Doc} doc
 * @param {Page} page
 */
function graphHost(doc, { site: { host, summary } }) {
  const fits = !doc.host || [host, host.replace(/:\d+$/, "")].includes(doc.host);
  return summary && fits ? host : undefined;
}

/**
 * @param {object} flow
 * @param {Draft} flow.draft
 * @param {boolean} flow.isStale Whether the saved flow has changed since the edits began.
 * @param {FlowFormat} flow.format
 * @param {HTMLElement} flow.actions
 * @param {HTMLElement} flow.body
 * @param {() => void} flow.onidentified Called when the flow may have been given its id.
 * @param {Page} page
 */
export function workbench({ draft, isStale, format, actions, body, onidentified }, page) {
  const [nextSignal, { host }] = [latestOnly(page.signal), page.site];
  const [isSaved, trouble] = [draft.base.revision !== "", h("div", "stack")];
  const verdict = h("div", { className: "stack verdict", role: "status" });

  /** @param {unknown} error */
  const reject = (error) => {
    const message = error instanceof Error ? error.message : "";
    const path = error instanceof Failure ? error.path : undefined;
    editor.markLineOf(message);
    outline.mark(path, message);
    runner.update(null);
    saver.disabled = true;
    const what = error instanceof SyntaxError ? "This is not JSON" : "This flow is not valid";
    const isVerdict = error instanceof SyntaxError || path !== undefined;
    const why = error instanceof Failure ? placedMessage(error) : capitalised(message);
    fill(
      verdict,
      isVerdict ? notice("bad", h("strong", "", what), h("p", "", why)) : failed(error, check),
    );
  };
  const check = async () => {
    const signal = nextSignal();
    try {
      const doc = parse(editor.text);
      const source = { doc, host: graphHost(doc, page) };
      const said = await tool("propose_flow", source, signal);
      outline.mark(undefined, "");
      runner.update(source);
      saver.disabled = false;
      const doubts = warnings(said.warnings.map(reworded));
      fill(verdict, doubts.length > 0 ? doubts : notice("good", "This flow is valid."));
    } catch (error) {
      if (!signal.aborted) reject(error);
    }
  };
  const soon = debounced(check, page.signal, 150);
  const changed = () => {
    unsaved.hidden = !draft.isUnsaved;
    discarder.hidden = isSaved ? !draft.isEdited : !draft.isUnsaved;
    [undoer.disabled, redoer.disabled] = [!draft.canUndo, !draft.canRedo];
    nextSignal();
    runner.wait();
    soon();
  };
  const showDraft = () => {
    if (editor.text !== draft.text) editor.text = draft.text;
    try {
      outline.show(parse(draft.text));
    } catch {
      outline.element.inert = true; // `check` reports the parse error.
    }
    changed();
  };
  /**
   * Replaces the whole document, as one step that Undo takes back.
   * @param {string} text
   */
  const replaceText = (text) => {
    draft.edit(text);
    showDraft();
  };
  /** @param {"undo" | "redo"} way */
  const travel = (way) => {
    draft[way]();
    showDraft();
  };
  /** @param {string | null} flow */
  const leaveFor = (flow) => {
    if (page.signal.aborted) return;
    const chat = flow && here().params.get("chat");
    history.replaceState(null, "", linkTo("flows", { host, flow, chat }));
    dispatchEvent(new HashChangeEvent("hashchange"));
  };
  const showConflict = () => fill(trouble, conflict(draft, page, { save, leaveFor }));
  const save = async () => {
    saver.disabled = true;
    try {
      await draft.save();
      toast("Saved");
      leaveFor(draft.id);
    } catch (error) {
      saver.disabled = false;
      if (page.signal.aborted) toast(`“${draft.name}” was not saved`);
      else if (error instanceof Failure && error.status === "conflict") showConflict();
      else if (error instanceof SyntaxError || (error instanceof Failure && error.path)) check();
      else fill(trouble, failed(error));
    }
  };
  /** Deletes a saved flow, or discards a draft. */
  const remove = async () => {
    const { id, name, run } = draft;
    const stops = run?.isGoing ? " This stops its run." : "";
    const stays = id ? " Its runs and files stay, under All flows." : "";
    if (!confirm(`${isSaved ? "Delete" : "Discard"} “${name}”?${stops}${stays}`)) return;
    try {
      if (id && isSaved) await request(flowPath(id), { method: "DELETE" });
    } catch (error) {
      const isGone = error instanceof Failure && error.status === "not_found";
      if (!isGone) return fill(trouble, failed(error));
    }
    draft.discard();
    leaveFor(null);
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const isUndo = event.key?.toLowerCase() === "z" && (event.ctrlKey || event.metaKey);
    if (!isUndo || typedField()) return;
    event.preventDefault();
    travel(event.shiftKey ? "redo" : "undo");
  };

  const editor = new Editor("The flow as JSON", "json", () => {
    draft.edit(editor.text, editor);
    showDraft();
  });
  const onedit = (/** @type {Doc} */ doc) => {
    draft.edit(printed(doc), typedField());
    editor.text = draft.text;
    changed();
  };
  const outline = new Outline(format, onedit, () => travel("undo"));
  const runner = new RunPanel(draft, page, (path) => {
    outline.point(path);
    onidentified();
  });
  const [unsaved, saver] = [badge("Not saved", "warn"), button("Save", "check", save, "primary")];
  const undoer = button("Undo", null, () => travel("undo"), "quiet");
  const redoer = button("Redo", null, () => travel("redo"), "quiet");
  const discarder = isSaved
    ? button("Discard changes", null, () => replaceText(draft.base.text), "quiet")
    : button("Discard", "remove", remove, "danger");
  const deleter = isSaved && button("Delete", "remove", remove, "danger");
  fill(actions, unsaved, undoer, redoer, discarder, deleter, saver);
  addEventListener("keydown", onkeydown, { signal: page.signal });
  const side = h(
    "div",
    "stack pinned",
    h("h2", "label", "JSON"),
    editor.element,
    verdict,
    runner.element,
  );
  const chatPanel = drafter(page, { read: () => editor.text, write: replaceText });
  fill(body, trouble, chatPanel, h("div", "halves", outline.element, side));
  showDraft();
  if (isStale) showConflict();
}
