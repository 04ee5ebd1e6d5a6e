//! The steps that a task would take, from the graph alone.

use super::buttons::{choose, submit_line};
use super::fields::{pick, step_for};
use super::task::{NO_SUBMIT, NO_UPLOAD};
use super::{Performed, Plan, Role, StepResult, StepStatus, Task};
use crate::query::ActionKind;

/// A dry run, which opens no browser.
pub fn rehearse(plan: &Plan, task: &Task) -> Performed {
    let planned = |line: String, role| StepResult::new(line, role, StepStatus::DryRun);
    let failed =
        |line: String, role, cause| StepResult::new(line, role, StepStatus::Error).because(cause);
    let gated = |line: String, role, allowed: bool, why| match allowed {
        true => planned(line, role),
        false => StepResult::new(line, role, StepStatus::Skipped).because(why),
    };
    let submit = |button| gated(submit_line(button), Role::Submit, task.allow_submit, NO_SUBMIT);
    let mut steps = vec![planned(format!("Go to {}", plan.start.url), Role::Nav)];
    steps.extend(
        plan.legs.iter().filter(|leg| !leg.only_find).map(|leg| planned(leg.line(), Role::Click)),
    );

    let forms = plan.form().map_or(&plan.last_state().forms[..], std::slice::from_ref);
    let forms = Vec::from_iter(forms.iter().map(|form| form.fields.iter().collect()));
    for (label, _) in task.given() {
        let unknown = format!("Fill “{label}”");
        steps.push(match pick(&forms, label, |field| field).map(step_for) {
            Ok((line, role)) => planned(line, role),
            Err(_) if plan.confirms(task) => planned(unknown, Role::Fill),
            Err(cause) => failed(unknown, Role::Fill, cause),
        });
    }
    steps.extend(
        task.upload_line().map(|line| gated(line, Role::Upload, task.allow_upload, NO_UPLOAD)),
    );
    match (plan.answer.action_kind, plan.last_to_find(), plan.form()) {
        (ActionKind::Download, Some(leg), _) => steps.push(planned(leg.line(), Role::Download)),
        (ActionKind::Action, Some(leg), _) => {
            steps.push(match leg.writes() {
                true => gated(leg.line(), Role::Submit, task.allow_submit, NO_SUBMIT),
                false => planned(leg.line(), Role::Click),
            });
            steps.extend(task.button.as_deref().map(|button| submit(Some(button))));
        }
        (_, _, Some(form)) => {
            let names = Vec::from_iter(form.submit_buttons.iter().map(String::as_str));
            steps.push(match (choose(&names, task.button.as_deref()), &task.button) {
                (Ok(at), _) => submit(at.map(|at| names[at])),
                (Err(_), Some(other)) => submit(Some(other)), // Not every button is stored with its form.
                (Err(_), None) if !task.allow_submit => submit(None),
                (Err(cause), None) => failed(submit_line(None), Role::Submit, cause),
            });
        }
        _ => {}
    }
    let mut done = Performed::new(plan, true);
    if let Some(cause) = steps
        .iter()
        .find(|step| step.status == StepStatus::Error)
        .and_then(|step| step.reason.as_ref())
    {
        done.fail(cause);
    }
    Performed { steps, ..done }
}

impl Performed {
    /// Lists what a failure has kept from being done at the route's end.
    pub(super) fn abort_rest(&mut self, plan: &Plan, task: &Task) {
        let was_tried = |step: &StepResult| {
            let same = |taken: &StepResult| {
                taken.line == step.line || (taken.role == Role::Submit && step.role == Role::Submit)
            };
            self.steps.iter().any(same)
        };
        let mut left = rehearse(plan, task).steps;
        left.retain(|step| {
            !matches!(step.role, Role::Nav | Role::Click)
                && step.status == StepStatus::DryRun
                && !was_tried(step)
        });
        self.steps.extend(
            left.into_iter().map(|step| StepResult { status: StepStatus::Aborted, ..step }),
        );
    }
}
