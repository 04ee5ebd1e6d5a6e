//! The integration tests, linked as one binary. Each file in this folder is a module.
#![cfg(test)]

mod support;

mod access;
mod audit;
mod backends;
mod cli;
mod crawl;
mod damage;
mod diff;
mod doctor;
mod export;
mod extension;
mod flow;
mod gate;
mod guides;
mod help;
mod help_centre;
mod input;
mod layers;
mod library;
mod limits;
mod live;
mod model;
mod neo4j;
mod profiles;
mod replay;
mod secrets;
mod self_test;
mod shell;
mod site_tools;
mod sparql;
mod stored;
mod surfaces;
mod teach;
mod utcp;
mod widgets;

#[test]
fn no_test_file_is_left_out() {
    let runner = include_str!("main.rs");
    for entry in std::fs::read_dir(support::repo("tests")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if let Some(module) = name.strip_suffix(".rs").filter(|&module| module != "main") {
            assert!(runner.contains(&format!("mod {module};")), "add `mod {module};` to main.rs");
        }
    }
}
