//! Mouse and keyboard input as WebDriver actions.

use std::iter::{once, repeat_n};

use serde_json::{Value, json};

use crate::browser::{Button, Input, Key, Point};

/// The parameters of `input.performActions`.
pub(super) fn actions(input: Input<'_>) -> Value {
    let (device, actions) = match input {
        Input::Move(at) => ("pointer", vec![move_to(at)]),
        Input::Click(at) => {
            return actions(Input::ClickWith { at, button: Button::Left, times: 1 });
        }
        Input::ClickWith { at, button, times } => {
            let clicks = repeat_n(down_and_up(button), times.into()).flatten();
            ("pointer", once(move_to(at)).chain(clicks).collect())
        }
        Input::Wheel { at, across, down } => {
            let (x, y) = (at.x.round() as i64, at.y.round() as i64);
            (
                "wheel",
                vec![json!({ "type": "scroll", "x": x, "y": y, "deltaX": across, "deltaY": down })],
            )
        }
        Input::Drag { from, to } => {
            let ([down, up], moves) = (down_and_up(Button::Left), from.drag_path(to).map(move_to));
            ("pointer", [move_to(from), down].into_iter().chain(moves).chain([up]).collect())
        }
        Input::Press(key) => ("key", strokes(&[key])),
        Input::Chord(keys) => ("key", strokes(keys)),
        Input::Type(text) => ("key", text.chars().flat_map(|c| strokes(&[Key::Char(c)])).collect()),
    };
    json!({ "actions": [{ "type": device, "id": device, "actions": actions }] })
}

fn move_to(Point { x, y }: Point) -> Value {
    json!({ "type": "pointerMove", "x": x.round() as i64, "y": y.round() as i64 })
}

fn down_and_up(button: Button) -> [Value; 2] {
    let number = match button {
        Button::Left => 0,
        Button::Right => 2,
    };
    ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": number }))
}

fn strokes(keys: &[Key]) -> Vec<Value> {
    let event = |kind: &str, key: &Key| json!({ "type": kind, "value": key.codes().1 });
    let downs = keys.iter().map(|key| event("keyDown", key));
    downs.chain(keys.iter().rev().map(|key| event("keyUp", key))).collect()
}
