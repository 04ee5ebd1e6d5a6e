// Synthetic input, for Firefox, where an extension cannot give real input. It takes CDP's parameters.

/**
 * @param {number} x
 * @param {number} y
 * @returns {{el: HTMLElement, clientX: number, clientY: number} | null} What is at a point, through shadow roots and the site's own frames.
 */
function targetAt(x, y) {
  let el = document.elementFromPoint(x, y);
  while (el) {
    const frame = /** @type {HTMLIFrameElement} */ (el).contentDocument;
    if (frame) [x, y] = [x - cornerOf(el).x, y - cornerOf(el).y];
    const inner = (frame ?? el.shadowRoot)?.elementFromPoint(x, y);
    if (!inner || inner === el) break;
    el = inner;
  }
  return el && { el: /** @type {HTMLElement} */ (el), clientX: x, clientY: y };
}

const AS_REAL = { bubbles: true, cancelable: true, composed: true };

/** @param {{type: string, x: number, y: number, button?: string, clickCount?: number, deltaX?: number, deltaY?: number}} input */
async function syntheticMouse({ type, x, y, button, clickCount, deltaX, deltaY }) {
  const target = targetAt(x, y);
  if (!target) return;
  const { el, ...point } = target;
  const init = { ...AS_REAL, ...point, button: button === "right" ? 2 : 0, detail: clickCount, pointerType: "mouse", isPrimary: true };
  const fire = (/** @type {string} */ name) => el.dispatchEvent(new PointerEvent(name, { ...init, bubbles: !name.endsWith("enter") }));
  if (type === "mouseMoved") ["pointerover", "pointerenter", "mouseover", "mouseenter", "pointermove", "mousemove"].forEach(fire);
  if (type === "mousePressed") {
    if (init.button === 0) await Reflect.get(window, PRESSED)(ancestorsOf(el));
    fire("pointerdown");
    if (fire("mousedown")) /** @type {HTMLElement | null} */ (el.closest("a[href], button, input, select, textarea, [tabindex], [contenteditable]"))?.focus();
  }
  if (type === "mouseReleased") ["pointerup", "mouseup", init.button ? "contextmenu" : "click", ...(clickCount === 2 ? ["dblclick"] : [])].forEach(fire);
  if (type === "mouseWheel") {
    const scrolls = (/** @type {Element} */ box) => box.scrollHeight > box.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(box).overflowY);
    (ancestorsOf(el).find(scrolls) ?? window).scrollBy(deltaX ?? 0, deltaY ?? 0);
  }
}

/**
 * @param {Element} el
 * @returns {Element[]} The element, and those that hold it.
 */
function ancestorsOf(el) {
  const all = [];
  for (let at = /** @type {Node | null} */ (el); at; at = holderOf(at)) if (at.nodeType === Node.ELEMENT_NODE) all.push(/** @type {Element} */ (at));
  return all;
}

/** @param {{text: string}} input */
function syntheticText({ text }) {
  (focused()?.ownerDocument ?? document).execCommand(text ? "insertText" : "delete", false, text);
}

/** @param {{type: string, key: string, code: string, text: string, modifiers: number, windowsVirtualKeyCode: number}} input */
function syntheticKey({ type, key, code, text, modifiers, windowsVirtualKeyCode: keyCode }) {
  const el = /** @type {HTMLInputElement} */ (focused() ?? document.body);
  const [altKey, ctrlKey, metaKey, shiftKey] = [1, 2, 4, 8].map((bit) => Boolean(modifiers & bit));
  const event = new KeyboardEvent(type === "keyUp" ? "keyup" : "keydown", { ...AS_REAL, key, code, keyCode, altKey, ctrlKey, metaKey, shiftKey });
  if (!el.dispatchEvent(event) || type === "keyUp") return;
  // A synthetic key has no effect of its own.
  const command = { Backspace: "delete", Delete: "forwardDelete" }[key] ?? ((ctrlKey || metaKey) && key === "a" ? "selectAll" : "");
  if (command) el.ownerDocument.execCommand(command);
  else if (key === "Enter" && el.matches("a[href], button, summary")) el.click();
  else if (key === "Enter" && el.localName === "input") el.form?.requestSubmit([...el.form.elements].map((it) => /** @type {HTMLButtonElement} */ (it)).find((it) => it.type === "submit"));
  else if (text) syntheticText({ text: text.replace("\r", "\n") });
}
