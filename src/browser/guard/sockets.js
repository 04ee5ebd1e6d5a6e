// Sockets send past request interception, so their `send` is guarded here, in each document and
// worker. Frames pass while a page loads, as many apps fetch their content that way, and are
// dropped once pwg has clicked.

/** @param {boolean} held Whether pwg has clicked already. */
function guardSockets(held) {
  const STATE = Symbol.for("pwg.sockets");
  if (STATE in globalThis) return;
  /** @type {{held: boolean, tried: Set<string>}} */
  let state = { held, tried: new Set() };
  try {
    if (globalThis.top && top !== self) state = Reflect.get(globalThis.top, STATE) ?? state;
  } catch {
    state.held = true; // A frame from another origin cannot tell when pwg clicks.
  }
  Object.defineProperty(globalThis, STATE, { value: state });
  Object.defineProperty(globalThis, "__pwgHoldSockets", {
    value(hold = true) {
      const tried = [...state.tried];
      state.held = hold;
      state.tried.clear();
      return tried;
    },
  });

  for (const kind of [globalThis.WebSocket, globalThis.RTCDataChannel]) {
    if (!kind) continue;
    kind.prototype.send = new Proxy(kind.prototype.send, {
      apply(send, socket, args) {
        if (!state.held) return Reflect.apply(send, socket, args);
        state.tried.add(socket.url ?? "data channel");
        return undefined;
      },
    });
  }
  // These write through streams. Apps that use them fall back to a WebSocket.
  Reflect.deleteProperty(globalThis, "WebSocketStream");
  Reflect.deleteProperty(globalThis, "WebTransport");
}
