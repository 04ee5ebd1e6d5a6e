//! The commands that set up a new window, page or worker.

use serde_json::{Value, json};

use super::handshakes;
use crate::browser::{Guard, VIEWPORT};

/// Makes each new target wait until it has been guarded.
pub(super) fn auto_attach() -> Value {
    json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true })
}

/// The network settings of a page whose responses are read back.
pub(super) fn keeping_bodies() -> Value {
    json!({ "maxTotalBufferSize": 200 << 20, "maxResourceBufferSize": 50 << 20, "maxPostDataSize": 0 })
}

/// The usual network settings, with which the browser keeps no bodies.
pub(super) fn network_settings() -> Value {
    json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 0 })
}

pub(super) fn deny_downloads() -> Value {
    json!({ "behavior": "deny", "eventsEnabled": true })
}

/// The parameters for a blank window. A background tab would get no animation frames.
pub(super) fn blank_window() -> Value {
    json!({ "url": "about:blank", "newWindow": true, "width": VIEWPORT.0, "height": VIEWPORT.1 })
}

/// The commands that a new page gets. In an `unattended` page, which no person uses, pwg also fixes
/// the size and intercepts file dialogs.
pub(super) fn page_setup(
    guard: &Guard,
    script: &str,
    unattended: bool,
) -> Vec<(&'static str, Value)> {
    let source =
        handshakes::script(guard) + &guard.socket_script(false).unwrap_or_default() + script;
    let mut steps = vec![
        ("Page.enable", json!({})),
        ("Inspector.enable", json!({})),
        ("Network.enable", network_settings()),
        (
            "Page.addScriptToEvaluateOnNewDocument",
            json!({ "source": source, "runImmediately": true }),
        ),
    ];
    if unattended {
        let (width, height) = VIEWPORT;
        let screen =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        steps.push(("Emulation.setDeviceMetricsOverride", screen));
        steps.push(("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })));
        steps.push(("Page.setInterceptFileChooserDialog", json!({ "enabled": true })));
    }
    steps
}

/// The commands that a frame gets if it has a process of its own.
pub(super) fn frame_setup(script: &str, unattended: bool) -> [(&'static str, Value); 3] {
    [
        ("Page.enable", json!({})),
        (
            "Page.addScriptToEvaluateOnNewDocument",
            json!({ "source": script, "runImmediately": true }),
        ),
        ("Page.setInterceptFileChooserDialog", json!({ "enabled": unattended })),
    ]
}
