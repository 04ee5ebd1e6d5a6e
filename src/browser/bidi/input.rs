//! Mouse and keyboard input as WebDriver actions.

use serde_json::{Value, json};

use crate::browser::{BrowserError, Button, Input, Key, Point};

/// The parameters of `input.performActions`.
pub(super) fn actions(input: Input<'_>) -> Result<Value, BrowserError> {
    let (device, actions) = match input {
        Input::Move(at) => ("pointer", vec![move_to(at)]),
        Input::Click(at) => ("pointer", clicks(at, Button::Left, 1)),
        Input::ClickWith { at, button, times } => ("pointer", clicks(at, button, times)),
        Input::Press(key) => ("key", stroke(key).into()),
        Input::Type(text) => ("key", text.chars().map(Key::Char).flat_map(stroke).collect()),
        // Only live sessions send these, and they always use CDP.
        Input::Pointer(_) | Input::Wheel { .. } | Input::Drag { .. } | Input::Chord(_) => {
            let (method, cause) = ("this input".into(), "it needs Chromium".into());
            return Err(BrowserError::Refused { method, cause });
        }
    };
    Ok(json!({ "actions": [{ "type": device, "id": device, "actions": actions }] }))
}

fn clicks(at: Point, button: Button, times: u8) -> Vec<Value> {
    let number = match button {
        Button::Left => 0,
        Button::Right => 2,
    };
    let click =
        |_| ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": number }));
    std::iter::once(move_to(at)).chain((0..times).flat_map(click)).collect()
}

fn move_to(Point { x, y }: Point) -> Value {
    json!({ "type": "pointerMove", "x": x.round() as i64, "y": y.round() as i64 })
}

fn stroke(key: Key) -> [Value; 2] {
    ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key.codes().1 }))
}
