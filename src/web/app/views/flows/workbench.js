// Edits one flow in two synchronised editors, outline and JSON, and validates it on each edit.

/** @import { Doc, FlowFormat, Page } from "../../types" */
import { Failure, latestOnly, post, request, tool } from "../../api.js";
import { button } from "../../parts/controls.js";
import { debounced, fill, h } from "../../parts/dom.js";
import { Editor } from "../../parts/editor.js";
import { badge, failed, notice, toast, warnings } from "../../parts/messages.js";
import { linkTo } from "../../place.js";
import { capitalised } from "../../words.js";
import { isObject } from "./arguments.js";
import { Outline } from "./outline.js";
import { RunPanel } from "./run.js";

/** @param {Doc} doc */
const printed = (doc) => JSON.stringify(doc, null, 2);

/** @param {string} text */
function parse(text) {
  const doc = JSON.parse(text);
  if (!isObject(doc)) throw new SyntaxError("a flow is one object, in braces");
  return doc;
}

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
 * @param {{ id: string | null, doc: Doc, format: FlowFormat, actions: HTMLElement, body: HTMLElement }} flow
 * @param {Page} page
 */
export function workbench({ id, doc: saved, format, actions, body }, page) {
  // Unsaved edits are kept in session storage, so that switching to another view loses nothing.
  const [draftKey, savedText] = [`pwg-draft:${id ?? printed(saved)}`, printed(saved)];
  const [nextSignal, { host }] = [latestOnly(page.signal), page.site];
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
    fill(
      verdict,
      isVerdict
        ? notice(
            "bad",
            h("strong", "", what),
            h("p", "", path && [h("code", "", path), " "], capitalised(message)),
          )
        : failed(error, check),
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
      fill(
        verdict,
        said.warnings.length > 0 ? warnings(said.warnings) : notice("good", "This flow is valid."),
      );
    } catch (error) {
      if (!signal.aborted) reject(error);
    }
  };
  const soon = debounced(check, page.signal, 150);
  const changed = () => {
    const isSaved = editor.text === savedText;
    if (isSaved) sessionStorage.removeItem(draftKey);
    else sessionStorage.setItem(draftKey, editor.text);
    unsaved.hidden = reverter.hidden = isSaved;
    nextSignal();
    runner.wait();
    soon();
  };
  const fromText = () => {
    try {
      outline.show(parse(editor.text));
    } catch {
      outline.element.inert = true; // `check` reports the parse error.
    }
    changed();
  };
  /** @param {string} text */
  const replaceText = (text) => {
    editor.text = text;
    fromText();
  };
  /** @param {string | null} flow */
  const leaveFor = (flow) => {
    sessionStorage.removeItem(draftKey);
    location.replace(linkTo("flows", { host, flow }));
    if (flow === id) dispatchEvent(new HashChangeEvent("hashchange"));
  };
  const save = async () => {
    try {
      const answer = await post("/app/flows", { doc: parse(editor.text), replaces: id });
      toast("Saved");
      leaveFor(answer.id);
    } catch (error) {
      fill(verdict, failed(error));
    }
  };
  const remove = async () => {
    if (!id || !confirm(`Delete “${saved.name}”? Its runs and files stay.`)) return;
    await request(`/app/flows/${encodeURIComponent(id)}`, { method: "DELETE" }).then(
      () => leaveFor(null),
      (error) => fill(verdict, failed(error)),
    );
  };

  const editor = new Editor("The flow as JSON", "json", fromText);
  const outline = new Outline(format, (doc) => {
    editor.text = printed(doc);
    changed();
  });
  const runner = new RunPanel(page, (path) => outline.point(path));
  const [unsaved, saver] = [badge("Not saved", "warn"), button("Save", "check", save, "primary")];
  const reverter = button("Undo changes", null, () => replaceText(savedText), "quiet");
  fill(actions, unsaved, reverter, id && button("Delete", "remove", remove, "danger"), saver);
  const side = h(
    "div",
    "stack pinned",
    h("h2", "label", "JSON"),
    editor.element,
    verdict,
    runner.element,
  );
  fill(body, h("div", "halves", outline.element, side));
  replaceText(sessionStorage.getItem(draftKey) ?? savedText);
}
