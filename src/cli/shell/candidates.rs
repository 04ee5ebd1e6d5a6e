//! The values that can complete an argument: sites, profiles, sessions, actions, states, refs and files.

use std::sync::{LazyLock, mpsc};
use std::time::Duration;

use clap::{Arg, ValueHint};
use regex::Regex;
use serde_json::json;

use super::current::Current;
use super::line::{Line, is_named, takes_site, value_name};
use crate::lexicon::pattern;
use crate::live::{Client, Looked, Request};
use crate::model::Profile;
use crate::query::{StateQuery, states};
use crate::store::Home;

/// How long Tab waits for a session, which may be busy.
const SESSION_TIMEOUT: Duration = Duration::from_secs(3);

/// The size of outline that is asked for, large enough that few lists are folded.
const OUTLINE_BYTES: usize = 200_000;

/// A control in an outline: its ref, then its role and quoted name.
static CONTROL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:^|[^\\])\[(\d+) ([\w-]+ "(?:[^"\\]|\\.)*")"#));

/// One way to complete a word. Both texts may come from a page.
pub struct Candidate {
    pub value: String,
    /// What it stands for, such as the name of a ref's control. It may be empty.
    pub label: String,
}

impl Candidate {
    pub fn plain(value: impl ToString) -> Self {
        Self { value: value.to_string(), label: String::new() }
    }
}

/// The values for an argument, of which `begun` has been typed. What cannot be read gives none.
/// A session reports each of its notes once, so those that it gives here are added to `notes`.
pub fn for_arg(
    arg: &Arg,
    begun: &str,
    line: &Line<'_>,
    current: &Current,
    notes: &mut Vec<String>,
) -> Vec<Candidate> {
    let home = match line.value("profile").and_then(|name| name.parse().ok()) {
        Some(profile) => current.home.clone().with_profile(profile),
        None => current.home.clone(),
    };
    let host = || {
        let named = line.value("host").map(str::to_owned);
        let only = || home.sites().ok().filter(|sites| sites.len() == 1)?.pop();
        named.or_else(|| current.site.clone().or_else(only).map(|site| site.to_string()))
    };
    let choices = arg.get_possible_values();
    let found = if !choices.is_empty() {
        let shown = choices.iter().filter(|choice| !choice.is_hide_set());
        Some(shown.map(|choice| Candidate::plain(choice.get_name())).collect())
    } else if takes_site(arg) {
        let sites = home.all_sites().unwrap_or_default();
        Some(sites.iter().map(|site| Candidate::plain(&site.key)).collect())
    } else if is_named(arg, "profile") || is_named(arg, "old-profile") {
        let stored = home.all_sites().unwrap_or_default().into_iter().map(|site| site.profile);
        Some(stored.chain([Profile::default()]).map(Candidate::plain).collect())
    } else if is_named(arg, "session") {
        let running = in_time(move || Some(Client::all(&home)));
        running.map(|all| all.into_iter().map(|one| Candidate::plain(one.name)).collect())
    } else if is_named(arg, "action") && line.flag("host").is_some() {
        host().and_then(|host| actions(&home, &host))
    } else if is_named(arg, "state") && line.path != ["states", "search"] {
        host().and_then(|host| named_states(&home, &host))
    } else if takes_ref(arg, line) {
        refs(&home, line.value("session").or(current.session.as_deref()), notes)
    } else if takes_path(arg) {
        files(begun)
    } else {
        None
    };
    found.unwrap_or_default()
}

fn takes_ref(arg: &Arg, line: &Line<'_>) -> bool {
    (matches!(value_name(arg), "REF" | "WHERE") || is_named(arg, "ref"))
        && !(arg.is_positional() && line.names_element_by_flag())
}

fn takes_path(arg: &Arg) -> bool {
    matches!(arg.get_value_hint(), ValueHint::AnyPath | ValueHint::FilePath | ValueHint::DirPath)
        || matches!(value_name(arg), "FILE" | "DIR" | "PATH" | "GRAPH")
}

fn actions(home: &Home, host: &str) -> Option<Vec<Candidate>> {
    let graph = home.open(host).ok()?;
    let all = graph.actions().ok()?.iter();
    Some(
        all.map(|action| Candidate { value: action.id.clone(), label: action.name.clone() })
            .collect(),
    )
}

fn named_states(home: &Home, host: &str) -> Option<Vec<Candidate>> {
    let all = StateQuery::List { tags: Vec::new() };
    let all = states(home, Some(host), &all, Some(usize::MAX)).ok()?.states.into_iter();
    Some(
        all.map(|state| Candidate { value: state.pin.unwrap_or(state.id), label: state.label })
            .collect(),
    )
}

fn refs(home: &Home, session: Option<&str>, notes: &mut Vec<String>) -> Option<Vec<Candidate>> {
    let client = Client::new(home, session).ok()?;
    let look =
        serde_json::from_value(json!({"controls": true, "max_bytes": OUTLINE_BYTES})).ok()?;
    let looked: Looked = in_time(move || client.call(&Request::Look(look)).ok())?;
    notes.extend(looked.notes);
    if !looked.cut.is_empty() {
        notes.push("The page is so long that Tab did not offer all of its controls.".to_owned());
    }
    let controls = CONTROL.captures_iter(&looked.outline);
    Some(
        controls
            .map(|found| Candidate { value: found[1].into(), label: found[2].into() })
            .collect(),
    )
}

/// The answer of a session, unless it takes too long.
fn in_time<T: Send + 'static>(ask: impl FnOnce() -> Option<T> + Send + 'static) -> Option<T> {
    let (sender, answer) = mpsc::channel();
    std::thread::spawn(move || drop(sender.send(ask())));
    answer.recv_timeout(SESSION_TIMEOUT).ok()?
}

/// The entries of the folder that a path has reached. A folder's name ends with a slash.
fn files(begun: &str) -> Option<Vec<Candidate>> {
    let (folder, name) = begun.split_at(begun.rfind('/').map_or(0, |at| at + 1));
    let entries = std::fs::read_dir(if folder.is_empty() { "." } else { folder }).ok()?;
    let candidate = |entry: std::fs::DirEntry| {
        let own = entry.file_name().into_string().ok()?;
        let slash = if entry.path().is_dir() { "/" } else { "" };
        let is_shown = !own.starts_with('.') || name.starts_with('.');
        is_shown.then(|| Candidate::plain(format!("{folder}{own}{slash}")))
    };
    Some(entries.flatten().filter_map(candidate).collect())
}
