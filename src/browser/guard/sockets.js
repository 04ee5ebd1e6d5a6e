// Sockets bypass request interception, so their `send` is guarded here, in each document and
// worker. Socket frames pass while a page loads, as many apps fetch their content that way, and are
// dropped once pwg has clicked.

/**
 * @param {boolean} held Whether pwg has clicked already.
 * @param {{socketIo: string, signalR: string}} control Patterns for handshakes and heartbeats, which always pass.
 */
function guardSockets(held, control) {
  const STATE = Symbol.for("pwg.sockets");
  if (STATE in globalThis) return;

  // A page that stored data and had a frame dropped may send that frame again on its next load. This
  // key in the tab's session storage makes the tab's later documents block their sockets from the start.
  const OUTBOX = "pwg:outbox";
  const tabStorage = () => {
    try {
      return globalThis.sessionStorage ?? null;
    } catch {
      return null; // The document may not use storage.
    }
  };
  /** @type {{held: boolean, tried: Set<string>, stored: boolean, dropped: boolean, isolated?: boolean}} */
  let state = { held: held || Boolean(tabStorage()?.getItem(OUTBOX)), tried: new Set(), stored: false, dropped: false };
  /** @param {"stored" | "dropped"} event */
  const note = (event) => {
    state[event] = true;
    if (state.stored && state.dropped) tabStorage()?.setItem(OUTBOX, "1");
  };
  try {
    if (globalThis.top && top !== self) state = Reflect.get(globalThis.top, STATE) ?? state;
  } catch {
    state.held = true; // A frame from another origin cannot tell when pwg clicks.
  }
  Object.defineProperty(globalThis, STATE, { value: state });
  Object.defineProperty(globalThis, "__pwgHoldSockets", {
    value(hold = true, isolate = false) {
      state.isolated ||= isolate;
      const tried = [...state.tried];
      state.held = hold;
      state.tried.clear();
      if (!hold) tabStorage()?.removeItem(OUTBOX);
      return tried;
    },
  });

  for (const name of /** @type {const} */ (["add", "put"])) {
    IDBObjectStore.prototype[name] = new Proxy(IDBObjectStore.prototype[name], {
      apply(write, store, args) {
        if (state.held) note("stored");
        return Reflect.apply(write, store, args);
      },
    });
  }

  const [socketIo, signalR] = [new RegExp(control.socketIo), new RegExp(control.signalR)];
  /** @type {(url: string, frame: unknown) => boolean} */
  const isControl = (url, frame) => typeof frame === "string" && (/[?&]EIO=/.test(url) ? socketIo : signalR).test(frame);
  for (const kind of [globalThis.WebSocket, globalThis.RTCDataChannel]) {
    if (!kind) continue;
    kind.prototype.send = new Proxy(kind.prototype.send, {
      apply(send, socket, args) {
        const url = socket.url ?? "data channel";
        if (!state.isolated && (!state.held || isControl(url, args[0]))) return Reflect.apply(send, socket, args);
        state.tried.add(url);
        note("dropped");
        return undefined;
      },
    });
  }
  // The URL of a new socket could itself carry a write.
  if (globalThis.WebSocket) {
    globalThis.WebSocket = new Proxy(WebSocket, {
      construct(original, args, target) {
        if (!state.isolated) return Reflect.construct(original, args, target);
        state.tried.add(String(args[0]));
        throw new DOMException("The connection was blocked.", "SecurityError");
      },
    });
  }
  // These write through streams. Apps that use them fall back to a WebSocket.
  Reflect.deleteProperty(globalThis, "WebSocketStream");
  Reflect.deleteProperty(globalThis, "WebTransport");
}
