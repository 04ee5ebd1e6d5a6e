//! The modules of `src/` depend on each other as the table in `docs/architecture.md` says.

use std::collections::BTreeSet;
use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::repo;

/// The modules in the table's order, row by row and from left to right.
fn listed() -> Vec<String> {
    let page = read_to_string(repo("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Module |"));
    let cells = rows.map_while(|row| row.strip_prefix('|')?.split('|').next());
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(str::to_owned).collect()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap().to_str().unwrap().to_owned()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path())
}

/// The Rust files at or below a path, less those of unit tests.
fn sources(path: PathBuf) -> Vec<PathBuf> {
    if stem(&path) == "tests" {
        Vec::new()
    } else if path.is_dir() {
        entries(&path).flat_map(sources).collect()
    } else {
        Vec::from_iter(path.extension().is_some_and(|end| end == "rs").then_some(path))
    }
}

/// The modules in `src/`, each with its file or folder.
fn modules() -> impl Iterator<Item = (String, PathBuf)> {
    let all = entries(&repo("src")).map(|path| (stem(&path), path));
    all.filter(|(name, _)| !matches!(name.as_str(), "lib" | "main"))
}

/// The names that a file takes from the crate's root, outside its comments and unit tests.
fn used_by(file: &Path) -> BTreeSet<String> {
    let text = read_to_string(file).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    let code = String::from_iter(code.filter(|line| !line.trim_start().starts_with("//")));
    let depth = file.strip_prefix(repo("src")).unwrap().iter().count();
    let depth = depth - usize::from(stem(file) == "mod");
    let path = format!(r"(?:crate::|(?:super::){{{depth}}})(?:([a-z_]\w*)|\{{([^;]*)\}};)");
    let (path, in_group) = (Regex::new(&path).unwrap(), Regex::new(r"::\{[^}]*\}|::\w+").unwrap());
    let names = path.captures_iter(&code).flat_map(|found| {
        let group = in_group.replace_all(found.get(1).or(found.get(2)).unwrap().as_str(), "");
        Vec::from_iter(group.split(',').map(|name| name.trim().to_owned()))
    });
    names.collect()
}

#[test]
fn the_table_lists_every_module_and_no_other() {
    let (mut listed, mut found) = (listed(), Vec::from_iter(modules().map(|(name, _)| name)));
    listed.sort();
    found.sort();
    found.dedup();
    assert_eq!(listed, found);
}

#[test]
fn a_module_uses_only_those_above_it() {
    let listed = listed();
    let (mut above, mut below) = (0, Vec::new());
    for (module, path) in modules() {
        let place = |name: &String| listed.iter().position(|own| own == name);
        for file in sources(path) {
            for used in used_by(&file).iter().filter(|used| place(used).is_some()) {
                above += usize::from(place(used) < place(&module));
                if place(used) > place(&module) {
                    below.push(format!("{} uses {used}", file.display()));
                }
            }
        }
    }
    assert!(above > 0, "no use of a module was found");
    assert_eq!(below, Vec::<String>::new());
}
