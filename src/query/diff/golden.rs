//! The golden file: an outline as JSON that is short enough to read.
//!
//! A control or a field is one string, a near target is relative, and a state that is very similar
//! to an earlier one lists only how it differs. Nothing is lost by that.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::layout::lay_out;
use super::outline::{ControlOutline, FieldOutline, FormOutline, GoalRoute, Outline, StateOutline};
use crate::advice::{advice, advise};

/// The version of the format. Version 1 is a directly serialised [`Outline`].
const FORMAT: u64 = 2;

/// A state is written as `like` another if that saves this many controls and fields.
const MIN_SAVING: usize = 4;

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

#[derive(Deserialize)]
struct File {
    goals: Vec<GoalRoute>,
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
    clicks: Option<usize>,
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
            Some(FORMAT) => {
                let File { goals, states: written } =
                    serde_path_to_error::deserialize(json).map_err(|error| fault(&error))?;
                let mut states = Vec::new();
                for one in written {
                    states.push(one.read(&states).map_err(|cause| fault(&cause))?);
                }
                Ok(Self { goals, states })
            }
            Some(other) => {
                Err(fault(&format!("it has format {other}, and this pwg reads up to {FORMAT}")))
            }
            None => Err(fault(&"it is JSON of another kind")),
        }
    }

    /// The text of a golden file.
    pub fn to_golden(&self) -> String {
        let states = self.states.iter().enumerate();
        let states: Vec<_> = states.map(|(at, one)| Written::of(one, &self.states[..at])).collect();
        lay_out(&serde_json::json!({"golden": FORMAT, "goals": self.goals, "screens": states}))
    }
}

impl Written {
    fn of(state: &StateOutline, earlier: &[StateOutline]) -> Self {
        let own = BTreeSet::from_iter(&state.controls);
        let fields: usize = state.forms.iter().map(|form| form.fields.len()).sum();
        let saving = |other: &StateOutline| {
            let both = other.controls.iter().filter(|control| own.contains(control)).count();
            let saved = both + if other.forms == state.forms { fields } else { 0 };
            saved.saturating_sub(other.controls.len() - both)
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
            like: like.map(|like| like.at.clone()),
            without: write_controls(given.difference(&own).copied(), &state.at),
            controls: write_controls(own.difference(&given).copied(), &state.at),
            forms: has_own_forms.then(|| state.forms.iter().map(WrittenForm::of).collect()),
        }
    }

    fn read(self, earlier: &[StateOutline]) -> Result<StateOutline, String> {
        let find = |at: &String| {
            let found = earlier.iter().find(|state| state.at == *at);
            found.cloned().ok_or_else(|| format!("{} is like {at}, which is not above it", self.at))
        };
        let like = self.like.as_ref().map(find).transpose()?.unwrap_or_default();
        let mut controls =
            &BTreeSet::from_iter(like.controls) - &read_controls(&self.without, &self.at);
        controls.extend(read_controls(&self.controls, &self.at));
        let forms = self.forms.map(|forms| forms.into_iter().map(WrittenForm::read).collect());
        Ok(StateOutline {
            at: self.at,
            title: self.title,
            clicks: self.clicks,
            controls: controls.into_iter().collect(),
            forms: forms.unwrap_or(like.forms),
        })
    }
}

impl WrittenForm {
    fn of(form: &FormOutline) -> Self {
        let fields = form.fields.iter().map(|FieldOutline { label, kind, required }| {
            format!("{label} ({}{kind})", if *required { REQUIRED } else { "" })
        });
        Self { title: form.title.clone(), fields: fields.collect() }
    }

    fn read(self) -> FormOutline {
        let fields = self.fields.iter().map(|text| {
            let parts = text.strip_suffix(')').and_then(|text| text.rsplit_once(" ("));
            let (label, kind) = parts.unwrap_or((text, ""));
            let plain = kind.strip_prefix(REQUIRED);
            FieldOutline {
                label: label.into(),
                kind: plain.unwrap_or(kind).into(),
                required: plain.is_some(),
            }
        });
        FormOutline { fields: fields.collect(), title: self.title }
    }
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
