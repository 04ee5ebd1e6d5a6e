//! The golden file: an outline as JSON that is short enough to read.
//!
//! A control or a field is one string, a near target is relative, and a state that is very similar
//! to an earlier one lists only how it differs. What many states have is listed once, with where.

mod controls;
mod forms;
mod layout;
mod shared;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::controls::{Controls, read_controls, without_implied, write_controls};
use self::forms::WrittenForm;
use self::layout::lay_out;
use self::shared::{Shared, hand_out, take_shared};
use super::outline::{Actions, Detail, FormOutline, GoalRoute, Outline, StateOutline};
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shared: Vec<Shared>,
}

#[derive(Serialize, Deserialize)]
struct Written {
    at: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    clicks: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    samples: Option<usize>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    failures: BTreeSet<String>,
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

impl Outline {
    /// Reads a golden file.
    pub fn read(path: &Path) -> Result<Self, GoldenError> {
        let fault =
            |cause: &dyn fmt::Display| GoldenError { path: path.into(), cause: cause.to_string() };
        let json: Value = crate::text_file::json::read(path).map_err(|cause| fault(&cause))?;
        let mut outline: Self = match json["golden"].as_u64() {
            Some(1) => serde_path_to_error::deserialize(json).map_err(|error| fault(&error))?,
            Some(BASIC_FORMAT | FORMAT) => {
                let file: File =
                    serde_path_to_error::deserialize(json).map_err(|error| fault(&error))?;
                file.read().map_err(|cause| fault(&cause))?
            }
            Some(other) => {
                return Err(fault(&format!(
                    "it has format {other}, and this pwg reads up to {FORMAT}"
                )));
            }
            None => return Err(fault(&"it is JSON of another kind")),
        };
        outline.states.sort_by(|a, b| a.at.cmp(&b.at));
        Ok(outline)
    }

    /// The text of a golden file.
    pub fn to_golden(&self) -> String {
        let (mut states, is_full) = (self.states.clone(), self.detail == Detail::Full);
        let shared = if is_full { take_shared(&mut states) } else { Vec::new() };
        for StateOutline { controls, actions, samples, failures, forms, .. } in &mut states {
            if !is_full {
                (*actions, *samples, *failures) = Default::default();
                forms.iter_mut().for_each(|form| form.actions.clear());
            }
            let acting = controls
                .iter_mut()
                .filter(|it| it.kind == "button" && actions.contains_key(&it.name));
            acting.for_each(|button| button.kind = ACTION.to_owned());
        }
        let written = states.iter().enumerate();
        lay_out(&serde_json::json!(File {
            golden: if is_full { FORMAT } else { BASIC_FORMAT },
            stopped: self.stopped.clone(),
            goals: self.goals.clone(),
            rows: self.rows.clone(),
            states: written.map(|(at, one)| Written::of(one, &states[..at], self.detail)).collect(),
            shared,
        }))
    }
}

impl File {
    fn read(self) -> Result<Outline, String> {
        let Self { golden, stopped, goals, rows, states: written, shared } = self;
        let detail = if golden == FORMAT { Detail::Full } else { Detail::Basic };
        let mut states = Vec::new();
        for one in written {
            states.push(one.read(&states, detail)?);
        }
        hand_out(&shared, &mut states);
        for StateOutline { controls, .. } in &mut states {
            let acting = controls.iter_mut().filter(|control| control.kind == ACTION);
            acting.for_each(|control| control.kind = "button".to_owned());
            controls.sort();
        }
        Ok(Outline { goals, states, detail, stopped, rows })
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
            failures: state.failures.clone(),
            script_errors: state.script_errors.clone(),
            failed_requests: state.failed_requests.clone(),
            actions: without_implied(&state.actions, |button| {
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
            failures: self.failures,
            script_errors: self.script_errors,
            failed_requests: self.failed_requests,
            columns: self.columns,
            actions,
            idle_buttons: BTreeMap::new(),
        })
    }
}
