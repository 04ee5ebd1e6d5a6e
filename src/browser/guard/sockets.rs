//! Sockets: the script that holds their frames, and the POSTs by which Socket.IO and SignalR
//! connect, or send when they have no WebSocket.

use std::time::Duration;

use std::sync::LazyLock;

use regex::Regex;

use super::operation::Kind;
use super::request::PausedRequest;
use crate::lexicon::pattern;

/// How long a frame or worker may take to hold its sockets. One that is busy for longer gets the
/// command before any message that a click sends it.
pub const HOLD_TIME: Duration = Duration::from_secs(1);

/// An expression that starts to hold sockets, and gives the URLs of those that tried to send.
pub const HOLD_SOCKETS: &str = "globalThis.__pwgHoldSockets?.() ?? []";

/// Like [`HOLD_SOCKETS`], and no socket can be opened from then on.
pub const ISOLATE_SOCKETS: &str = "globalThis.__pwgHoldSockets?.(true, true) ?? []";

/// An expression that lets sockets send again, and gives the URLs of those that tried to send.
pub const RELEASE_SOCKETS: &str = "globalThis.__pwgHoldSockets?.(false) ?? []";

/// Ends each message of SignalR, and stands between the packets of Socket.IO.
const SEPARATOR: char = '\x1e';

/// The packets that only open, keep or close a connection. Rust and JavaScript read these patterns alike.
const SOCKET_IO_CONTROL: &str = r"^((1:)?[12356]|2probe|4[01](/[^,]*,?)?(\{.*\})?)$";
const SIGNALR_CONTROL: &str = r#"^\{("protocol":"\w+","version":\d+|"type":[67])\}\x1e?$"#;

static SOCKET_IO: LazyLock<Regex> = LazyLock::new(|| pattern(SOCKET_IO_CONTROL));
static SIGNALR: LazyLock<Regex> = LazyLock::new(|| pattern(SIGNALR_CONTROL));

/// The script that guards the sockets of a document or worker, which request interception does not
/// see. `held` says whether to hold them from the start.
pub(super) fn script(held: bool) -> String {
    let control = serde_json::json!({ "socketIo": SOCKET_IO_CONTROL, "signalR": SIGNALR_CONTROL });
    format!("(() => {{{}\nguardSockets({held}, {control});}})();", include_str!("sockets.js"))
}

/// Whether a WebSocket frame is only a handshake or a heartbeat.
pub fn is_control_frame(frame: &str) -> bool {
    SOCKET_IO.is_match(frame) || SIGNALR.is_match(frame)
}

/// What a POST does, if it belongs to Socket.IO or SignalR.
pub(super) fn kind(request: &PausedRequest<'_>, body: &str) -> Option<Kind> {
    let has = |wanted: &str| request.url.query_pairs().any(|(name, _)| name == wanted);
    let control = if has("EIO") && has("transport") {
        &SOCKET_IO
    } else if has("id") && body.ends_with(SEPARATOR) {
        &SIGNALR
    } else {
        let negotiates = has("negotiateVersion") && request.url.path().ends_with("/negotiate");
        return negotiates.then_some(Kind::InferredRead);
    };
    let mut packets = body.split_terminator(SEPARATOR);
    let only_control = !body.is_empty() && packets.all(|packet| control.is_match(packet));
    Some(if only_control { Kind::InferredRead } else { Kind::SocketMessage })
}
