// Turns what is typed, composed or pasted in a hidden field into a session's input.

/** @import { PersonEvent } from "./types" */

/** The field always holds this, because a phone's Backspace does nothing in an empty one. */
const FILLER = " ";

const NAMED_KEY =
  /^(Backspace|Tab|Enter|Escape|Page(Up|Down)|End|Home|Arrow(Left|Up|Right|Down)|Insert|Delete|F([1-9]|1[0-2]))$/;

/**
 * The keys of an event as the session names them, or null if the field is to take the event.
 * @param {KeyboardEvent} event
 */
function chord(event) {
  const { key, shiftKey, altKey } = event;
  const control = event.ctrlKey || event.metaKey;
  const isCharacter = [...key].length === 1;
  const pastes = (control && key.toLowerCase() === "v") || (shiftKey && key === "Insert");
  // An input method's keys have the code 229.
  if (event.isComposing || event.keyCode === 229 || pastes) return null;
  if (!isCharacter && !NAMED_KEY.test(key)) return null;
  // AltGr, and Option on a Mac, choose another character.
  if (isCharacter && (event.getModifierState("AltGraph") || !control)) return key;
  const held = [control && "Control", altKey && "Alt", shiftKey && "Shift"];
  return [...held.filter(Boolean), key].join("+");
}

/**
 * @param {HTMLInputElement} field
 * @param {(event: PersonEvent) => void} send
 * @param {() => void} onleave Called on the second Escape in a row.
 */
export function takeKeys(field, send, onleave) {
  Object.assign(field, { autocomplete: "off", autocapitalize: "off", spellcheck: false });
  field.setAttribute("autocorrect", "off");
  let lastKey = "";
  const reset = () => {
    field.value = FILLER;
    field.classList.remove("composing");
  };
  /** @param {string} text */
  const sendText = (text) => {
    // One character is sent as a key, as some fields take nothing else.
    if (/^[ -~]$/.test(text)) send({ kind: "keys", keys: text });
    else if (text) send({ kind: "text", text: text.replace(/\p{Surrogate}/gu, "\ufffd") });
  };
  const flush = () => {
    const { value } = field;
    if (!value) send({ kind: "keys", keys: "Backspace" });
    else sendText(value.startsWith(FILLER) ? value.slice(FILLER.length) : value);
    reset();
  };
  field.onfocus = () => {
    lastKey = "";
    reset();
  };
  field.onkeydown = (event) => {
    const keys = chord(event);
    if (keys === null) return;
    event.preventDefault();
    event.stopPropagation();
    if (keys === "Escape" && lastKey === "Escape") return onleave();
    lastKey = keys;
    send({ kind: "keys", keys });
  };
  field.onpaste = (event) => {
    event.preventDefault();
    sendText(event.clipboardData?.getData("text/plain") ?? "");
  };
  field.addEventListener("input", (event) => {
    if (/** @type {InputEvent} */ (event).isComposing) field.classList.add("composing");
    else flush();
  });
  field.addEventListener("compositionend", flush);
}
