// Turns the mouse, the wheel and touches on a session's picture into its input.

/** @import { PersonEvent, Point } from "./types" */

/** A touch that moves further than this, in pixels, scrolls. */
const TAP_RADIUS = 8;

/** The pixels of a line and of a page, for wheels that count in those. */
const WHEEL_UNITS = [1, 40, 800];

/** @param {MouseEvent} event */
function modifiers({ altKey, ctrlKey, metaKey, shiftKey }) {
  return (altKey ? 1 : 0) + (ctrlKey || metaKey ? 2 : 0) + (shiftKey ? 8 : 0);
}

/**
 * @param {HTMLElement} picture
 * @param {HTMLElement} keys The field that takes the keyboard's input.
 * @param {() => { width: number, height: number }} viewport The size of the session's page.
 * @param {(event: PersonEvent) => void} send
 */
export function takePointer(picture, keys, viewport, send) {
  /** @param {MouseEvent} event */
  const pointOf = ({ clientX, clientY }) => {
    const [box, { width, height }] = [picture.getBoundingClientRect(), viewport()];
    const x = ((clientX - box.left) * width) / box.width;
    return { x, y: ((clientY - box.top) * height) / box.height };
  };
  /** @type {(at: Point, across: number, down: number) => void} */
  const scroll = (at, across, down) =>
    send({ kind: "wheel", at, across: Math.round(across), down: Math.round(down) });

  /** @type {{ button: string, clicks: number } | null} */
  let held = null;
  /** @type {(change: "move" | "press" | "release", event: MouseEvent) => void} */
  const mouse = (change, event) => {
    const [at, button] = [pointOf(event), held?.button ?? null];
    const clicks = change === "move" ? 0 : held?.clicks;
    send({ kind: "pointer", change, at, button, clicks, modifiers: modifiers(event) });
  };
  picture.onmousedown = (event) => {
    if (event.button !== 0 && event.button !== 2) return;
    event.preventDefault();
    keys.focus({ preventScroll: true });
    held = {
      button: event.button === 0 ? "left" : "right",
      clicks: Math.min(event.detail, 3) || 1,
    };
    mouse("press", event);
  };
  picture.onmouseup = (event) => {
    if (held) mouse("release", event);
    held = null;
  };
  picture.oncontextmenu = (event) => event.preventDefault();
  // Passing over the picture must not disturb an agent's page, or keep this one from scrolling.
  const isInUse = () => document.activeElement === keys;
  const onwheel = (/** @type {WheelEvent} */ event) => {
    if (event.ctrlKey || !isInUse()) return;
    event.preventDefault();
    const unit = WHEEL_UNITS[event.deltaMode];
    scroll(pointOf(event), event.deltaX * unit, event.deltaY * unit);
  };
  picture.addEventListener("wheel", onwheel, { passive: false });

  /** @type {{ start: PointerEvent, last: Point, scrolls: boolean } | null} */
  let touch = null;
  picture.onpointerdown = (event) => {
    if (event.pointerType === "mouse") return picture.setPointerCapture(event.pointerId);
    event.preventDefault(); // No mouse events follow, which would open the phone's keyboard.
    touch = event.isPrimary ? { start: event, last: pointOf(event), scrolls: false } : null;
  };
  picture.onpointermove = (event) => {
    if (event.pointerType === "mouse" && isInUse()) mouse("move", event);
    if (touch?.start.pointerId !== event.pointerId) return;
    const [{ start, last }, at] = [touch, pointOf(event)];
    touch.scrolls ||= Math.hypot(event.x - start.x, event.y - start.y) > TAP_RADIUS;
    if (!touch.scrolls) return;
    scroll(pointOf(start), last.x - at.x, last.y - at.y);
    touch.last = at;
  };
  picture.onpointerup = () => {
    if (touch && !touch.scrolls) {
      const at = pointOf(touch.start);
      send({ kind: "pointer", change: "move", at, button: null });
      send({ kind: "pointer", change: "press", at, button: "left", clicks: 1 });
      send({ kind: "pointer", change: "release", at, button: "left", clicks: 1 });
    }
    touch = null;
  };
  picture.onpointercancel = () => (touch = null);
}
