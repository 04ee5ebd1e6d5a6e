//! Mouse and keyboard input as CDP commands.

use serde_json::{Value, json};

use super::Devtools;
use crate::browser::{BrowserError, Button, Input, Key, Point, Pointer, PointerChange};

const SHIFT: u8 = 8;

/// In how many moves a drag crosses the page. Scripts need the first few to tell it from a click.
const DRAG_MOVES: u8 = 8;

type Command = (&'static str, Value);

pub(super) async fn send(cdp: &Devtools, input: Input<'_>) -> Result<(), BrowserError> {
    let commands = match input {
        Input::Move(at) => vec![mouse("mouseMoved", at, None, 0)],
        Input::Click(at) => clicks(at, Button::Left, 1),
        Input::ClickWith { at, button, times } => clicks(at, button, times),
        Input::Pointer(Pointer { change, at, button, clicks, modifiers }) => {
            let kind = match change {
                PointerChange::Move => "mouseMoved",
                PointerChange::Press => "mousePressed",
                PointerChange::Release => "mouseReleased",
            };
            let (method, mut event) = mouse(kind, at, button, clicks);
            event["modifiers"] = modifiers.into();
            vec![(method, event)]
        }
        Input::Wheel { at: Point { x, y }, across, down } => {
            let turn =
                json!({ "type": "mouseWheel", "x": x, "y": y, "deltaX": across, "deltaY": down });
            vec![("Input.dispatchMouseEvent", turn)]
        }
        Input::Drag { from, to } => return drag(cdp, from, to).await,
        Input::Press(key) => strokes(&[key]),
        Input::Chord(keys) => strokes(keys),
        Input::Type(text) => vec![("Input.insertText", json!({ "text": text }))],
    };
    cdp.call_all(commands).await
}

fn mouse(kind: &str, Point { x, y }: Point, button: Option<Button>, clicks: u8) -> Command {
    let (name, bit) = match button {
        None => ("none", 0),
        Some(Button::Left) => ("left", 1),
        Some(Button::Right) => ("right", 2),
    };
    let held = if kind == "mouseReleased" { 0 } else { bit };
    let event = json!({ "type": kind, "x": x, "y": y, "button": name, "buttons": held, "clickCount": clicks });
    ("Input.dispatchMouseEvent", event)
}

fn clicks(at: Point, button: Button, times: u8) -> Vec<Command> {
    let click =
        |count| ["mousePressed", "mouseReleased"].map(|kind| mouse(kind, at, Some(button), count));
    std::iter::once(mouse("mouseMoved", at, None, 0)).chain((1..=times).flat_map(click)).collect()
}

/// Drags with the pointer, and also by HTML's drag and drop if the page begins that.
async fn drag(cdp: &Devtools, from: Point, to: Point) -> Result<(), BrowserError> {
    let (mut events, left) = (cdp.events(), Some(Button::Left));
    cdp.call("Input.setInterceptDrags", json!({ "enabled": true })).await?;
    cdp.call_all([mouse("mouseMoved", from, None, 0), mouse("mousePressed", from, left, 1)])
        .await?;
    for done in 1..=DRAG_MOVES {
        let part = f64::from(done) / f64::from(DRAG_MOVES);
        let at = Point { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
        cdp.call_all([mouse("mouseMoved", at, left, 0)]).await?;
    }
    let events = events.so_far();
    cdp.call("Input.setInterceptDrags", json!({ "enabled": false })).await?;
    if let Some(dragged) = events.iter().find_map(|event| event.cdp("Input.dragIntercepted")) {
        for kind in ["dragEnter", "dragOver", "drop"] {
            let event = json!({ "type": kind, "x": to.x, "y": to.y, "data": dragged["data"] });
            cdp.call("Input.dispatchDragEvent", event).await?;
        }
    }
    cdp.call_all([mouse("mouseReleased", to, left, 1)]).await
}

/// The commands that press keys in order, then release them.
fn strokes(keys: &[Key]) -> Vec<Command> {
    let event = |at: usize, down: bool| {
        let key = keys[at];
        let held = keys[..at + usize::from(down)].iter().fold(0, |held, key| held | modifier(*key));
        let name = match key {
            Key::Char(c) if held & SHIFT > 0 => c.to_uppercase().to_string(),
            _ => key.name(),
        };
        let text = match key {
            _ if !down || held & !SHIFT > 0 => "",
            Key::Char(_) => name.as_str(),
            Key::Enter => "\r",
            _ => "",
        };
        let kind = match (down, text.is_empty()) {
            (false, _) => "keyUp",
            (true, true) => "rawKeyDown",
            (true, false) => "keyDown",
        };
        let event = json!({
            "type": kind, "key": name, "code": code(key), "windowsVirtualKeyCode": key.codes().0,
            "text": text, "modifiers": held,
        });
        ("Input.dispatchKeyEvent", event)
    };
    let downs = (0..keys.len()).map(|at| event(at, true));
    downs.chain((0..keys.len()).rev().map(|at| event(at, false))).collect()
}

/// A key's bit among CDP's modifiers, or 0.
fn modifier(key: Key) -> u8 {
    match key {
        Key::Alt => 1,
        Key::Control => 2,
        Key::Meta => 4,
        Key::Shift => SHIFT,
        _ => 0,
    }
}

/// The `code` of a key's DOM events.
fn code(key: Key) -> String {
    match key {
        Key::Char(c) if c.is_ascii_alphabetic() => format!("Key{}", c.to_ascii_uppercase()),
        Key::Char(c) if c.is_ascii_digit() => format!("Digit{c}"),
        Key::Char(' ') => "Space".to_owned(),
        Key::Char(_) => String::new(),
        _ if modifier(key) > 0 => key.name() + "Left",
        _ => key.name(),
    }
}
