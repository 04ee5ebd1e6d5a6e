// The commands that replay an answer in a terminal, each with what it does.

/** @import { Answer } from "../../types" */
import { command } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { prose } from "../../parts/messages.js";

/** The server comments out the command that writes, so that pasting all lines changes nothing. */
const COMMENT = "# ";

/** @type {Record<string, [safe: string, writing?: string] | undefined>} */
const EFFECTS = {
  form: ["Opens the form and fills it in, but does not send it.", "Also sends the form"],
  upload: ["Goes to the upload, but sends no file.", "Also uploads the file"],
  action: ["Goes to the control, and clicks it only if it is not known to write.", "Clicks it"],
  download: ["Saves the file."],
  page: ["Opens the page, and changes nothing."],
};

/**
 * What the user must put into a command before running it.
 * @param {string} line
 * @param {Answer["form"]} form
 */
function blanks(line, form) {
  const isOptional = form?.fields.every(({ type, required }) => type !== "file" || !required);
  const file = `the file's path in place of \`FILE\`${isOptional ? ", or leave that flag out" : ""}`;
  const wanted = [
    / --on=''/.test(line) && "the record's name or address after `--on=`",
    / --set=/.test(line) && "each field's value after its `=`",
    / --file=FILE /.test(line) && file,
  ].filter(Boolean);
  return wanted.length > 0
    ? ` First put ${new Intl.ListFormat("en").format(wanted.map(String))}.`
    : "";
}

/** @param {Answer} answer */
export function terminalPart({ commands, action_kind, form }) {
  const [safe = "", writing = "Carries it out"] = EFFECTS[action_kind] ?? [];
  const explained = commands.map((given) => {
    const writes = given.startsWith(COMMENT);
    const line = writes ? given.slice(COMMENT.length) : given;
    const effect = writes ? [`${writing}, `, h("strong", "", "which changes the site"), "."] : safe;
    return [
      h("p", "help", effect, prose(blanks(line, action_kind === "form" ? form : null))),
      command(line),
    ];
  });
  const title = h("h3", "label", "In a terminal");
  return commands.length > 0 && h("section", "stack tight", title, explained);
}
