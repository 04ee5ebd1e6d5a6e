//! The shell lines that replay an answer.

use super::{ActionKind, Answer, HowToParams};
use crate::model::shell_word;
use crate::query::forms::FieldView;
use crate::store::Graph;

/// How many fields of a form with no required one get a flag to fill in.
const OFFERED: usize = 5;

/// Gives each answer its `pwg perform` line. If that line stops before a write, a commented-out
/// copy with permission to write follows it. An empty flag is for the user to fill in.
pub fn add_commands(answers: &mut [Answer], graph: &Graph, params: &HowToParams) {
    let source = if graph.path().is_file() {
        flag("graph", &std::path::absolute(graph.path()).unwrap_or_default().to_string_lossy())
    } else {
        flag("host", &graph.site_key())
    };
    let start = params.start.as_deref().map(crate::model::hide_login);
    let asked = [
        ("goal", &params.goal),
        ("match", &params.pattern),
        ("action", &params.action),
        ("on", &params.on),
        ("start", &start),
    ];
    let asked = asked.into_iter().filter_map(|(name, value)| Some(flag(name, value.as_ref()?)));
    let waypoints = [("via", &params.via), ("avoid", &params.avoid)].into_iter();
    let asked = asked.chain(waypoints.flat_map(|(name, values)| {
        values.iter().map(move |value| flag(name, &crate::model::hide_login(value)))
    }));
    let profile = graph.profile();
    let profile =
        if profile.is_default() { String::new() } else { flag("profile", profile.as_str()) };
    let head = format!("pwg perform{source}{profile}{}", String::from_iter(asked));
    for (index, answer) in answers.iter_mut().enumerate() {
        let mut line = head.clone();
        if index > 0 {
            line += &flag("index", &index.to_string());
        }
        let is_named = answer.names_record || params.on.is_some();
        if !is_named && answer.record_type().is_some_and(|kind| kind.required) {
            line += &flag("on", "");
        }
        let fields = answer.form.as_ref().map_or(&[][..], |form| &form.fields);
        let (files, typed): (Vec<_>, Vec<_>) =
            fields.iter().partition(|field| field.kind == "file");
        let required = typed.iter().any(|field| field.required);
        let offered = typed.iter().filter(|field| field.required == required);
        for field in offered.take(if required { usize::MAX } else { OFFERED }) {
            line += &flag("set", &format!("{}=", handle(field, fields)));
        }
        let permission = match answer.action_kind {
            ActionKind::Upload => Some(" --file=FILE --allow-upload"),
            ActionKind::Form if !files.is_empty() => Some(" --file=FILE --allow-submit"),
            ActionKind::Form | ActionKind::Action => Some(" --allow-submit"),
            ActionKind::Download | ActionKind::Page => None,
        };
        let writing = permission.map(|permission| format!("# {line}{permission}"));
        answer.commands = std::iter::once(line).chain(writing).collect();
    }
}

/// Joined by `=`, a value cannot be read as another flag.
fn flag(name: &str, value: &str) -> String {
    format!(" --{name}={}", shell_word(value))
}

/// A field's name for `--set`: its label, unless that is ambiguous or contains `=`.
fn handle<'f>(field: &'f FieldView, all: &[FieldView]) -> &'f str {
    let shared = all.iter().filter(|other| other.label == field.label).count() > 1;
    match &field.name {
        Some(name) if shared || field.label.contains('=') => name,
        _ => &field.label,
    }
}
