//! One difference between two outlines, and the list that collects them.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

/// What changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Thing {
    /// A page, dialog, menu or tab.
    State,
    /// A link or button.
    Control,
    /// A form.
    Form,
    /// An input of a form.
    Field,
    /// The way to a state or a goal.
    Route,
}

/// How it changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum How {
    /// It is gone.
    Removed,
    /// It is new.
    Added,
    /// It has another name.
    Renamed,
    /// It is somewhere else.
    Moved,
    /// It has another type, destination or set of steps.
    Changed,
    /// No route is left.
    Broke,
    /// The route takes more clicks.
    Longer,
    /// The route takes fewer clicks.
    Shorter,
}

/// One change, with every place where it was seen.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Difference {
    /// What changed.
    pub thing: Thing,
    /// How it changed.
    pub change: How,
    /// Its name, as it was unless it is new. `#` stands for a number or a time, `*` for any value.
    pub name: String,
    /// What it is, or what it was and has become.
    pub detail: String,
    /// The states that it is on.
    pub at: Vec<String>,
}

impl Difference {
    /// The thing and the change, as in `field renamed`.
    pub fn kind(&self) -> String {
        format!("{:?} {:?}", self.thing, self.change).to_lowercase()
    }

    /// The first place, and how many others there are.
    pub fn place(&self) -> String {
        match self.at.as_slice() {
            [] => String::new(),
            [only] => only.clone(),
            [first, rest @ ..] => format!("{first} and {} more", rest.len()),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind(), self.name)?;
        if !self.detail.is_empty() {
            write!(f, " ({})", self.detail)?;
        }
        if !self.at.is_empty() {
            write!(f, " at {}", self.place())?;
        }
        Ok(())
    }
}

/// An item that only one outline has. It is reported as added or removed, unless it moved.
pub struct Unmatched {
    pub thing: Thing,
    pub name: String,
    pub detail: String,
    pub at: String,
    /// Two items count as one that moved only if their scopes are equal.
    pub scope: String,
}

#[derive(Default)]
pub struct Changes {
    found: BTreeMap<(Thing, How, String, String), Vec<String>>,
    pub gone: Vec<Unmatched>,
    pub new: Vec<Unmatched>,
}

impl Changes {
    pub fn note(&mut self, thing: Thing, how: How, name: &str, detail: String, at: Option<&str>) {
        let places = self.found.entry((thing, how, name.to_owned(), detail)).or_default();
        places.extend(at.map(str::to_owned));
    }

    pub fn finish(mut self) -> Vec<Difference> {
        let (gone, new) = (std::mem::take(&mut self.gone), std::mem::take(&mut self.new));
        let mut sides = Sides::of(&gone, &new);
        for (old, new) in sides.pair(|a, b| {
            (a.thing, &a.name, &a.detail, &a.scope) == (b.thing, &b.name, &b.detail, &b.scope)
        }) {
            self.note(old.thing, How::Moved, &old.name, format!("from {}", old.at), Some(&new.at));
        }
        for (how, side) in [(How::Removed, sides.old), (How::Added, sides.new)] {
            for one in side {
                self.note(one.thing, how, &one.name, one.detail.clone(), Some(&one.at));
            }
        }
        let whole =
            |((thing, change, name, detail), at)| Difference { thing, change, name, detail, at };
        self.found.into_iter().map(whole).collect()
    }
}

/// The items of two lists that have no partner yet.
pub struct Sides<'a, T> {
    pub old: Vec<&'a T>,
    pub new: Vec<&'a T>,
}

impl<'a, T> Sides<'a, T> {
    pub fn of(old: &'a [T], new: &'a [T]) -> Self {
        Self { old: old.iter().collect(), new: new.iter().collect() }
    }

    /// Removes and returns pairs: each old item with the first new item that fits it.
    pub fn pair(&mut self, fits: impl Fn(&T, &T) -> bool) -> Vec<(&'a T, &'a T)> {
        let mut pairs = Vec::new();
        self.old.retain(|&old| {
            let at = self.new.iter().position(|new| fits(old, new));
            pairs.extend(at.map(|at| (old, self.new.remove(at))));
            at.is_none()
        });
        pairs
    }
}

/// The share of two lists' items that both have.
pub fn overlap<T: PartialEq>(a: &[T], b: &[T]) -> f64 {
    let both = a.iter().filter(|item| b.contains(item)).count();
    both as f64 / a.len().max(b.len()).max(1) as f64
}

pub fn became(old: impl fmt::Display, new: impl fmt::Display) -> String {
    format!("{old} → {new}")
}
