//! Keys by name, as the events of a US keyboard.

use serde_json::{Value, json};

use crate::live::{Fault, LiveError};

const SHIFT: u8 = 8;

/// A name, its other spelling, its key code and its bit among the modifiers.
const NAMED: &[(&str, &str, u8, u8)] = &[
    ("Alt", "option", 18, 1),
    ("Control", "ctrl", 17, 2),
    ("Meta", "cmd", 91, 4),
    ("Shift", "", 16, SHIFT),
    ("Backspace", "", 8, 0),
    ("Tab", "", 9, 0),
    ("Enter", "return", 13, 0),
    ("Escape", "esc", 27, 0),
    ("PageUp", "", 33, 0),
    ("PageDown", "", 34, 0),
    ("End", "", 35, 0),
    ("Home", "", 36, 0),
    ("ArrowLeft", "left", 37, 0),
    ("ArrowUp", "up", 38, 0),
    ("ArrowRight", "right", 39, 0),
    ("ArrowDown", "down", 40, 0),
    ("Insert", "", 45, 0),
    ("Delete", "del", 46, 0),
];

/// One key.
pub struct Key {
    name: String,
    code: String,
    number: u32,
    /// What it types.
    text: String,
    modifier: u8,
}

impl Key {
    /// The key that types a character.
    pub fn typing(c: char) -> Self {
        let upper = c.to_ascii_uppercase();
        let (code, number) = match upper {
            'A'..='Z' => (format!("Key{upper}"), upper.into()),
            '0'..='9' => (format!("Digit{c}"), c.into()),
            ' ' => ("Space".to_owned(), 32),
            _ => (String::new(), 0),
        };
        Self { name: c.into(), code, number, text: c.into(), modifier: 0 }
    }

    fn named(name: &str) -> Option<Self> {
        let mut chars = name.chars();
        match (chars.next()?, chars.next()) {
            (c, None) => return Some(Self::typing(c)),
            _ if name.eq_ignore_ascii_case("space") => return Some(Self::typing(' ')),
            _ => {}
        }
        let function = name.strip_prefix(['F', 'f']).and_then(|number| number.parse::<u8>().ok());
        let (name, number, modifier) = match function {
            Some(number @ 1..=12) => (format!("F{number}"), 111 + number, 0),
            _ => {
                let is = |own: &str| own.eq_ignore_ascii_case(name);
                let (name, _, number, modifier) =
                    NAMED.iter().find(|key| is(key.0) || is(key.1))?;
                ((*name).to_owned(), *number, *modifier)
            }
        };
        let code = if modifier > 0 { format!("{name}Left") } else { name.clone() };
        let text = if name == "Enter" { "\r" } else { "" }.to_owned();
        Some(Self { name, code, number: number.into(), text, modifier })
    }
}

/// Reads keys that are held together, as `Control+Shift+k`.
pub fn chord(typed: &str) -> Result<Vec<Key>, LiveError> {
    let names = typed.strip_suffix('+').map_or_else(
        || typed.split('+').collect::<Vec<_>>(),
        |held| held.split_terminator('+').chain(["+"]).collect(),
    );
    names.into_iter().map(Key::named).collect::<Option<_>>().ok_or_else(|| {
        Fault::Usage
            .because(format!("\"{typed}\" is not a key"))
            .hint("Give a character or a name such as Enter, Escape, Tab, ArrowDown or F2, and join held keys as in Control+a.")
    })
}

/// The parameters of `Input.dispatchKeyEvent` that press the keys in order and let them go.
pub fn strokes(keys: &[Key]) -> Vec<Value> {
    let event = |at: usize, down: bool| {
        let key = &keys[at];
        let held = keys[..at + usize::from(down)].iter().fold(0, |held, key| held | key.modifier);
        let shifted =
            |text: &str| if held & SHIFT > 0 { text.to_uppercase() } else { text.to_owned() };
        let text = if down && held & !SHIFT == 0 { shifted(&key.text) } else { String::new() };
        let name = if key.name == key.text { shifted(&key.name) } else { key.name.clone() };
        let kind = match (down, text.is_empty()) {
            (false, _) => "keyUp",
            (true, true) => "rawKeyDown",
            (true, false) => "keyDown",
        };
        json!({ "type": kind, "key": name, "code": key.code, "windowsVirtualKeyCode": key.number, "text": text, "modifiers": held })
    };
    let downs = (0..keys.len()).map(|at| event(at, true));
    downs.chain((0..keys.len()).rev().map(|at| event(at, false))).collect()
}
