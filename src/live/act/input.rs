//! The pointer and the keyboard. All of this is input from the browser, which pages cannot tell
//! from a person's.

use serde_json::{Value, json};

use super::keys::{Key, strokes};
use crate::browser::{BrowserError, Point};
use crate::live::page::Page;

/// A longer text is put in at once, as if it were pasted.
const LONGEST_TYPED: usize = 200;

/// In how many moves a drag crosses the page. Scripts take the first few to tell it from a click.
const DRAG_MOVES: u8 = 8;

fn mouse(kind: &str, Point { x, y }: Point, button: &str, clicks: u8) -> Value {
    let held = if kind == "mouseReleased" {
        0
    } else {
        ["none", "left", "right"].iter().position(|own| *own == button).unwrap_or(0)
    };
    json!({ "type": kind, "x": x, "y": y, "button": button, "buttons": held, "clickCount": clicks })
}

impl Page {
    async fn point(&self, events: impl IntoIterator<Item = Value>) -> Result<(), BrowserError> {
        let sent = events.into_iter().map(|event| self.send("Input.dispatchMouseEvent", event));
        futures_util::future::try_join_all(sent).await.map(drop)
    }

    pub(super) async fn hover(&self, at: Point) -> Result<(), BrowserError> {
        self.point([mouse("mouseMoved", at, "none", 0)]).await
    }

    pub(super) async fn click(
        &self,
        at: Point,
        button: &str,
        times: u8,
    ) -> Result<(), BrowserError> {
        let clicks = (1..=times).flat_map(|count| {
            ["mousePressed", "mouseReleased"].map(|kind| mouse(kind, at, button, count))
        });
        self.point([mouse("mouseMoved", at, "none", 0)].into_iter().chain(clicks)).await
    }

    pub(super) async fn wheel(
        &self,
        Point { x, y }: Point,
        across: i32,
        down: i32,
    ) -> Result<(), BrowserError> {
        self.point([
            json!({ "type": "mouseWheel", "x": x, "y": y, "deltaX": across, "deltaY": down }),
        ])
        .await
    }

    /// Drags with the pointer, and also as HTML's drag and drop if the page begins that.
    pub(super) async fn drag(&self, from: Point, to: Point) -> Result<(), BrowserError> {
        let mut events = self.line.events();
        self.send("Input.setInterceptDrags", json!({ "enabled": true })).await?;
        self.point([mouse("mouseMoved", from, "none", 0), mouse("mousePressed", from, "left", 1)])
            .await?;
        for done in 1..=DRAG_MOVES {
            let along =
                |from: f64, to: f64| from + (to - from) * f64::from(done) / f64::from(DRAG_MOVES);
            let at = Point { x: along(from.x, to.x), y: along(from.y, to.y) };
            self.point([mouse("mouseMoved", at, "left", 0)]).await?;
        }
        let events = events.so_far();
        let dragged = events.iter().find_map(|event| event.cdp("Input.dragIntercepted"));
        self.send("Input.setInterceptDrags", json!({ "enabled": false })).await?;
        if let Some(dragged) = dragged {
            for kind in ["dragEnter", "dragOver", "drop"] {
                let event = json!({ "type": kind, "x": to.x, "y": to.y, "data": dragged["data"] });
                self.send("Input.dispatchDragEvent", event).await?;
            }
        }
        self.point([mouse("mouseReleased", to, "left", 1)]).await
    }

    pub(super) async fn press(&self, keys: &[Key]) -> Result<(), BrowserError> {
        for stroke in strokes(keys) {
            self.send("Input.dispatchKeyEvent", stroke).await?;
        }
        Ok(())
    }

    /// Types key by key, as fields that suggest or format listen to keys.
    pub(super) async fn type_keys(&self, text: &str) -> Result<(), BrowserError> {
        if text.len() > LONGEST_TYPED
            || text.contains(|c: char| c.is_control() || c.len_utf16() > 1)
        {
            return self.paste(text).await;
        }
        for c in text.chars() {
            self.press(&[Key::typing(c)]).await?;
        }
        Ok(())
    }

    pub(super) async fn paste(&self, text: &str) -> Result<(), BrowserError> {
        self.send("Input.insertText", json!({ "text": text })).await.map(drop)
    }
}
