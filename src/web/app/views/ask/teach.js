// Remembering which action a question means.

import { post } from "../../api.js";
import { button } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { failed, toast } from "../../parts/messages.js";

/**
 * A button that teaches a phrase, and the place where its failure is shown. With no action, it
 * teaches that the phrase has no answer.
 * @param {{ host: string, phrase: string, action?: string, control?: string }} lesson
 * @param {() => void} onTaught
 */
export function teachButton(lesson, onTaught) {
  const trouble = h("div", "");
  const teach = async () => {
    try {
      await post("/app/teach", lesson);
      toast("Remembered");
      onTaught();
    } catch (error) {
      fill(trouble, failed(error));
    }
  };
  const made = lesson.action
    ? button("This is what I meant", "check", teach)
    : button("The site cannot do this", "close", teach, "quiet");
  const note = lesson.action && h("span", "help", "It is then the answer to this question.");
  return h("section", "stack tight", h("div", "actions", made, note), trouble);
}
