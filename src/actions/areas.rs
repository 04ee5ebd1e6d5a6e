//! Dividing actions into areas, by the folders of their URLs.

use std::collections::{BTreeMap, BTreeSet};

use super::patterns::is_selector;
use crate::lexicon::words;
use crate::model::{Action, UrlPart, UrlTemplate};

/// An area with more actions than this is divided, if its folders are large enough.
const LARGE: usize = 20;

/// The fewest actions of an area that lies within another.
const SMALL: usize = 4;

/// The area of the actions that are in no folder.
const TOP: &str = "home";

pub fn assign(actions: &mut [Action], root: Option<&UrlTemplate>) {
    let mut paths: Vec<_> = actions.iter().map(|action| folders(&action.pattern)).collect();
    let root = root.map(folders).unwrap_or_default();
    let in_all = |length: &usize| paths.iter().all(|path| path.starts_with(&root[..*length]));
    let shared = (0..=root.len()).rfind(in_all).unwrap_or(0);
    paths.iter_mut().for_each(|path| drop(path.drain(..shared)));

    let mut sizes = BTreeMap::<&[String], usize>::new();
    for (path, _) in paths.iter().zip(&*actions).filter(|(_, action)| !action.secondary) {
        (1..=path.len()).for_each(|length| *sizes.entry(&path[..length]).or_default() += 1);
    }
    let size = |folder: &[String]| sizes.get(folder).copied().unwrap_or(0);
    let areas: Vec<&[String]> = paths
        .iter()
        .map(|path| {
            let divides = |length: &usize| {
                *length == 1
                    || (size(&path[..length - 1]) > LARGE && size(&path[..*length]) >= SMALL)
            };
            &path[..(1..=path.len()).take_while(divides).last().unwrap_or(0)]
        })
        .collect();
    let distinct: BTreeSet<_> = areas.iter().copied().collect();
    for (action, area) in actions.iter_mut().zip(&areas) {
        // An area is named by as few of its last folders as no other area ends with.
        let is_unique =
            |name: &&[String]| distinct.iter().all(|other| other == area || !other.ends_with(name));
        let name =
            (0..area.len()).rev().map(|start| &area[start..]).find(is_unique).unwrap_or(area);
        action.area = if name.is_empty() { TOP.to_owned() } else { name.join("/") };
    }
}

/// The fixed parts of a pattern that are words, less the names of files and scripts.
fn folders(pattern: &UrlTemplate) -> Vec<String> {
    let parts = pattern.parts.iter().filter(|part| part.parameter.is_none() || is_selector(part));
    let literals = parts.filter_map(UrlPart::literal);
    let names = literals.filter(|text| !text.contains('.')).map(|text| words(text).join("-"));
    names.filter(|name| name.contains(char::is_alphabetic)).collect()
}
