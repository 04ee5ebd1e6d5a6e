//! The golden file: an outline as JSON that is short enough to read.
//!
//! A control or a field is one string, a near target is relative, and a state that is very similar
//! to an earlier one lists only how it differs. What many states have is listed once, for all.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::form_details::TAKES;
use super::layout::lay_out;
use super::outline::{
    Actions, ControlOutline, Detail, FieldOutline, FormOutline, GoalRoute, Outline, StateOutline,
};
use crate::actions::steady;
use crate::advice::{advice, advise};

/// The versions of the format for each [`Detail`]. Version 1 is a directly serialised [`Outline`].
const BASIC_FORMAT: u64 = 2;
const FORMAT: u64 = 3;

/// A state is written as `like` another if that saves this many controls and fields.
const MIN_SAVING: usize = 4;

/// The kinds of control that carry out an action of their own name, unless another name is given.
const IMPLY_ACTIONS: [&str; 4] = ["submit", "download", "upload", ACTION];

/// The kind under which a file lists the buttons that carry out an action.
const ACTION: &str = "action";

/// The type of a field that is written with none.
const PLAIN_FIELD: &str = "text";

const LEADS: &str = " → ";
const REQUIRED: &str = "required ";

/// A golden file that cannot be read.
#[derive(Debug, thiserror::Error)]
pub struct GoldenError {
    path: PathBuf,
    cause: String,
}

advise!(GoldenError {
    Self { path, cause } => advice!(
        "cannot read the golden file {}: {cause}", path.display();
        "`pwg audit --update` writes one"
    ),
});

#[derive(Serialize, Deserialize)]
struct File {
    golden: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<String>,
    goals: Vec<GoalRoute>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    rows: BTreeMap<String, BTreeSet<String>>,
    #[serde(rename = "screens")]
    states: Vec<Written>,
}

/// Controls by their kind.
type Controls = BTreeMap<String, Vec<String>>;

#[derive(Serialize, Deserialize)]
struct Written {
    at: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    clicks: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    samples: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    script_errors: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    failed_requests: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    actions: Actions,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    columns: Vec<String>,
    /// An earlier state whose controls this one inherits, and its forms too unless any are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    like: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    without: Controls,
    #[serde(flatten)]
    controls: Controls,
    #[serde(skip_serializing_if = "Option::is_none")]
    forms: Option<Vec<WrittenForm>>,
}

#[derive(Serialize, Deserialize)]
struct WrittenForm {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    title: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    actions: Actions,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    sends: String,
    fields: Vec<String>,
}

impl Outline {
    /// Reads a golden file.
    pub fn read(path: &Path) -> Result<Self, GoldenError> {
        let fault =
            |cause: &dyn fmt::Display| GoldenError { path: path.into(), cause: cause.to_string() };
        let json: Value = crate::text_file::json::read(path).map_err(|cause| fault(&cause))?;
        match json["golden"].as_u64() {
            Some(1) => serde_path_to_error::deserialize(json).map_err(|error| fault(&error)),
            Some(BASIC_FORMAT | FORMAT) => {
                let File { golden, stopped, goals, rows, states: written } =
                    serde_path_to_error::deserialize(json).map_err(|error| fault(&error))?;
                let detail = if golden == FORMAT { Detail::Full } else { Detail::Basic };
                let mut states = Vec::new();
                for one in written {
                    states.push(one.read(&states, detail).map_err(|cause| fault(&cause))?);
                }
                for StateOutline { controls, .. } in &mut states {
                    let acting = controls.iter_mut().filter(|control| control.kind == ACTION);
                    acting.for_each(|control| control.kind = "button".to_owned());
                    controls.sort();
                }
                let repeated = states.extract_if(.., |it| it.at == StateOutline::REPEATED).next();
                let repeated = repeated.unwrap_or_default();
                Ok(Self { goals, states, detail, stopped, repeated, rows })
            }
            Some(other) => {
                Err(fault(&format!("it has format {other}, and this pwg reads up to {FORMAT}")))
            }
            None => Err(fault(&"it is JSON of another kind")),
        }
    }

    /// The text of a golden file.
    pub fn to_golden(&self) -> String {
        let (mut states, mut repeated) = (self.states.clone(), self.repeated.clone());
        states.iter_mut().for_each(|state| state.move_repeated(&self.repeated, &mut repeated));
        for StateOutline { controls, actions, .. } in &mut states {
            let acting = controls
                .iter_mut()
                .filter(|it| it.kind == "button" && actions.contains_key(&it.name));
            acting.for_each(|button| button.kind = ACTION.to_owned());
        }
        let written = states.iter().enumerate();
        let written = written.map(|(at, one)| Written::of(one, &states[..at], self.detail));
        let is_full = self.detail == Detail::Full;
        let repeated = is_full.then(|| Written::of(&repeated, &[], self.detail));
        lay_out(&serde_json::json!(File {
            golden: if is_full { FORMAT } else { BASIC_FORMAT },
            stopped: self.stopped.clone(),
            goals: self.goals.clone(),
            rows: self.rows.clone(),
            states: written.chain(repeated).collect(),
        }))
    }
}

impl Written {
    fn of(state: &StateOutline, earlier: &[StateOutline], detail: Detail) -> Self {
        let own = BTreeSet::from_iter(&state.controls);
        let fields: usize = state.forms.iter().map(|form| form.fields.len()).sum();
        let saving = |other: &StateOutline| {
            let both = other.controls.iter().filter(|control| own.contains(control)).count();
            let saved = both + if other.forms == state.forms { fields } else { 0 };
            match (other.controls.len() - both, detail) {
                (lacking, Detail::Basic) => saved.saturating_sub(lacking),
                (0, Detail::Full) => saved,
                // What a state lacks is hard to review.
                (_, Detail::Full) => 0,
            }
        };
        // Ties go to the earliest, so that a run of similar states all refer to the same one.
        let like = earlier.iter().rev().map(|other| (saving(other), other)).max_by_key(|one| one.0);
        let like = like.filter(|one| one.0 >= MIN_SAVING).map(|one| one.1);
        let given = like.into_iter().flat_map(|like| &like.controls).collect::<BTreeSet<_>>();
        let has_own_forms = state.forms != like.map_or(&[][..], |like| &like.forms);
        Self {
            at: state.at.clone(),
            title: state.title.clone(),
            clicks: state.clicks,
            samples: Some(state.samples).filter(|samples| *samples > 1),
            failure: state.failure.clone(),
            script_errors: state.script_errors.clone(),
            failed_requests: state.failed_requests.clone(),
            actions: unimplied(&state.actions, |button| {
                state
                    .controls
                    .iter()
                    .all(|one| one.name != button || IMPLY_ACTIONS.contains(&&*one.kind))
            }),
            columns: state.columns.clone(),
            like: like.map(|like| like.at.clone()),
            without: write_controls(given.difference(&own).copied(), &state.at),
            controls: write_controls(own.difference(&given).copied(), &state.at),
            forms: has_own_forms.then(|| {
                state.forms.iter().map(|form| WrittenForm::of(form, &state.at, detail)).collect()
            }),
        }
    }

    fn read(self, earlier: &[StateOutline], detail: Detail) -> Result<StateOutline, String> {
        let find = |at: &String| {
            let found = earlier.iter().find(|state| state.at == *at);
            found.cloned().ok_or_else(|| format!("{} is like {at}, which is not above it", self.at))
        };
        let like = self.like.as_ref().map(find).transpose()?.unwrap_or_default();
        let mut controls =
            &BTreeSet::from_iter(like.controls) - &read_controls(&self.without, &self.at);
        controls.extend(read_controls(&self.controls, &self.at));
        let read = |form: WrittenForm| form.read(&self.at, detail);
        let forms = self.forms.map(|forms| forms.into_iter().map(read).collect());
        let mut actions = self.actions;
        for control in controls.iter().filter(|one| IMPLY_ACTIONS.contains(&&*one.kind)) {
            actions.entry(control.name.clone()).or_insert_with(|| control.name.clone());
        }
        let forms: Vec<FormOutline> = forms.unwrap_or(like.forms);
        actions.retain(|button, _| forms.iter().all(|form| !form.actions.contains_key(button)));
        Ok(StateOutline {
            at: self.at,
            title: self.title,
            clicks: self.clicks,
            controls: controls.into_iter().collect(),
            forms,
            samples: self.samples.unwrap_or(usize::from(detail == Detail::Full)),
            failure: self.failure,
            script_errors: self.script_errors,
            failed_requests: self.failed_requests,
            columns: self.columns,
            actions,
            tried: BTreeMap::new(),
        })
    }
}

impl WrittenForm {
    fn of(form: &FormOutline, at: &str, detail: Detail) -> Self {
        let fields = form.fields.iter().map(|FieldOutline { label, kind, required, takes }| {
            let takes = takes.iter().map(|(name, value)| format!("{TAKES}{name}: {value}"));
            let required = if *required { REQUIRED } else { "" };
            let is_plain = detail == Detail::Full
                && required.is_empty()
                && kind == PLAIN_FIELD
                && !label.ends_with(')');
            let kind = if is_plain { String::new() } else { format!(" ({required}{kind})") };
            format!("{label}{kind}{}", String::from_iter(takes))
        });
        Self {
            title: form.title.clone(),
            actions: unimplied(&form.actions, |_| true),
            sends: with_target(&form.sends, |to| shortened(to, at)),
            fields: fields.collect(),
        }
    }

    fn read(self, at: &str, detail: Detail) -> FormOutline {
        let fields = self.fields.iter().map(|text| {
            let most = if detail == Detail::Full { usize::MAX } else { 1 };
            let mut parts = text.splitn(most, TAKES);
            let text = parts.next().unwrap_or_default();
            let named = text.strip_suffix(')').and_then(|text| text.rsplit_once(" ("));
            let (label, kind) = named.unwrap_or((text, PLAIN_FIELD));
            let plain = kind.strip_prefix(REQUIRED);
            let takes = parts.filter_map(|part| part.split_once(": "));
            FieldOutline {
                label: label.into(),
                kind: plain.unwrap_or(kind).into(),
                required: plain.is_some(),
                takes: takes.map(|(name, value)| (name.into(), value.into())).collect(),
            }
        });
        FormOutline {
            fields: fields.collect(),
            sends: with_target(&self.sends, |to| resolved(to, at)),
            title: self.title,
            actions: self.actions,
        }
    }
}

/// The actions that their controls do not imply, such as "Add book" for a button called "Save".
fn unimplied(actions: &Actions, may_imply: impl Fn(&str) -> bool) -> Actions {
    let telling = actions
        .iter()
        .filter(|(button, name)| !(may_imply(button) && name.contains(&steady(button))));
    telling.map(|(button, name)| (button.clone(), name.clone())).collect()
}

/// A form's method and target, with the target spelt anew.
fn with_target(sends: &str, spell: impl Fn(&str) -> String) -> String {
    sends.split_once(' ').map_or(sends.to_owned(), |(method, to)| format!("{method} {}", spell(to)))
}

fn write_controls<'h>(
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

fn read_controls(controls: &Controls, at: &str) -> BTreeSet<ControlOutline> {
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

fn shortened(to: &str, at: &str) -> String {
    let relative = bases(at).find_map(|(short, path)| Some(format!("{short}{}", below(to, path)?)));
    relative.unwrap_or_else(|| to.to_owned())
}

fn resolved(to: &str, at: &str) -> String {
    let whole = bases(at).filter_map(|(short, path)| Some(format!("{path}{}", below(to, short)?)));
    whole.last().unwrap_or_else(|| to.to_owned())
}
