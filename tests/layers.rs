//! The modules of `src/` depend on each other as the table in `docs/architecture.md` says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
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
pub fn sources(path: PathBuf) -> Vec<PathBuf> {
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

/// A file's module path, such as `["crawl", "plan"]`.
type Module = Vec<String>;

/// The paths that a `use` names, with its groups expanded.
fn expand(tree: &str) -> Vec<String> {
    let Some((head, group)) = tree.split_once('{') else { return vec![tree.trim().to_owned()] };
    let mut depth = 0;
    let items = group.trim_end().strip_suffix('}').unwrap().split(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    });
    let items = items.filter(|item| !item.trim().is_empty()).flat_map(expand);
    items.map(|item| format!("{}{item}", head.trim())).collect()
}

/// What a file imports, as paths from the crate's root, each with whether it is only exported again.
fn imports(module: &Module, file: &Path) -> Vec<(Module, bool)> {
    let text = read_to_string(file).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let statement = Regex::new(r"(?m)^\s*(pub\S*(?: \S+\))? )?use ([^;]*);").unwrap();
    let mut found = Vec::new();
    for parts in statement.captures_iter(code) {
        for path in expand(&parts[2]) {
            let mut absolute = module.clone();
            for segment in path.split(" as ").next().unwrap().split("::") {
                match segment {
                    "crate" => absolute.clear(),
                    "super" => drop(absolute.pop()),
                    "self" => {}
                    name => absolute.push(name.to_owned()),
                }
            }
            found.push((absolute, parts.get(1).is_some()));
        }
    }
    found
}

/// The file that defines what a path names, following imports and exports.
fn defining<'a>(files: &'a BTreeMap<Module, Vec<(Module, bool)>>, path: &[String]) -> &'a Module {
    let mut prefixes = (0..=path.len()).rev().filter_map(|end| files.get_key_value(&path[..end]));
    let (module, imported) = prefixes.next().unwrap();
    let name = path.get(module.len());
    let elsewhere = |other: &&Module| other.last() == name && !path.starts_with(other);
    let source = imported.iter().map(|(other, _)| other).find(elsewhere);
    source.map_or(module, |source| defining(files, source))
}

#[test]
fn no_import_cycle_has_more_than_three_files() {
    let mut files = BTreeMap::new();
    for file in sources(repo("src")) {
        let path = file.strip_prefix(repo("src")).unwrap().with_extension("");
        let names = path.iter().map(|name| name.to_str().unwrap().to_owned());
        let module: Module = names.filter(|name| name != "mod" && name != "lib").collect();
        files.insert(module.clone(), imports(&module, &file));
    }
    let mut graph = DiGraphMap::<&Module, ()>::new();
    for (module, imported) in &files {
        for (path, _) in imported.iter().filter(|(_, is_export)| !is_export) {
            graph.add_edge(module, defining(&files, path), ());
        }
    }
    assert!(graph.edge_count() > files.len(), "few imports were found");
    let cycles: Vec<_> = tarjan_scc(&graph).into_iter().filter(|files| files.len() > 3).collect();
    assert!(cycles.is_empty(), "{cycles:?}");
}
