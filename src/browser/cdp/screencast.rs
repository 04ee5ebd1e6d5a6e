//! The pictures that Chromium sends as a page is painted.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::Devtools;
use crate::browser::{BrowserError, lock, text};

const JPEG_QUALITY: u8 = 75;

/// The most pixels on either side of a picture.
const LONGEST_SIDE: u32 = 1920;

/// One picture of the viewport. No secret in it is masked.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ScreencastFrame {
    /// A JPEG in base64.
    pub jpeg: String,
    /// The viewport's size in CSS pixels.
    pub width: f64,
    pub height: f64,
}

/// A running screencast of one window. Dropping it stops it.
pub struct Screencast {
    cdp: Devtools,
    frames: mpsc::UnboundedReceiver<Value>,
}

impl Screencast {
    /// Starts one. Its first frame shows the page as it is.
    pub async fn start(cdp: &Devtools) -> Result<Self, BrowserError> {
        let (sender, frames) = mpsc::unbounded_channel();
        *lock(&cdp.context.screencast) = Some(sender);
        let started = Self { cdp: cdp.clone(), frames };
        let settings = json!({
            "format": "jpeg", "quality": JPEG_QUALITY, "maxWidth": LONGEST_SIDE, "maxHeight": LONGEST_SIDE,
        });
        cdp.call("Page.startScreencast", settings).await?;
        Ok(started)
    }

    /// Waits for a frame. The browser drops frames while a few have not been taken.
    pub async fn next(&mut self) -> Option<ScreencastFrame> {
        let mut latest = self.frames.recv().await?;
        loop {
            self.tell("Page.screencastFrameAck", json!({ "sessionId": latest["sessionId"] }));
            let Ok(later) = self.frames.try_recv() else { break };
            latest = later;
        }
        let size = |name: &str| latest["metadata"][name].as_f64().unwrap_or_default();
        let jpeg = text(&latest["data"]).to_owned();
        Some(ScreencastFrame { jpeg, width: size("deviceWidth"), height: size("deviceHeight") })
    }

    fn tell(&self, method: &str, params: Value) {
        self.cdp.connection.tell(&self.cdp.session, method, params);
    }
}

impl Drop for Screencast {
    fn drop(&mut self) {
        self.tell("Page.stopScreencast", json!({}));
    }
}
