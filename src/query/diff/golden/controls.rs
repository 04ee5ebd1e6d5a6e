//! How a golden file spells controls, their targets and their actions.

use std::collections::{BTreeMap, BTreeSet};

use crate::actions::steady;
use crate::query::diff::outline::{Actions, ControlOutline};

const LEADS: &str = " → ";

/// Controls by their kind.
pub type Controls = BTreeMap<String, Vec<String>>;

/// The actions that their controls do not imply, such as "Add book" for a button called "Save".
pub fn without_implied(actions: &Actions, may_imply: impl Fn(&str) -> bool) -> Actions {
    let telling = actions
        .iter()
        .filter(|(button, name)| !(may_imply(button) && name.contains(&steady(button))));
    telling.map(|(button, name)| (button.clone(), name.clone())).collect()
}

pub fn write_controls<'h>(
    control_outlines: impl Iterator<Item = &'h ControlOutline>,
    at: &str,
) -> Controls {
    let mut controls = Controls::new();
    for ControlOutline { kind, name, to } in control_outlines {
        // The last arrow separates the name from the target, so a name that has an arrow always
        // gets a second.
        let is_plain = to.is_empty() && !name.contains(LEADS);
        let text =
            if is_plain { name.clone() } else { format!("{name}{LEADS}{}", shortened(to, at)) };
        controls.entry(kind.clone()).or_default().push(text);
    }
    controls
}

pub fn read_controls(controls: &Controls, at: &str) -> BTreeSet<ControlOutline> {
    let all = controls.iter().flat_map(|(kind, texts)| texts.iter().map(move |text| (kind, text)));
    let handle = |(kind, text): (&String, &String)| {
        let (name, to) = text.rsplit_once(LEADS).unwrap_or((text, ""));
        ControlOutline { kind: kind.clone(), name: name.into(), to: resolved(to, at) }
    };
    all.map(handle).collect()
}

/// The path of a state's page and its two parent paths, each with its relative form, such as `..`.
fn bases(at: &str) -> impl Iterator<Item = (&'static str, &str)> {
    let path = at.split([' ', '?']).next();
    let paths = std::iter::successors(path, |path| Some(path.rsplit_once('/')?.0));
    [".", "..", "../.."].into_iter().zip(paths).filter(|(short, path)| short.len() < path.len())
}

/// The rest of the target `to` after the prefix `path`, if it has that prefix.
fn below<'t>(to: &'t str, path: &str) -> Option<&'t str> {
    to.strip_prefix(path).filter(|rest| rest.is_empty() || rest.starts_with(['/', '?']))
}

pub fn shortened(to: &str, at: &str) -> String {
    let relative = bases(at).find_map(|(short, path)| Some(format!("{short}{}", below(to, path)?)));
    relative.unwrap_or_else(|| to.to_owned())
}

pub fn resolved(to: &str, at: &str) -> String {
    let whole = bases(at).filter_map(|(short, path)| Some(format!("{path}{}", below(to, short)?)));
    whole.last().unwrap_or_else(|| to.to_owned())
}
