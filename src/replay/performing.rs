//! A whole task in one tab: the walk, what is done at its end, and the report.

use super::form_task::FormTask;
use super::{PageSummary, Performed, Plan, ReplayError, Task, Walker};
use crate::store::Home;

impl Walker<'_> {
    /// Walks a plan and does the task at its end. A step that fails is part of the result. What the
    /// walk learns is kept in `store`, if one is given.
    pub async fn perform(
        mut self,
        plan: &Plan,
        task: &Task,
        store: Option<&Home>,
    ) -> Result<Performed, ReplayError> {
        let mut done = Performed::new(plan, false);
        done.warnings.extend(plan.permit(task)?);
        let ended = FormTask::new(&mut self, plan, task, &mut done).run().await;
        (done.url_fallback, done.url) = (self.fell_back(), Some(self.seen.url.clone()));
        // The site may have been written to, so a failure here must not lose the result.
        match store.map(|home| self.remember(home)) {
            Some(Ok(repaired)) => done.repaired = repaired,
            Some(Err(error)) => {
                done.warnings.push(format!("what the walk learnt was not stored: {error}"))
            }
            None => {}
        }
        // A page that hangs or has crashed cannot be read, which is no reason to lose the result.
        if task.paging.is_some()
            && self.tab.is_responsive()
            && let Ok(shown) = self.tab.record().await
        {
            done.page = Some(PageSummary::of(&self.seen.title, &shown, &self.tab.redactor));
        }
        done.steps = self.results;
        if let Err(ReplayError::Record(mut error)) = ended {
            for text in error.candidates.iter_mut().chain([&mut error.cause]) {
                *text = self.tab.redactor.text(text);
            }
            return Err(error.into());
        }
        if let Err(error) = ended {
            done.fail(&error);
            done.abort_rest(plan, task);
        }
        done.redact(&self.tab.redactor);
        Ok(done)
    }
}
