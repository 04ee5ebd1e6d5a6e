//! What is done at a route's end: downloading, filling, uploading and submitting.

use std::path::{Path, PathBuf};

use super::fields::{pick, step_for};
use super::walker::blocked;
use super::{Matched, Performed, Plan, ReplayError, Role, StepStatus, Stride, Walker, arrival};
use crate::browser::Phase;
use crate::model::Form;
use crate::page::{Ref, SeenField, SeenForm};
use crate::query::ActionKind;

pub(super) const NO_SUBMIT: &str = "it needs --allow-submit";
const NO_UPLOAD: &str = "it needs --allow-upload or --allow-submit";

/// What to do once a route is walked.
#[derive(Clone, Default)]
pub struct Task {
    /// Fields by their labels, and their values. A field with an empty value is left alone.
    pub values: Vec<(String, String)>,
    /// The absolute path of a file to upload.
    pub file: Option<PathBuf>,
    /// Where a download goes. Without it, the control is only found.
    pub out_dir: Option<PathBuf>,
    /// Whether to send the form, or use a control that writes.
    pub allow_submit: bool,
    pub allow_upload: bool,
}

impl Task {
    fn given(&self) -> impl Iterator<Item = &(String, String)> {
        self.values.iter().filter(|(_, value)| !value.is_empty())
    }

    pub(super) fn phase(&self) -> Phase {
        if self.allow_submit { Phase::Writing } else { Phase::Walking }
    }
}

/// The steps that a task would take, with no browser.
pub fn rehearse(plan: &Plan, task: &Task) -> Performed {
    let mut done = Performed::new(plan, true);
    let planned = |line: &String, role| Stride::new(line, role, StepStatus::DryRun);
    let gated = |line: String, role, allowed: bool, why| match allowed {
        true => planned(&line, role),
        false => Stride::new(line, role, StepStatus::Skipped).because(why),
    };
    let mut steps = vec![planned(&format!("Go to {}", plan.start.url), Role::Nav)];
    steps.extend(plan.legs.iter().map(|leg| match (leg.only_find, plan.answer.action_kind) {
        (true, ActionKind::Download) => planned(&leg.line(), Role::Download),
        (true, _) if leg.writes() => gated(leg.line(), Role::Submit, task.allow_submit, NO_SUBMIT),
        _ => planned(&leg.line(), Role::Click),
    }));
    let forms = Vec::from_iter(stored_form(plan).map(|form| form.fields.iter().collect()));
    for (label, _) in task.given() {
        steps.push(match pick(&forms, label, |field| field).map(step_for) {
            Ok((line, role)) => planned(&line, role),
            Err(cause) => {
                done.fail(&cause);
                Stride::new(format!("Fill “{label}”"), Role::Fill, StepStatus::Error).because(cause)
            }
        });
    }
    steps.extend(
        task.file
            .as_deref()
            .map(|file| gated(upload_line(file), Role::Upload, task.allow_upload, NO_UPLOAD)),
    );
    if let Some(form) = stored_form(plan) {
        steps.push(gated(
            submit_line(form.submit_buttons.first()),
            Role::Submit,
            task.allow_submit,
            NO_SUBMIT,
        ));
    }
    Performed { steps, ..done }
}

impl Performed {
    /// Lists what a failure has kept from being done at the route's end.
    pub(super) fn abort_rest(&mut self, plan: &Plan, task: &Task) {
        let is_left = |step: &Stride| {
            !matches!(step.role, Role::Nav | Role::Click)
                && step.status == StepStatus::DryRun
                && self.steps.iter().all(|taken| {
                    taken.line != step.line
                        && !(taken.role == Role::Submit && step.role == Role::Submit)
                })
        };
        let left: Vec<_> = rehearse(plan, task).steps.into_iter().filter(is_left).collect();
        self.steps
            .extend(left.into_iter().map(|step| Stride { status: StepStatus::Aborted, ..step }));
    }
}

impl Walker<'_> {
    pub(super) async fn perform(
        &mut self,
        plan: &Plan,
        task: &Task,
        done: &mut Performed,
    ) -> Result<(), ReplayError> {
        self.begin(&plan.start).await?;
        self.follow(plan.legs.clone()).await?;
        done.arrived = true;
        let kind = plan.answer.action_kind;
        if let Some(leg) = plan.legs.last().filter(|leg| leg.only_find) {
            let found = self.found;
            let skipped = |role, why| Stride {
                matched: Some(found.map_or(Matched::Url, |(_, matched)| matched)),
                ..Stride::new(leg.line(), role, StepStatus::Skipped).because(why)
            };
            match (kind, found, &task.out_dir) {
                (ActionKind::Download, _, Some(folder)) => {
                    self.download(leg.line(), folder, done).await?
                }
                (ActionKind::Download, ..) => {
                    self.strides.push(skipped(Role::Download, "no download was asked for"))
                }
                (ActionKind::Upload, ..) if task.file.is_some() => {}
                (ActionKind::Upload, ..) => {
                    self.strides.push(skipped(Role::Upload, "no file was given"))
                }
                (ActionKind::Action, Some((element, _)), _)
                    if task.allow_submit || !leg.writes() =>
                {
                    self.commit(leg.line(), element, task.phase(), done).await?;
                }
                (ActionKind::Action, ..) => {
                    self.strides.push(skipped(Role::Submit, NO_SUBMIT));
                    return Ok(());
                }
                _ => self.strides.push(skipped(Role::Click, "it leads out of the site")),
            }
        }
        self.fill_all(plan, task, done).await?;
        if let Some(file) = &task.file {
            self.upload(plan, task, file, done).await?;
        }
        // A form that the crawl did not see is sent only if it was filled in.
        if kind == ActionKind::Form || task.given().next().is_some() {
            self.submit(plan, task, done).await?;
        }
        Ok(self.show("The result", None).await?)
    }

    /// The form that the answer is about, else the page's main one.
    pub(super) fn form(&self, plan: &Plan) -> Option<&SeenForm> {
        let own = stored_form(plan).and_then(|form| arrival::best_form(form, &self.seen));
        own.map(|(form, _)| form).or(self.seen.forms.first())
    }

    /// Sets the fields in the order given. One that is not there waits, as another may bring it up.
    async fn fill_all(
        &mut self,
        plan: &Plan,
        task: &Task,
        done: &mut Performed,
    ) -> Result<(), ReplayError> {
        let mut waiting: Vec<_> = task.given().collect();
        while let Some((first, _)) = waiting.first() {
            let forms = Vec::from_iter(self.form(plan).map(|form| form.fields.iter().collect()));
            let named = |label: &str| pick(&forms, label, |one: &SeenField| &one.field).cloned();
            let Some((at, field)) = waiting
                .iter()
                .enumerate()
                .find_map(|(at, (label, _))| Some((at, named(label).ok()?)))
            else {
                let unknown = named(first).map(drop);
                return self.conclude(format!("Fill “{first}”"), Role::Fill, unknown);
            };
            let (line, role) = step_for(&field.field);
            let (_, value) = waiting.remove(at);
            let filled = match field.field.kind.as_str() {
                "file" => Err("it takes a file, which --file gives".to_owned()),
                _ => self.tab.set_field(&field, value, task.phase()).await?,
            };
            self.conclude(line, role, filled)?;
            self.note_effects(done).await;
            self.look().await?;
        }
        Ok(())
    }

    async fn upload(
        &mut self,
        plan: &Plan,
        task: &Task,
        file: &Path,
        done: &mut Performed,
    ) -> Result<(), ReplayError> {
        let line = upload_line(file);
        if !task.allow_upload {
            self.strides
                .push(Stride::new(line, Role::Upload, StepStatus::Skipped).because(NO_UPLOAD));
            return Ok(());
        }
        let fields = self.form(plan).into_iter().flat_map(|form| &form.fields);
        let input = fields.filter(|one| one.field.kind == "file").map(|one| one.element).next();
        let button = self.found.filter(|_| plan.answer.action_kind == ActionKind::Upload);
        let chosen = match button.map(|(element, _)| element).or(input) {
            Some(element) => {
                self.tab.choose_files(element, &[file.to_owned()], Phase::Writing).await?
            }
            None => Err("nothing here takes a file".to_owned()),
        };
        self.conclude(line, Role::Upload, chosen)?;
        self.note_effects(done).await;
        Ok(self.look().await?)
    }

    async fn download(
        &mut self,
        line: String,
        folder: &Path,
        done: &mut Performed,
    ) -> Result<(), ReplayError> {
        std::fs::create_dir_all(folder).map_err(ReplayError::at(folder))?;
        let staging = tempfile::Builder::new()
            .prefix(".pwg-")
            .tempdir_in(folder)
            .map_err(ReplayError::at(folder))?;
        let element: Option<Ref> = self.found.map(|(element, _)| element);
        let mut matched = self.found.map(|(_, matched)| matched);
        let mut file = match element {
            Some(element) => {
                self.tab.download_by_click(element, Phase::Walking, staging.path()).await
            }
            None => Ok(None),
        };
        if let (Ok(None), Some(url)) = (&file, &done.download_url) {
            (file, matched) =
                (self.tab.download_url(url, staging.path()).await, Some(Matched::Url));
        }
        let file = file
            .map_err(|error| error.to_string())
            .and_then(|file| file.ok_or_else(|| "no file came".to_owned()));
        self.conclude(line, Role::Download, file.as_ref().map(drop).map_err(Clone::clone))?;
        self.strides.iter_mut().last().into_iter().for_each(|stride| stride.matched = matched);
        done.file = file
            .ok()
            .map(|file| file.move_into(folder))
            .transpose()
            .map_err(ReplayError::at(folder))?;
        Ok(())
    }

    /// Adds what the page sent and tried to the last step.
    async fn note_effects(&mut self, done: &mut Performed) {
        let effects = self.tab.effects().await;
        self.tab.activity().begin(Phase::Walking);
        if let Some(stride) = self.strides.last_mut() {
            stride.blocked = blocked(&effects);
        }
        done.sent.extend(effects.sent);
    }
}

/// The form of an answer, as the graph has it.
pub(super) fn stored_form(plan: &Plan) -> Option<&Form> {
    let view = plan.answer.form.as_ref()?;
    let state = plan.legs.last().map_or(Some(&plan.start), |leg| leg.to.as_ref())?;
    let labels = || view.fields.iter().map(|field| &field.label);
    state.forms.iter().find(|form| form.fields.iter().map(|field| &field.label).eq(labels()))
}

fn upload_line(file: &Path) -> String {
    format!("Upload “{}”", file.file_name().unwrap_or_default().to_string_lossy())
}

pub(super) fn submit_line(button: Option<&String>) -> String {
    button.map_or("Submit the form".to_owned(), |name| format!("Submit with “{name}”"))
}
