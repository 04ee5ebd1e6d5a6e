// The choice to make when a flow was saved or deleted elsewhere while it was being edited here.

/** @import { Page } from "../../types" */
/** @import { Draft } from "./draft.js" */
import { Failure } from "../../api.js";
import { button } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { load, notice } from "../../parts/messages.js";
import { savedVersion } from "./document.js";

/**
 * @param {Draft} draft
 * @param {Page} page
 * @param {{ save: () => unknown, leaveFor: (id: string | null) => void }} workbench
 */
export function conflict(draft, { signal }, { save, leaveFor }) {
  const element = h("div", { role: "alert" });
  load(element, signal, async () => {
    const theirs = await savedVersion(draft.id ?? "", signal).catch((error) => {
      if (error instanceof Failure && error.status === "not_found") return null;
      throw error;
    });
    const keepMine = () => {
      draft.rebase(theirs ?? { text: "", revision: "" });
      save();
    };
    const takeTheirs = () => {
      if (!theirs) return;
      draft.rebase(theirs);
      draft.edit(theirs.text);
      leaveFor(draft.id);
    };
    const choices = theirs
      ? [button("Load the saved version", null, takeTheirs), button("Overwrite it", null, keepMine)]
      : [button("Save it again", null, keepMine)];
    return notice(
      "warn",
      h(
        "strong",
        "",
        `This flow was ${theirs ? "saved" : "deleted"} elsewhere while you edited it`,
      ),
      h("p", "", "Your changes are not saved.", theirs && " Undo brings them back after loading."),
      h("div", "toolbar", choices),
    );
  });
  return element;
}
