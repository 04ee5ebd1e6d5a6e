// Sending an action: the question before it, and a note that outlasts the page until it is answered.

/** @import { Order } from "../../parts/work.js" */
/** @import { Page } from "../../types" */
/** @import { ActionForm } from "./types" */
import { Failure } from "../../api.js";
import { button } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { notice } from "../../parts/messages.js";
import { Work, workAt } from "../../parts/work.js";

const UNANSWERED = "pwg-unanswered-sends";

/** @returns {Record<string, string>} The name of each, by its link. */
function unanswered() {
  return JSON.parse(sessionStorage.getItem(UNANSWERED) ?? "{}");
}

/**
 * @param {string} link
 * @param {string | undefined} name Undefined removes the note.
 */
function note(link, name) {
  sessionStorage.setItem(UNANSWERED, JSON.stringify({ ...unanswered(), [link]: name }));
}

/** @param {Order} order */
export function startSend(order) {
  note(order.link, order.name);
  const work = new Work(order);
  work.ended.then(({ error }) => {
    // Closing the page may look like a server that does not answer.
    const isAnswer = !error || (error instanceof Failure && error.status !== "unreachable");
    if (isAnswer) note(order.link, undefined);
  });
  return work;
}

/** A warning for each send whose answer had not come when the page was closed or reloaded. */
export function unansweredSends() {
  const lost = Object.entries(unanswered()).filter(([link]) => !workAt(link));
  return lost.map(([link, name]) => {
    const shown = notice(
      "warn",
      h("strong", "", "Not sure whether ", h("a", { href: link }, name), " went through"),
      h("p", "", "No answer had come when the page was closed. Check the site."),
      button("I have checked", null, () => {
        note(link, undefined);
        shown.remove();
      }),
    );
    return shown;
  });
}

/**
 * Asks whether to send. Cancel has the focus, so a key that is pressed once too often sends nothing.
 * @param {ActionForm} form
 * @param {{ label: string, text: string }[]} values
 * @param {boolean} isRepeat Whether the same values may have been sent already.
 * @param {Page} page
 * @param {() => void} onsend
 */
export function confirmSend(form, values, isRepeat, { root, site, profile }, onsend) {
  const cancel = button("Cancel", null, () => dialog.close());
  const send = button("Send now", null, () => {}, form.kind === "delete" ? "danger" : "primary");
  send.onclick = (event) => {
    // The second click of a double click was aimed at the button that opened the dialog.
    if (event.detail > 1 || !dialog.open) return;
    dialog.close();
    onsend();
  };
  const lines = values.map(({ label, text }) => [h("dt", "", label), h("dd", "", text)]);
  const who = profile ? ` as ${profile}` : "";
  const dialog = h(
    "dialog",
    { className: "send-dialog", ariaLabel: "Confirm sending", onclose: () => dialog.remove() },
    h(
      "div",
      "stack",
      h("h2", "", `Send “${form.name}”?`),
      h("p", "", `This acts on ${site.host}${who}, and pwg cannot undo it.`),
      isRepeat && notice("warn", "You have sent these same values already."),
      lines.length > 0 && h("dl", "", lines),
      h("div", "actions", cancel, send),
    ),
  );
  cancel.autofocus = true;
  root.append(dialog);
  dialog.showModal();
}
