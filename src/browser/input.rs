//! Mouse and keyboard input, in the same form for every back end.

use serde::{Deserialize, Serialize};

/// Each named key with its other spelling, its Windows key code and its WebDriver code.
const NAMED_KEYS: &[(Key, &str, u8, char)] = &[
    (Key::Alt, "option", 18, '\u{E00A}'),
    (Key::Control, "ctrl", 17, '\u{E009}'),
    (Key::Meta, "cmd", 91, '\u{E03D}'),
    (Key::Shift, "", 16, '\u{E008}'),
    (Key::Backspace, "", 8, '\u{E003}'),
    (Key::Tab, "", 9, '\u{E004}'),
    (Key::Enter, "return", 13, '\u{E006}'),
    (Key::Escape, "esc", 27, '\u{E00C}'),
    (Key::PageUp, "", 33, '\u{E00E}'),
    (Key::PageDown, "", 34, '\u{E00F}'),
    (Key::End, "", 35, '\u{E010}'),
    (Key::Home, "", 36, '\u{E011}'),
    (Key::ArrowLeft, "left", 37, '\u{E012}'),
    (Key::ArrowUp, "up", 38, '\u{E013}'),
    (Key::ArrowRight, "right", 39, '\u{E014}'),
    (Key::ArrowDown, "down", 40, '\u{E015}'),
    (Key::Insert, "", 45, '\u{E016}'),
    (Key::Delete, "del", 46, '\u{E017}'),
];

/// What the mouse or keyboard does. Pages cannot tell it from a person's input.
/// `Pointer`, `Wheel`, `Drag` and `Chord` need CDP.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    Move(Point),
    /// One click of the left button.
    Click(Point),
    ClickWith {
        at: Point,
        button: Button,
        times: u8,
    },
    Pointer(Pointer),
    /// Turns the wheel by some pixels.
    Wheel {
        at: Point,
        across: i32,
        down: i32,
    },
    Drag {
        from: Point,
        to: Point,
    },
    Press(Key),
    /// Presses keys in order, then releases them.
    Chord(&'a [Key]),
    /// Enters a text. Chromium inserts it at once, without key events.
    Type(&'a str),
}

/// One change of a mouse that a person moves.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pointer {
    pub change: PointerChange,
    pub at: Point,
    /// The button that is pressed or released, or held during a move.
    pub button: Option<Button>,
    /// Which click of a series this is part of, from 1.
    #[serde(default)]
    pub clicks: u8,
    /// The keys that are held, as the sum of 1 for Alt, 2 for Control, 4 for Meta and 8 for Shift.
    #[serde(default)]
    pub modifiers: u8,
}

/// What a mouse does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PointerChange {
    Move,
    Press,
    Release,
}

/// A mouse button.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    Left,
    Right,
}

/// A place in the viewport, in CSS pixels.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A key of a US keyboard. The variants without a value have the DOM's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// The key that types this character.
    Char(char),
    /// F1 to F12.
    Function(u8),
    Alt,
    Control,
    Meta,
    Shift,
    Backspace,
    Tab,
    Enter,
    Escape,
    PageUp,
    PageDown,
    End,
    Home,
    ArrowLeft,
    ArrowUp,
    ArrowRight,
    ArrowDown,
    Insert,
    Delete,
}

impl Key {
    /// Parses keys that are held together, such as `Control+Shift+k`.
    pub fn parse_chord(typed: &str) -> Option<Vec<Self>> {
        match typed.strip_suffix('+') {
            Some(held) => held.split_terminator('+').chain(["+"]).map(Self::parse).collect(),
            None => typed.split('+').map(Self::parse).collect(),
        }
    }

    fn parse(name: &str) -> Option<Self> {
        let mut chars = name.chars();
        if let (c, None) = (chars.next()?, chars.next()) {
            return Some(Self::Char(c));
        }
        if let Some(Ok(number @ 1..=12)) = name.strip_prefix(['F', 'f']).map(str::parse::<u8>) {
            return Some(Self::Function(number));
        }
        let is = |own: &str| own.eq_ignore_ascii_case(name);
        if is("space") {
            return Some(Self::Char(' '));
        }
        NAMED_KEYS.iter().find(|(key, alias, ..)| is(&key.name()) || is(alias)).map(|row| row.0)
    }

    /// The `key` of its DOM events.
    pub fn name(self) -> String {
        match self {
            Self::Char(c) => c.into(),
            Self::Function(number) => format!("F{number}"),
            named => format!("{named:?}"),
        }
    }

    /// Its Windows key code, or 0, and the character by which WebDriver names it.
    pub(super) fn codes(self) -> (u32, char) {
        match self {
            Self::Char(c) if c == ' ' || c.is_ascii_alphanumeric() => {
                (c.to_ascii_uppercase().into(), c)
            }
            Self::Char(c) => (0, c),
            Self::Function(number) => {
                let number = u32::from(number);
                (111 + number, char::from_u32(0xE030 + number).unwrap_or_default())
            }
            named => {
                let row = NAMED_KEYS.iter().find(|row| row.0 == named);
                row.map(|&(.., windows, webdriver)| (windows.into(), webdriver)).unwrap_or_default()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Key;

    #[test]
    fn chords_are_parsed_by_name_and_alias() {
        let parsed = |typed| Key::parse_chord(typed).unwrap();
        assert_eq!(parsed("ctrl+Shift+k"), [Key::Control, Key::Shift, Key::Char('k')]);
        assert_eq!(parsed("Control++"), [Key::Control, Key::Char('+')]);
        assert_eq!(parsed("f2+space"), [Key::Function(2), Key::Char(' ')]);
        for typed in ["", "F13", "Control+Nothing"] {
            assert_eq!(Key::parse_chord(typed), None, "{typed}");
        }
    }
}
