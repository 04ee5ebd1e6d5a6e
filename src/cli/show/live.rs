//! What a live session answers, as lines.

use serde_json::Value;

use super::{Reading, Shown};
use crate::live::timeline::TimelineReport;
use crate::live::{Arrived, Changed, Inspected, Looked, Pictured, Running};
use crate::query::{ListedState, States};
use crate::record::StateRef;
use crate::tools::Exit;

pub fn sessions(all: &[Running], verb: &str) -> Shown {
    let lines = |one: &Running| {
        let guard = if one.allow_writes { "may write" } else { "guarded" };
        let eval = if one.allow_eval { ", runs scripts" } else { "" };
        let Running { name, mode, browser, process, url, tabs, new_states, .. } = one;
        let shows = format!("  {url}  (tabs: {tabs}, new states: {new_states})");
        let head = format!("{verb} {name}: {mode} {browser}, {guard}{eval}, process {process}");
        [head].into_iter().chain(url.starts_with("http").then_some(shows))
    };
    Ok(match all {
        [] => Reading::answer(vec!["No session is running.".to_owned()]),
        all => Reading::answer(all.iter().flat_map(lines).collect()),
    })
}

pub fn timeline(report: &TimelineReport) -> Shown {
    let mut lines = report.steps.clone();
    if lines.is_empty() {
        lines.push("The timeline has no steps.".to_owned());
    }
    lines.extend(marked("cut: ", &report.cut).chain(marked("note: ", &report.notes)));
    Ok(Reading::answer(lines))
}

pub fn replayed(report: &TimelineReport) -> Shown {
    let mut lines: Vec<_> =
        marked("ok ", &report.steps).chain(marked("sent: ", &report.sent)).collect();
    lines.extend(report.downloads.iter().map(|file| format!("saved: {file}")));
    lines.extend(marked("cut: ", &report.cut).chain(marked("note: ", &report.notes)));
    let (Some(step), Some(reason)) = (report.at_step, &report.reason) else {
        lines.push("Every step went as recorded.".to_owned());
        return Ok(Reading::answer(lines));
    };
    let verb = if report.status == "diverged" { "Diverged" } else { "Stopped" };
    lines.push(format!("{verb} at step {step}, {reason}."));
    Ok(Reading { exit: Exit::Failed, ..Reading::answer(lines) })
}

pub fn exported(report: &TimelineReport) -> Shown {
    let saved = marked("Saved ", report.path.as_slice());
    let lines = saved.chain(marked("cut: ", &report.cut)).chain(marked("note: ", &report.notes));
    Ok(Reading::answer(lines.collect()).warning_of(&report.omitted))
}

fn place(title: &str, url: &str, state: Option<&StateRef>) -> Vec<String> {
    let state = state.map(|StateRef { id, label, new }| {
        format!("{}state {id} {label:?}", if *new { "new " } else { "" })
    });
    [format!("{title} <{url}>").trim_start().to_owned()].into_iter().chain(state).collect()
}

fn marked<'a>(mark: &'a str, lines: &'a [String]) -> impl Iterator<Item = String> {
    lines.iter().map(move |line| format!("{mark}{line}"))
}

pub fn looked(page: &Looked) -> Shown {
    let mut lines = place(&page.title, &page.url, page.state.as_ref());
    if !page.key_values.is_empty() {
        lines.push(format!("key values: {}", Value::Object(page.key_values.clone())));
    }
    lines.extend(marked("note: ", &page.notes).chain(page.outline.lines().map(str::to_owned)));
    lines.extend(marked("cut: ", &page.cut));
    Ok(Reading::answer(lines))
}

pub fn changed(change: &Changed) -> Shown {
    if let Some(value) = &change.value {
        return Ok(Reading::answer(vec![value.to_string()]).warning_of(&change.notes));
    }
    let mut lines = place(&change.title, &change.url, change.state.as_ref());
    let Changed { appeared, went, requests, blocked, errors, tabs, notes, .. } = change;
    let saved: Vec<_> = change.downloads.iter().map(ToString::to_string).collect();
    let lists = [
        ("- ", went),
        ("+ ", appeared),
        ("request: ", requests),
        ("blocked: ", blocked),
        ("saved: ", &saved),
        ("error: ", errors),
        ("tab ", tabs),
        ("note: ", notes),
    ];
    if !change.navigated && lists.iter().all(|(_, list)| list.is_empty()) {
        lines.push("Nothing changed on the page.".to_owned());
    }
    lines.extend(lists.into_iter().flat_map(|(mark, list)| marked(mark, list)));
    Ok(Reading::answer(lines))
}

pub fn inspected(found: &Inspected) -> Shown {
    let mut lines = Vec::new();
    for (name, fact) in found.facts.iter().filter(|(_, fact)| !fact.is_null()) {
        match fact {
            Value::Object(parts) => {
                lines.push(format!("{name}:"));
                lines.extend(parts.iter().map(|(name, part)| format!("  {name}: {}", plain(part))));
            }
            Value::Array(parts) if parts.iter().all(Value::is_object) => {
                let entry = |part| with_blocks(format!("{name}: {}", item(part)), part);
                lines.extend(parts.iter().flat_map(entry));
            }
            Value::String(text) if text.contains('\n') => {
                lines.push(format!("{name}:"));
                lines.extend(text.lines().map(|line| format!("  {line}")));
            }
            fact => lines.push(format!("{name}: {}", plain(fact))),
        }
    }
    lines.extend(
        found
            .items
            .iter()
            .flat_map(|one| with_blocks(item(one), one))
            .chain(marked("cut: ", &found.cut))
            .chain(marked("note: ", &found.notes)),
    );
    Ok(Reading::answer(lines))
}

/// The parts of an item that are lines of their own.
const BLOCKS: [&str; 2] = ["stack", "code"];

/// An item's line, and below it the lines of its stack or code.
fn with_blocks(line: String, item: &Value) -> Vec<String> {
    let below = BLOCKS.iter().filter_map(|name| item[*name].as_array()).flatten();
    [line].into_iter().chain(below.map(|row| format!("    {}", plain(row)))).collect()
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(parts) if parts.iter().all(Value::is_string) => {
            parts.iter().map(plain).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}

/// One line of a list: its values in order, named where they would not speak for themselves.
fn item(value: &Value) -> String {
    let Value::Object(parts) = value else { return plain(value) };
    let part = |(name, part): (&String, &Value)| match (name.as_str(), part) {
        (_, Value::Null | Value::Bool(false)) | ("level", Value::Number(_)) => None,
        (_, Value::Array(all)) if all.is_empty() => None,
        (_, Value::Bool(true)) => Some(name.clone()),
        ("tab", _) => Some(format!("tab {part}")),
        ("ref", _) => Some(format!("[{part}]")),
        ("box", _) => Some(format!("at {},{} {}x{}", part[0], part[1], part[2], part[3])),
        ("ms_before", _) => Some(format!("{part} ms before")),
        ("started_at", _) => Some(format!("started at {}", plain(part))),
        ("evidence", _) => Some(format!("({})", plain(part))),
        ("x" | "y" | "width" | "height" | "near" | "confidence" | "request", _) => {
            Some(format!("{name} {}", plain(part)))
        }
        ("bytes" | "ms" | "lines" | "times" | "texts", _) => Some(format!("{part} {name}")),
        ("line", _) if parts.contains_key("file") => Some(format!("line {part}")),
        ("column", _) => Some(format!("col {part}")),
        ("first_line", _) => Some(format!("from line {part}")),
        ("not_read", _) => Some(format!("not read: {}", plain(part))),
        ("on", _) => Some(format!("on {}", plain(part))),
        ("original", _) => Some(format!("from {}", plain(part))),
        (name, Value::Array(_)) if BLOCKS.contains(&name) => None,
        ("context", _) => Some(format!("in {}", plain(part))),
        ("fit" | "inputs" | "props" | "state" | "media" | "params" | "routes", _) => {
            Some(format!("{name}: {}", plain(part)))
        }
        _ => Some(plain(part)),
    };
    let indent = value["level"].as_u64().unwrap_or(0).min(40) as usize;
    " ".repeat(indent) + &parts.iter().filter_map(part).collect::<Vec<_>>().join("  ")
}

pub fn pictured(picture: &Pictured) -> Shown {
    let saved = format!(
        "Saved {} ({}x{})",
        picture.path.as_deref().unwrap_or_default(),
        picture.width,
        picture.height
    );
    let rest = picture.marks.iter().cloned().chain(marked("note: ", &picture.notes));
    Ok(Reading::answer([saved].into_iter().chain(rest).collect()))
}

pub fn arrived(walk: &Arrived) -> Shown {
    let mut lines: Vec<_> =
        (1..).zip(&walk.steps).map(|(number, step)| format!("{number:>3}. {step}")).collect();
    let goal = format!("{} {:?}", walk.goal.id, walk.goal.label);
    lines.push(match (&walk.reason, walk.exact) {
        (Some(reason), _) => format!(
            "{} short of {goal}. {reason}",
            if walk.dry_run { "It would stop" } else { "Stopped" }
        ),
        (None, true) => format!("Arrived exactly at {goal}."),
        (None, false) if walk.dry_run => format!("That would lead to {goal}."),
        (None, false) => format!("Arrived at a page like {goal}, but not at its address."),
    });
    if !walk.dry_run {
        let state = if walk.exact { None } else { walk.state.as_ref() };
        lines.extend(place("", &walk.url, state));
    }
    lines.extend(marked("note: ", &walk.notes));
    Ok(Reading {
        exit: if walk.reason.is_some() { Exit::Failed } else { Exit::Success },
        ..Reading::answer(lines)
    })
}

/// With `as_tree`, each state is indented by its depth.
pub fn states(found: &States, as_tree: bool) -> Shown {
    let mut lines = Vec::new();
    for ListedState { id, label, url, tags, pin, depth, route, fields, exits, .. } in &found.states
    {
        let indent = "  ".repeat(if as_tree { depth.unwrap_or(0) } else { 0 });
        let path = url.split_once(&found.host).map_or(url.as_str(), |(_, path)| path);
        let pin = pin.as_ref().map(|name| format!(" @{name}")).unwrap_or_default();
        let unrouted = if depth.is_none() { ", no route" } else { "" };
        lines.push(format!("{id}  {indent}{label}{pin}  {path}  ({}{unrouted})", tags.join(", ")));
        lines.extend(
            marked("  route: ", route)
                .chain(marked("  field: ", fields))
                .chain(marked("  exit: ", exits)),
        );
    }
    let left = found.total - found.states.len();
    lines.extend((left > 0).then(|| format!("… {left} more; raise --limit to see them.")));
    let reading = if found.total == 0 {
        Reading::no_answer(vec!["No state fits.".to_owned()])
    } else {
        Reading::answer(lines)
    };
    Ok(reading.warning_of(&found.warnings))
}
