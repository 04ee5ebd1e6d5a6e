// The names of a flow's fields, and the server's messages in those names.

import { capitalised, titled } from "../../words.js";

/** The label of each argument's field. */
const LABELS = new Map([
  ..."action file goal kind label limit match message name selector start submit text value"
    .split(" ")
    .map((key) => /** @type {[string, string]} */ ([key, titled(key)])),
  ["as", "Item name"],
  ["dedupe", "Duplicates"],
  ["href", "URL"],
  ["index", "Answer number"],
  ["into", "Variable"],
  ["max", "Most items"],
  ["max_pages", "Most pages"],
  ["ms", "Milliseconds"],
  ["next", "Next page"],
  ["on", "Record"],
  ["set", "Fields"],
  ["timeout_ms", "Timeout"],
  ["url", "URL"],
  ["var", "Variable"],
]);

/** @type {Record<string, string | undefined>} The flow's checkbox for each capability. */
export const CAPABILITIES = {
  allow_submit: "Submit forms",
  allow_upload: "Upload files",
  allow_download: "Download files",
};

/** @type {Record<string, string>} The run's checkbox for each capability that writes. */
export const PERMISSIONS = { allow_submit: "Allow submitting", allow_upload: "Allow uploading" };

/** @param {string} key */
export const labelOf = (key) => LABELS.get(key) ?? titled(key);

/** @param {string} choice One of an argument's fixed values. */
export function choiceName(choice) {
  return { "content-hash": "By content", none: "Count as new" }[choice] ?? titled(choice);
}

/**
 * A step's number as the outline shows it: 2.1 for `steps[1].body[0]`.
 * @param {string} path
 */
export function stepNumber(path) {
  return (path.match(/\d+/g) ?? []).map((at) => Number(at) + 1).join(".");
}

/** @type {[RegExp, (...found: string[]) => string][]} Applied in this order. */
const REWORDINGS = [
  [/\bsteps\[\d+\](\.body\[\d+\])*/g, (path) => `step ${stepNumber(path)}`],
  [/^inputs\.(.+?): /, (_, name) => `input “${name}”: `],
  [/^for_each(?= needs )/, titled],
  [/"(body|steps)" must be a list of at least one step/, () => "add at least one step"],
  [
    /"capabilities" must declare "(\w+)": true/,
    (_, key) => `tick “${CAPABILITIES[key]}” under “This flow may”`,
  ],
  [/the flow does not declare (allow_\w+)/, (_, key) => `“${CAPABILITIES[key]}” is not ticked`],
  [/the flow turns (allow_\w+) off/, (_, key) => `“${CAPABILITIES[key]}” is not ticked`],
  [
    /(allow_submit|allow_upload) (was not granted to this run|is not in force)/,
    (_, key) => `“${PERMISSIONS[key]}” was not ticked for this run`,
  ],
  [/`?\b(allow_(?:submit|upload|download))\b`?/g, (_, key) => `“${CAPABILITIES[key]}”`],
  [/(?<=raise )max\b|(?<!")\bmax_pages\b/g, (key) => `“${labelOf(key)}”`],
  [/(?<=in place of )max\b/, (key) => `“${labelOf(key)}”`],
  [/^With none,/, () => `With “${choiceName("none")}”,`],
  [/, as howto takes it/, () => ", as you would ask it"],
  [/the artifact store/, () => "the flow's files"],
  [/, and name it with [`-]+host`? or [`-]+graph`?/, () => ", and choose it as the site"],
  [/^as "default",/, () => "as its default,"],
  [
    /(?<!(?:not|be|mean|no op) )["`]([a-z_]+)["`](?! is (?:not (?:a |one of)|ignored|taken))/g,
    (all, key) => (LABELS.has(key) ? `“${labelOf(key)}”` : all),
  ],
];

/** Advice on signing in from a terminal, up to the counts that end a run's last message. */
const LOGIN_ADVICE =
  /; [^;“”]*(?:the system keyring|`pwg login|login[-_]config|PWG_[A-Z]).*?(?=; \d+ steps?\b|$)/;

/** What a message quotes from a page or from the user. */
const QUOTED = /(“[^”]*”|\b[a-z]+:\/\/\S+|\$\{[^}]*\})/;

/**
 * A message or a description from the server, with fields in place of keys and paths.
 * @param {string} text
 */
export function reworded(text) {
  /** @param {string} part */
  const reword = (part) => REWORDINGS.reduce((text, [old, say]) => text.replace(old, say), part);
  const parts = text.replace(LOGIN_ADVICE, "; set up the login under Logins").split(QUOTED);
  const whole = parts.map((part, at) => (at % 2 ? part : reword(part))).join("");
  return capitalised(whole.replace(/^(?=https?:)/, "the page "));
}

/**
 * The part of the form that an error's path names, or an empty text for the whole flow.
 * @param {string} path
 */
function placeOf(path) {
  const [, key, name] = /^(inputs|capabilities)\.(.+)$/s.exec(path) ?? [];
  if (key) return key === "inputs" ? `Input “${name}”` : (CAPABILITIES[name] ?? name);
  return path.startsWith("steps[") ? `Step ${stepNumber(path)}` : titled(path);
}

/**
 * An error's message, after the part of the form that it is about.
 * @param {{ message: string, path?: string }} error
 */
export function placedMessage({ path, message }) {
  return (path ? `${placeOf(path)}: ` : "") + reworded(message);
}
