//! A dry run: what each step would do, with no browser and no files.

use serde_json::{Map, Value, json};
use url::Url;

use super::outcome::{OpResult, StepOutcome};
use super::{Runner, controls};
use crate::flow::Status;
use crate::flow::action::StepAction;
use crate::flow::steps::Step;
use crate::page::ObservedControl;

impl Runner<'_> {
    /// Checks what can be checked offline, and shows a loop's body once.
    pub(super) async fn dry_run(
        &mut self,
        step: &Step,
        action: StepAction,
        mut arguments: Map<String, Value>,
    ) -> OpResult {
        // What is to be typed may be a password.
        arguments.retain(|name, _| !(name == "set" || (name == "value" && step.op.op == "fill")));
        let shown = arguments.iter().map(|(name, value)| format!("{name}={value}"));
        let outcome = StepOutcome::new(Status::DryRun, shown.collect::<Vec<_>>().join(" "));
        let outcome = outcome.with_all(&arguments);
        match action {
            StepAction::Goto { url: Some(url), .. } => {
                Url::parse(&url).ok().map_or(Ok(()), |url| self.admit_url(&url))?;
            }
            // A loop's item is unknown in a dry run, so a goal that uses it is not looked up.
            _ if step.body.is_empty() && is_unknown(&outcome.message) => {}
            StepAction::Goto { goal, .. } => {
                let answer = self.plan(&goal)?.1.answer;
                let message = format!("to “{}” on {}", answer.trigger_label, answer.state_url);
                return Ok(StepOutcome { message, ..outcome }.with("trigger", answer.trigger_label));
            }
            StepAction::Do(do_step) => return self.perform(do_step).await,
            StepAction::Upload { file, .. } => drop(self.file_to_send(&file)?),
            StepAction::Collect { into, .. } => drop(self.variables.global.insert(into, json!([]))),
            StepAction::ForEach { name, .. } => {
                self.emit(Some(step), StepOutcome { status: Status::Started, ..outcome });
                self.repeat(step, [("index", 0.into()), (&name, placeholder(&name))]).await?;
                return Ok(StepOutcome::new(Status::DryRun, "and so on for each control"));
            }
            StepAction::Paginate { .. } => {
                self.emit(
                    Some(step),
                    StepOutcome { status: Status::Page, ..outcome }.with("page", 1),
                );
                self.repeat(step, [("page", 1.into())]).await?;
                return Ok(StepOutcome::new(Status::DryRun, "and so on for each page"));
            }
            _ => {}
        }
        Ok(outcome)
    }
}

/// An item whose texts are their own names, as `‹item.text›`.
fn placeholder(name: &str) -> Value {
    let item = controls::item(&ObservedControl::default(), 0);
    let keys = item.as_object().into_iter().flat_map(Map::keys);
    keys.map(|key| (key, if key == "index" { json!(0) } else { json!(format!("‹{name}.{key}›")) }))
        .collect()
}

/// Whether a text holds a part of a [`placeholder`].
fn is_unknown(text: &str) -> bool {
    text.contains('‹')
}
