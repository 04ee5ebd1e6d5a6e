// A session's browser: its picture, its address line, and what its page and the guard have to say.

/** @import { Dialog, PersonEvent, ScreenState } from "./types" */
import { Failure, get, wasAborted } from "../../api.js";
import { button, field, iconButton } from "../../parts/controls.js";
import { fill, h, newId } from "../../parts/dom.js";
import { failed, notice, prose } from "../../parts/messages.js";
import { takeKeys } from "./keyboard.js";
import { takePointer } from "./pointer.js";
import { poll, whenChanged } from "./polling.js";
import { InputQueue } from "./queue.js";
import { endedNotice, hasEnded, sessionPath } from "./session.js";

/** @typedef {(event: PersonEvent) => void} Send */

/** @param {Send} send */
function addressLine(send) {
  const back = iconButton("Back", "back", () => send({ kind: "back" }));
  const reload = iconButton("Reload", "reload", () => send({ kind: "reload" }));
  const address = h("input", { ariaLabel: "Address", inputMode: "url", spellcheck: false });
  Object.assign(address, { autocapitalize: "off", autocomplete: "off", enterKeyHint: "go" });
  const close = iconButton("Close this tab", "close", () => send({ kind: "close_tab" }));
  close.hidden = true;
  const element = h("form", "address-line", back, reload, address, close);
  let [url, isEdited] = ["", false];
  const reset = () => ([address.value, isEdited] = [url, false]);
  address.oninput = () => (isEdited = true);
  address.onblur = reset;
  element.onsubmit = (event) => {
    event.preventDefault();
    isEdited = false;
    if (address.value.trim()) send({ kind: "open", url: address.value.trim() });
  };
  const show = whenChanged((/** @type {[string, boolean, number]} */ [shown, canGoBack, tabs]) => {
    [url, back.disabled, close.hidden] = [shown, !canGoBack, tabs < 2];
    if (!isEdited) reset();
  });
  return { element, show };
}

/**
 * @param {Dialog} dialog
 * @param {Send} send
 */
function dialogForm({ type, message }, send) {
  const answer = type === "prompt" ? h("input", { autocomplete: "off" }) : null;
  const cancel = button("Cancel", null, () => send({ kind: "answer", accept: false }));
  const said = type === "beforeunload" ? "Leave this page? Changes may not be saved." : message;
  const form = h(
    "form",
    { className: "card pad stack page-dialog", ariaLabel: "The page's dialog" },
    h("h2", "label", "The page says"),
    h("p", { dir: "auto", role: "alert" }, said),
    answer && field("Answer", answer),
    h("div", "actions", type !== "alert" && cancel, button("OK", null, null, "primary")),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    send({ kind: "answer", accept: true, text: answer?.value });
  };
  return form;
}

/**
 * @param {string[]} blocked
 * @param {string} why
 */
function blockedNotice(blocked, why) {
  const requests = blocked.map((request) => h("p", "", h("code", "", request)));
  return notice("warn", h("strong", "", "pwg blocked this"), requests, h("p", "", prose(why)));
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 * @param {{ whyBlocked: string, isViewOnly?: boolean }} options
 */
export function browser(name, signal, { whyBlocked, isViewOnly = false }) {
  const [refusal, messages] = [h("div", "stack"), h("div", { className: "stack", role: "status" })];
  const queue = new InputQueue(name, signal, (error) => {
    // The session's own next step is a flag of the command line.
    if (error instanceof Failure && error.status === "forbidden") error.hint = whyBlocked;
    fill(refusal, error ? failed(error) : null);
  });
  /** @type {Send} */
  const send = (event) => queue.push(event);
  const picture = h("img", { alt: "The session's browser", draggable: false, hidden: true });
  const [waiting, overlay] = [h("div", "screen"), h("div", "")];
  const keys = h("input", { className: "keys", ariaLabel: "Type in the page", tabIndex: -1 });
  const stage = h("div", "live-picture", picture, waiting, !isViewOnly && keys, overlay);
  const [line, state] = [addressLine(send), h("p", { className: "help", role: "status" })];
  const typing = button("Keyboard", "keyboard", () => keys.focus({ preventScroll: true }));
  const help = h("p", { className: "help", id: newId() });
  const element = h(
    "section",
    { className: "stack tight live-browser", ariaLabel: "Browser" },
    h("div", "browser-bar", line.element, !isViewOnly && typing),
    stage,
    h("div", "toolbar", help, state),
    h("div", "stack tight browser-messages", refusal, messages),
  );

  let size = { width: 0, height: 0 };
  if (isViewOnly) {
    help.append("This session has a window of its own. Click and type there.");
    line.element.inert = true;
  } else {
    help.append(
      "Click the picture, or choose Keyboard, to type in it. Press Escape twice to leave.",
    );
    keys.setAttribute("aria-describedby", help.id);
    takeKeys(keys, send, () => typing.focus());
    takePointer(picture, keys, () => size, send);
  }

  const showDialog = whenChanged((/** @type {Dialog | null} */ dialog) => {
    const hadFocus = stage.contains(document.activeElement);
    fill(overlay, dialog && dialogForm(dialog, send));
    // The focus goes to Cancel, so that a key meant for the page agrees to nothing.
    const first = /** @type {HTMLElement | null} */ (overlay.querySelector("input, button"));
    if (hadFocus) (first ?? keys).focus({ preventScroll: true });
  });
  const showMessages = whenChanged((/** @type {string[][]} */ [blocked, remarks]) => {
    const said = remarks.map((remark) => notice("info", remark));
    fill(messages, blocked.length > 0 && blockedNotice(blocked, whyBlocked), said);
  });
  const showState = whenChanged((/** @type {string} */ text) => fill(state, text));
  let query = "";
  const refresh = async () => {
    /** @type {ScreenState} */
    const screen = await get(`${sessionPath(name)}/screen${query}`, signal);
    query = `?version=${screen.version}`;
    // The picture of another tab takes no clicks.
    picture.inert ||= queue.tab !== screen.tab;
    queue.tab = screen.tab;
    if (screen.frame) {
      picture.src = `data:image/jpeg;base64,${screen.frame.jpeg}`;
      [size, picture.inert] = [screen.frame, false];
      [picture.hidden, waiting.hidden] = [false, true];
    }
    line.show([screen.url, screen.can_go_back, screen.tabs]);
    showDialog(screen.dialog);
    showMessages([screen.blocked, screen.remarks]);
    const busy = screen.working_calls > 0 ? "pwg is working in this browser." : "";
    showState(screen.failure ? `The browser gives no picture now: ${screen.failure}` : busy);
  };
  const watch = () => {
    fill(refusal);
    poll(refresh, 0, signal).catch((error) => {
      if (hasEnded(error)) fill(element, endedNotice());
      else if (!wasAborted(error)) fill(refusal, failed(error, watch));
    });
  };
  watch();
  return element;
}
