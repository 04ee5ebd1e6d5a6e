//! The list that collects differences while two outlines are compared, each at one place.

use std::fmt;

use super::change::{How, Thing};

/// One difference at one place.
#[derive(Clone)]
pub struct Finding {
    pub thing: Thing,
    pub how: How,
    pub name: String,
    pub detail: String,
    /// The state that it is on or about, in the new outline if it is there. Empty for a goal's route.
    pub state: String,
    /// Where a control leads, or the name that a renamed state or form had.
    pub link: String,
    /// The actions that it affects.
    pub actions: Vec<String>,
}

impl Finding {
    pub fn new(thing: Thing, how: How, name: &str, state: &str) -> Self {
        let (name, state) = (name.to_owned(), state.to_owned());
        Self {
            thing,
            how,
            name,
            detail: String::new(),
            state,
            link: String::new(),
            actions: Vec::new(),
        }
    }

    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub fn link(self, link: &str) -> Self {
        Self { link: link.to_owned(), ..self }
    }

    pub fn actions<'a>(self, actions: impl IntoIterator<Item = &'a String>) -> Self {
        Self { actions: actions.into_iter().cloned().collect(), ..self }
    }

    pub fn is(&self, thing: Thing, how: How) -> bool {
        (self.thing, self.how) == (thing, how)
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

    /// The items that are left, as removed and added.
    pub fn rest(self) -> impl Iterator<Item = (How, &'a T)> {
        let removed = self.old.into_iter().map(|one| (How::Removed, one));
        removed.chain(self.new.into_iter().map(|one| (How::Added, one)))
    }
}

/// Joins each removal and addition that are one move, and then those that are one renaming: the
/// only control of its kind that a state has lost, and the only one that it has gained.
pub fn join_moves(findings: Vec<Finding>) -> Vec<Finding> {
    let may_move = |one: &Finding| {
        matches!(one.thing, Thing::Control | Thing::Form | Thing::Field)
            && matches!(one.how, How::Removed | How::Added)
    };
    let (unmatched, mut all): (Vec<_>, Vec<_>) = findings.into_iter().partition(may_move);
    let (gone, new): (Vec<_>, Vec<_>) =
        unmatched.into_iter().partition(|it| it.how == How::Removed);
    let mut sides = Sides::of(&gone, &new);
    let moved = sides.pair(|a, b| {
        (a.thing, &a.name, &a.detail) == (b.thing, &b.name, &b.detail)
            && (a.thing != Thing::Field || a.state == b.state)
    });
    for (old, new) in moved {
        all.push(Finding { how: How::Moved, ..new.clone() }.detail(format!("from {}", old.state)));
    }
    let is_alike =
        |a: &Finding, b: &Finding| (a.thing, &a.state, &a.detail) == (b.thing, &b.state, &b.detail);
    let (gone, new) = (sides.old.clone(), sides.new.clone());
    let is_alone =
        |one: &Finding, all: &[&Finding]| all.iter().filter(|it| is_alike(one, it)).count() == 1;
    let renamed = sides.pair(|a, b| {
        a.thing == Thing::Control && is_alike(a, b) && is_alone(a, &gone) && is_alone(b, &new)
    });
    for (old, new) in renamed {
        all.push(Finding { how: How::Renamed, ..old.clone() }.detail(format!("to {}", new.name)));
    }
    all.extend(sides.rest().map(|(_, one)| one.clone()));
    all
}

/// The share of two lists' items that both have.
pub fn overlap<T: PartialEq>(a: &[T], b: &[T]) -> f64 {
    let both = a.iter().filter(|item| b.contains(item)).count();
    both as f64 / a.len().max(b.len()).max(1) as f64
}

pub fn became(old: impl fmt::Display, new: impl fmt::Display) -> String {
    format!("{old} → {new}")
}
