//! Which capabilities are in force.

use super::Runner;
use super::outcome::{OpResult, StepOutcome};
use crate::browser::Phase;
use crate::flow::Capabilities;
use crate::flow::action::StepAction;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Capability {
    Submit,
    Upload,
    Download,
}

impl Runner<'_> {
    /// Ends a step that needs a capability which is not in force.
    pub(super) fn permit(&self, action: &StepAction) -> OpResult<()> {
        match action {
            StepAction::Do(do_step) => {
                do_step.submit.then(|| self.need(Capability::Submit)).transpose()?;
                do_step.file.as_ref().map_or(Ok(()), |_| self.need(Capability::Upload))
            }
            StepAction::Upload { .. } => self.need(Capability::Upload),
            StepAction::Download(_) => self.need(Capability::Download),
            _ => Ok(()),
        }
    }

    /// Succeeds if a capability is both declared and granted.
    pub(super) fn need(&self, capability: Capability) -> OpResult<()> {
        let (name, has): (_, fn(Capabilities) -> bool) = match capability {
            Capability::Submit => ("allow_submit", |all| all.allow_submit),
            Capability::Upload => ("allow_upload", |all| all.allow_upload),
            Capability::Download => ("allow_download", |all| all.allow_download),
        };
        match (has(self.flow.capabilities), has(self.setup.granted)) {
            (true, true) => Ok(()),
            (true, false) => {
                Err(StepOutcome::skipped(format!("{name} was not granted to this run")))
            }
            (false, _) if capability == Capability::Download => {
                Err(StepOutcome::skipped(format!("the flow turns {name} off")))
            }
            (false, _) => Err(StepOutcome::error(format!("the flow does not declare {name}"))),
        }
    }

    /// The guard's phase for a step's input: writing only if `allow_submit` is in force.
    pub(super) fn phase(&self) -> Phase {
        if self.need(Capability::Submit).is_ok() { Phase::Writing } else { Phase::Walking }
    }

    /// Ends a step that has turned out to write, unless `allow_submit` is in force.
    pub(super) fn need_to_write(&self, what: &str) -> OpResult<()> {
        self.need(Capability::Submit).map_err(|lack| {
            let message = format!("{what}, and {}; nothing was written", lack.message);
            StepOutcome { message, ..lack }
        })
    }
}
