//! The README, SKILL.md and the pages of `docs`: their commands run, and what they name exists.
//!
//! `GUIDE=flows` runs the commands of only the pages with that in their path.

mod page;
mod run;
mod usage;

use std::path::Path;
use std::sync::Mutex;

use serde::Deserialize;

use self::page::{Page, captures};
use self::run::{Sample, fault};
use self::usage::Usage;
use crate::support::{Sandbox, repo};

/// How many pages are followed at once.
const READERS: usize = 3;

/// An entry of `not_run.json`.
#[derive(Deserialize)]
struct Excuse {
    reason: String,
    commands: Vec<String>,
}

fn excused() -> Vec<String> {
    let list = std::fs::read(repo("tests/guides/not_run.json")).unwrap();
    let excuses: Vec<Excuse> = serde_json::from_slice(&list).unwrap();
    assert!(excuses.iter().all(|excuse| !excuse.reason.is_empty()));
    excuses.into_iter().flat_map(|excuse| excuse.commands).collect()
}

#[track_caller]
fn assert_none(problems: &[String]) {
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}

#[test]
fn every_command_does_what_its_page_says() {
    let (sample, excused) = (Sample::start(), excused());
    let only = std::env::var("GUIDE").unwrap_or_default();
    let mut pages = Page::all();
    pages.retain(|page| page.path.contains(&only));
    assert!(!pages.is_empty(), "no page has {only:?} in its path");
    let (waiting, problems) = (Mutex::new(pages.iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().unwrap().next();
    let read = || {
        while let Some(page) = next() {
            let commands = page.commands.iter().filter(|command| !excused.contains(&command.text));
            let found = sample.follow(page, &Vec::from_iter(commands));
            problems.lock().unwrap().extend(found);
        }
    };
    std::thread::scope(|scope| (0..READERS).for_each(|_| drop(scope.spawn(read))));
    assert_none(&problems.into_inner().unwrap());
}

#[test]
fn each_command_that_is_not_run_is_in_a_guide_and_parses() {
    let (pages, sandbox) = (Page::all(), Sandbox::new());
    for text in excused() {
        let mut commands = pages.iter().flat_map(|page| &page.commands);
        assert!(commands.any(|command| command.text == text), "no guide has `{text}` any more");
        sandbox.finish(sandbox.program("bash").args(["-n", "-c", &text])).success();
    }
}

#[test]
fn the_commands_flags_and_targets_that_are_named_exist() {
    let (usage, mut problems) = (Usage::read(), Vec::new());
    for page in Page::all() {
        let commands = page.commands.iter().map(|command| command.text.clone());
        for text in commands.chain(page.inline_code()) {
            let fault = usage.fault(&text);
            problems.extend(fault.map(|fault| format!("{}: `{text}`: {fault}", page.path)));
        }
    }
    assert_none(&problems);
    for wrong in ["pwg fly", "pwg flow fly", "A=b pwg crawl --fly", "--fly N", "make fly"] {
        assert!(usage.fault(wrong).is_some_and(|fault| fault.contains("fly")), "{wrong}");
    }
}

#[test]
fn links_and_anchors_resolve_and_the_readme_lists_every_guide() {
    let (pages, mut problems) = (Page::all(), Vec::new());
    let listed = Page::read(Path::new("README.md")).links();
    for page in &pages {
        for link in page.links().iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let here = repo(&page.path);
            let file = if file.is_empty() { here } else { here.with_file_name(file) };
            let has_anchor = || Page::read(&file).anchors().iter().any(|known| known == anchor);
            if !file.exists() || !(anchor.is_empty() || has_anchor()) {
                problems.push(format!("{}: {link} leads nowhere", page.path));
            }
        }
        if page.path.starts_with("docs/") && !listed.contains(&page.path) {
            problems.push(format!("README.md does not link to {}", page.path));
        }
    }
    assert_none(&problems);
}

#[test]
fn no_example_is_out_of_the_tests_reach() {
    let (excused, mut problems) = (excused(), Vec::new());
    for page in Page::all() {
        for line in captures(r"(?m)(?:\n\n {4}|^ +```|^~~~)(.*)", &page.prose) {
            problems.push(format!("{}: fence this block at the margin: {line}", page.path));
        }
        for (name, _) in &page.files {
            let mut run = page.commands.iter().filter(|command| !excused.contains(&command.text));
            if !run.any(|command| command.text.contains(name)) {
                problems.push(format!("{}: no command that is run uses {name}", page.path));
            }
        }
    }
    assert_none(&problems);
}

#[test]
fn a_wrong_code_a_missing_line_a_miss_and_a_warning_are_faults() {
    let text = "```console\n$ pwg a 'b\nc'  # exits with 2\nOne … three\n…\nFour\n```";
    let page = Page::parse("a.md", text);
    let [command] = page.commands.as_slice() else { panic!("not one command") };
    assert_eq!(command.text, "pwg a 'b\nc'");
    let good = "One two three\nand\nFour\n";
    assert_eq!(fault(command, 2, good), None);
    assert!(fault(command, 0, good).is_some());
    assert!(fault(command, 2, "Four\nOne two three\n").is_some());
    for trouble in ["warning: no such term", "  \"status\": \"no_match\","] {
        assert!(fault(command, 2, &format!("{good}{trouble}")).is_some(), "{trouble}");
    }
}
